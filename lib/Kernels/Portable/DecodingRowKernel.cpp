// The micro-kernel for a row of floats and quantised weights whose codes are
// contiguous along N, on any vector unit. Lanes are columns:
//
//     sums[j] += lhs[m, k] * decode(codes[k, vector j], the group's parameters)
//
// Where decoding only scales (`scalesSums`), it sums a group's unscaled codes,
// and scales the total once.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PortableKernels.h"

using namespace armature;

namespace {
class DecodingRowKernel final : public DecodingKernel {
public:
  using DecodingKernel::DecodingKernel;

  double estimateCycles(const Workload &block) const override {
    CostModel model = getCostModel();
    const Encoding &encoding = *block.whole.encoding;
    // Where sums are scaled, the multiply-add stands in for that of decoding.
    Work vector = decodingWork;
    vector[Task::VectorMultiply] += decoder.scalesSums() ? 0 : 1;
    double groups = double(block.outerK) *
                    (encoding.group ? countSteps(block.k, encoding.group) : 1);
    Work group{{Task::VectorLoad, encoding.parameters.size()},
               {Task::VectorMultiply, decoder.scalesSums()},
               {Task::Scalar, 2}};
    auto estimateStrip = [&](int64_t vectors) {
      Work step = vector * double(vectors) +
                  Work{{Task::ScalarLoad, 1}, {Task::Scalar, 2}};
      return double(block.outerK * block.k) *
                 std::max(estimateUnscheduled(model, step),
                          model.getLatency(Task::VectorMultiply) / 2) +
             model.getCycles((group * groups + block.init + block.epilogue) *
                             double(vectors));
    };
    // A vector that is not full is a strip of its own.
    int64_t lanes = getExpectedLanes();
    return double(block.m) *
           (sumOverChunks(block.n / lanes, chooseUnroll(block.n),
                          estimateStrip) +
            (block.n % lanes ? estimateStrip(1) : 0));
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    b.loop(0, block.m, 1, [&](Index row) {
      unit->forEachStrip(
          b, decoder.getType(), block.n, {chooseUnroll(block.n)},
          [&](const Strip &strip) { multiplyStrip(b, block, row, strip); });
    });
  }

private:
  /// Unscaled codes decode so fast that it takes 8 sums to hide the latency.
  unsigned chooseUnroll(Index n) const {
    unsigned unroll = decoder.chooseUnroll(n);
    return unroll == 4 && decoder.scalesSums() ? 8 : unroll;
  }

  void multiplyStrip(KernelBuilder &b, const Product &block, Index row,
                     const Strip &strip) const {
    SmallVector<Columns> vectors = unit->split(b, decoder.getType(), strip);
    Values sums =
        forEachGroup(b, block, block.acc.loadSums(b, *unit, {row}, vectors),
                     [&](const Group &group, ValueRange before) {
                       return addGroup(b, block, row, strip, group, before);
                     });
    block.acc.storeSums(b, *unit, {row}, vectors, sums);
  }

  Values addGroup(KernelBuilder &b, const Product &block, Index row,
                  const Strip &strip, const Group &group,
                  ValueRange sums) const {
    VectorType type = decoder.getType();
    auto addProducts = [&](const SmallVector<Values> &parameters,
                           ValueRange first) {
      return decodeLines(
          b, decoder, block,
          {/*alongK=*/false, group.run, group.first, group.length, strip},
          [&](Index) { return parameters; }, first,
          [&](const Position &at, ValueRange weights, ValueRange before) {
            Value element =
                b.load(block.lhs.getAddress(b, {row, 0, at.outerK, at.k}));
            Value left = convertElements(
                b, splat(b, type.clone(element.getType()), element),
                type.getElementType(), block.lhs.isUnsigned);
            Values next;
            for (auto [weight, sum] : llvm::zip_equal(weights, before))
              next.push_back(vector::FMAOp::create(b, left, weight, sum));
            return next;
          });
    };
    if (!decoder.scalesSums())
      return addProducts(loadParameters(b, decoder, block, group, strip), sums);

    Value one = arith::ConstantOp::create(
        b, b.getOneAttr(block.encoding->parameters[0].getElementType()));
    Values totals = addProducts(SmallVector<Values>(strip.vectors, {one}),
                                Values(strip.vectors, getEmptySum(b, type)));
    for (auto [total, scale, sum] : llvm::zip_equal(
             totals, loadParameters(b, decoder, block, group, strip), sums))
      total = vector::FMAOp::create(
          b, total,
          convertElements(b, splat(b, type, scale.front()),
                          type.getElementType(), /*isUnsigned=*/false),
          sum);
    return totals;
  }
};
} // namespace

std::unique_ptr<MicroKernel>
armature::createDecodingRowKernel(const KernelQuery &query) {
  const Product &product = query.product;
  if (!product.encoding || query.strictFp || query.mayBeStreaming ||
      !product.isDense() || !isa<FloatType>(product.accumulator) ||
      !product.rhs->nStride.is(1) ||
      !isa<FloatType>(product.lhs.getElementType()) ||
      !isa<FloatType>(product.rhs->getElementType()))
    return nullptr;
  auto kernel = std::make_unique<DecodingRowKernel>(query);
  return kernel->fillsRegisters() ? std::move(kernel) : nullptr;
}
