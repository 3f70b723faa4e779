// Keeps a long product of f16 as fast as f16's multiply-add, which has twice
// the rate of any that widens. Another kernel adds up short stretches of the
// depth in f16, and each stretch joins the driver's partial sums in f32.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Emit/Contraction/Kernels.h"

#include "armature/Dialect/Accuracy.h"

using namespace armature;

static Product sumInF16(Product product) {
  product.accumulator = product.lhs.getElementType();
  return product;
}

namespace {
class StretchKernel final : public MicroKernel {
public:
  StretchKernel(std::unique_ptr<MicroKernel> inner, const KernelQuery &query)
      : inner(std::move(inner)), portable(createPortableKernel(query)) {}

  StringRef getName() const override { return inner->getName(); }
  const VectorUnit &getUnit() const override { return inner->getUnit(); }
  Value isPreferred(KernelBuilder &b, const Product &whole) const override {
    return inner->isPreferred(b, sumInF16(whole));
  }
  Presentations getPresentations(const Product &whole) const override {
    return inner->getPresentations(sumInF16(whole));
  }

  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t scratchBytes) override {
    Blocking blocking = inner->getBlocking(b, sumInF16(whole), scratchBytes);
    // Each of eight lanes has its own sum. Combining them rounds a few times.
    constexpr int64_t acrossLanes = 8 * (mostF16Terms - 8);
    int64_t stretch = mostF16Terms;
    if (inner->hasLanesAlongDepth() && whole.runs.is(1))
      stretch = std::min(acrossLanes, whole.depth.getConstantOr(INT64_MAX) - 1);
    blocking.depth =
        blocking.depth ? std::min(blocking.depth, stretch) : stretch;
    blocking.alwaysUsesPartialSums = true;
    return blocking;
  }

  void enter(KernelBuilder &b, function_ref<void()> body) override {
    inner->enter(b, body);
  }
  void prepareRhs(KernelBuilder &b, const Product &block) override {
    inner->prepareRhs(b, sumInF16(block));
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    const Ends &ends = block.ends;
    const Matrix &totals = ends.partial;
    // A product of no terms takes its start straight to its finish.
    auto move = [&](Value condition, const Start &from, const Finish &to) {
      Product empty = block;
      empty.runs = empty.depth = 0;
      empty.ends = {from, to, false, {}, {}, {}};
      b.ifThen(condition, [&] { portable->multiply(b, empty); });
    };
    move(ends.isFirst, ends.start, {nullptr, {}, totals});

    Product stretch = sumInF16(block);
    Block addition;
    Value sum = addition.addArgument(stretch.accumulator, b.getLoc());
    Value total = addition.addArgument(block.accumulator, b.getLoc());
    ImplicitLocOpBuilder inside(b.getLoc(), b.getContext());
    inside.setInsertionPointToEnd(&addition);
    total = arith::AddFOp::create(inside, total,
                                  resizeFloat(inside, sum, block.accumulator));
    YieldOp::create(inside, total);
    stretch.ends = {};
    stretch.ends.start.scalar = getNegativeZero(b, stretch.accumulator);
    stretch.ends.finish = {&addition, {totals}, totals};
    inner->multiply(b, stretch);

    move(ends.isLast, {Value(), totals}, ends.finish);
  }

private:
  std::unique_ptr<MicroKernel> inner, portable;
};
} // namespace

/// Whether the driver will cut the depth into stretches, and so keep totals
/// that are apart from both ends.
static bool isCutIntoStretches(const Product &product) {
  bool isLong =
      !product.runs.isConstant() || !product.depth.isConstant() ||
      product.runs.getConstant() * product.depth.getConstant() > mostF16Terms;
  int64_t uncut = product.encoding ? product.encoding->getDepthUnit() : 1;
  return isLong && mostF16Terms % uncut == 0 && product.ends.finish.body &&
         !product.ends.startsInOutput;
}

MicroKernels armature::listStretchKernels(const KernelQuery &query) {
  const Product &product = query.product;
  MicroKernels kernels;
  if (!product.isDense() || !isCutIntoStretches(product))
    return kernels;
  Product narrow = sumInF16(product);
  for (auto &kernel : listKernels(
           {query.target, query.strictFp, narrow, query.mayBeStreaming}))
    kernels.push_back(
        std::make_unique<StretchKernel>(std::move(kernel), query));
  return kernels;
}
