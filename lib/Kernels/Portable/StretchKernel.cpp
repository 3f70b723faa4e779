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
  Packings getPackings(const Product &whole) const override {
    return inner->getPackings(sumInF16(whole));
  }

  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t scratchBytes) override {
    Blocking blocking = inner->getBlocking(b, sumInF16(whole), scratchBytes);
    // Each of eight lanes has its own sum. Combining them rounds a few times.
    constexpr int64_t acrossLanes = 8 * (mostF16Terms - 8);
    int64_t stretch = mostF16Terms;
    if (inner->hasLanesAlongK() && whole.outerK.is(1))
      stretch = std::min(acrossLanes, whole.k.getConstantOr(INT64_MAX) - 1);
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
    const Accumulation &acc = block.acc;
    const Matrix &totals = acc.partial;
    // A product of no terms takes its start straight to its epilogue.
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
    stretch.acc.init.scalar = getNegativeZero(b, stretch.accumulator);
    stretch.acc.epilogue = {&addition, {totals}, totals};
    inner->multiply(b, stretch);

    move(acc.isLast, {Value(), totals}, acc.epilogue);
  }

private:
  std::unique_ptr<MicroKernel> inner, portable;
};
} // namespace

/// Whether the driver will cut the depth into stretches, and so keep totals
/// that are apart from both ends.
static bool isCutIntoStretches(const Product &product) {
  bool isLong =
      !product.outerK.isConstant() || !product.k.isConstant() ||
      product.outerK.getConstant() * product.k.getConstant() > mostF16Terms;
  int64_t uncut = product.encoding ? product.encoding->getKUnit() : 1;
  return isLong && mostF16Terms % uncut == 0 && product.acc.epilogue.body &&
         !product.acc.initIsOutput;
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
