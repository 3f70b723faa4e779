// A multiply-add of f16 has twice the rate of any that widens, but a long sum
// in f16 is inaccurate. So this wraps another kernel, which sums one *stretch*,
// a short block of K, in f16. Each stretch is then added to totals in f32:
//
//     totals = init;  totals += extf(sum of each stretch);  epilogue(totals)
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PortableKernels.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"

using namespace armature;

static Product sumInF16(Product product) {
  product.accumulator = product.lhs.getElementType();
  return product;
}

namespace {
class StretchKernel final : public MicroKernel {
public:
  StretchKernel(std::unique_ptr<MicroKernel> inner, const KernelQuery &query)
      : narrow(sumInF16(query.product)), inner(std::move(inner)),
        portable(createPortableKernel(query)) {}

  const VectorUnit &getUnit() const override { return inner->getUnit(); }
  Tile getTile() const override { return inner->getTile(); }
  SmallVector<Tile> getOtherTiles() const override {
    return inner->getOtherTiles();
  }
  int64_t getCodeBytes(const Product &) const override {
    return inner->getCodeBytes(narrow) + portable->getCodeBytes(narrow);
  }
  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return inner->getScratchBytes(largest);
  }
  Packings getPackings(const Product &whole) const override {
    return inner->getPackings(narrow);
  }

  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking = inner->getBlocking(narrow);
    // With lanes along K, each of 8 sums its own terms, less a few that allow
    // for rounding as they are combined. One stretch would get no totals.
    constexpr int64_t acrossLanes = 8 * (mostF16Terms - 8);
    int64_t stretch = mostF16Terms;
    if (inner->hasLanesAlongK() && whole.outerK.is(1))
      stretch = std::min(acrossLanes, whole.k.getConstantOr(INT64_MAX) - 1);
    blocking.mostK =
        blocking.mostK ? std::min(blocking.mostK, stretch) : stretch;
    blocking.alwaysUsesPartialSums = true;
    return blocking;
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    inner->enter(b, largest, body);
  }

  /// A vector of f16 sums joins two vectors of totals.
  double estimateCycles(const Workload &block) const override {
    Work init{{Task::VectorInteger, 1}};
    Work join{
        {Task::VectorLoad, 2}, {Task::VectorFloat, 4}, {Task::VectorStore, 2}};
    return inner->estimateCycles(
        {narrow, block.m, block.n, block.outerK, block.k, init, join});
  }
  double estimateRhsPacking(const Workload &block) const override {
    return inner->estimateRhsPacking({narrow, block.m, block.n, block.outerK,
                                      block.k, block.init, block.epilogue});
  }
  void packRhs(KernelBuilder &b, const Product &block) override {
    inner->packRhs(b, sumInF16(block));
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    const Accumulation &acc = block.acc;
    const Matrix &totals = acc.partial;
    // Copies with the portable kernel: with K = 0, it gives epilogue(init).
    auto move = [&](Value condition, const Init &from, const Epilogue &to) {
      Product empty = block;
      empty.outerK = empty.k = 0;
      empty.acc = {from, to, false, {}, {}, {}};
      b.ifThen(condition, [&] { portable->multiply(b, empty); });
    };
    move(acc.isFirst, acc.init, {nullptr, {}, totals});

    Product stretch = sumInF16(block);
    Block addition;
    Value sum = addition.addArgument(stretch.accumulator, b.getLoc());
    Value total = addition.addArgument(block.accumulator, b.getLoc());
    ImplicitLocOpBuilder inside(b.getLoc(), b.getContext());
    inside.setInsertionPointToEnd(&addition);
    total = arith::AddFOp::create(inside, total,
                                  resizeFloat(inside, sum, block.accumulator));
    YieldOp::create(inside, total);
    stretch.acc = {};
    stretch.acc.init.scalar = getEmptySum(b, stretch.accumulator);
    stretch.acc.epilogue = {&addition, {totals}, totals};
    inner->multiply(b, stretch);

    move(acc.isLast, {Value(), totals}, acc.epilogue);
  }

private:
  Product narrow;
  std::unique_ptr<MicroKernel> inner, portable;
};
} // namespace

/// Whether the driver will cut K, and keep the totals in scratch. Without an
/// epilogue it would keep them in the output.
static bool isCutIntoStretches(const Product &product) {
  bool isLong =
      !product.outerK.isConstant() || !product.k.isConstant() ||
      product.outerK.getConstant() * product.k.getConstant() > mostF16Terms;
  int64_t uncut = product.encoding ? product.encoding->getKUnit() : 1;
  return isLong && mostF16Terms % uncut == 0 && product.acc.epilogue.body &&
         !product.acc.initIsOutput;
}

std::unique_ptr<MicroKernel>
armature::configureInStretches(const Kernel &kernel, const KernelQuery &query) {
  const Product &product = query.product;
  if (!product.isDense() || !isCutIntoStretches(product) ||
      !product.lhs.getElementType().isF16() || !product.accumulator.isF32() ||
      kernel.name == portableKernelName)
    return nullptr;
  Product narrow = sumInF16(product);
  std::unique_ptr<MicroKernel> inner =
      kernel.configure({query.target, query.strictFp, narrow,
                        query.mayBeStreaming, query.scratchBytes, query.tile});
  if (!inner || !inner->getBlocking(narrow).cutsK)
    return nullptr;
  return std::make_unique<StretchKernel>(std::move(inner), query);
}
