// The micro-kernel for one row of floats and quantised weights, on any vector
// unit. Each weight is used once, so a decoded copy would only add a store and
// a load to it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PortableKernels.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;

namespace {
class DecodingKernel final : public MicroKernel {
public:
  DecodingKernel(std::unique_ptr<VectorUnit> vectors, const Product &whole)
      : unit(std::move(vectors)), decoder(*unit, whole, whole.accumulator) {}

  const VectorUnit &getUnit() const override { return *unit; }

  bool fillsRegisters() const {
    return decoder.getType() ==
           unit->getVectorType(decoder.getType().getElementType());
  }

  double estimateCycles(const Workload &block) const override {
    int64_t lanes = unit->getTraits().expectedBits /
                    decoder.getType().getElementTypeBitWidth();
    Work step = getDecodingWork(block.whole);
    step[Task::VectorMultiply] += decoder.scalesSums() ? 0 : 1;
    return getCostModel().getCycles(
        (step * double(block.outerK * block.k) + block.init + block.epilogue) *
        (double(block.m) * countSteps(block.n, lanes)));
  }

  Packings getPackings(const Product &) const override {
    return {{}, {Packing::Encoded}};
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    // Two sums for each pipe hide the latency of a multiply-add.
    unsigned unroll = decoder.chooseUnroll(block.n);
    if (unroll == 4 && decoder.scalesSums())
      unroll = 8;
    b.loop(0, block.m, 1, [&](Index row) {
      unit->stripMine(b, decoder.getType(), block.n, {unroll}, {},
                      [&](const Strip &strip, ValueRange) {
                        multiplyStrip(b, block, row, strip);
                        return Values();
                      });
    });
  }

private:
  void multiplyStrip(KernelBuilder &b, const Product &block, Index row,
                     const Strip &strip) const {
    Index lanes = unit->getLaneCount(b, decoder.getType());
    SmallVector<Columns> vectors;
    for (unsigned i = 0; i < strip.vectors; ++i)
      vectors.push_back({decoder.getType(),
                         b.add(strip.offset, b.mul(lanes, i)), strip.active});
    Values sums = block.acc.withInit(b, [&](const Init &init) {
      return llvm::map_to_vector<6>(vectors, [&](const Columns &columns) {
        return init.load(b, *unit, row, columns);
      });
    });
    sums = forEachGroup(b, block, sums,
                        [&](const Group &group, ValueRange before) {
                          return addGroup(b, block, row, strip, group, before);
                        });
    block.acc.withEpilogue(b, [&](const Epilogue &epilogue) {
      for (auto [columns, sum] : llvm::zip_equal(vectors, sums))
        ColumnEpilogue(b, *unit, epilogue, columns).store(b, row, sum);
    });
  }

  Values addGroup(KernelBuilder &b, const Product &block, Index row,
                  const Strip &strip, const Group &group,
                  ValueRange sums) const {
    VectorType type = decoder.getType();
    auto addProducts = [&](const SmallVector<Values> &parameters,
                           ValueRange first) {
      return decodeLines(
          b, decoder, block,
          {/*alongK=*/false, group.run, group.first, group.depth, strip},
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
    Values totals =
        addProducts(SmallVector<Values>(strip.vectors, {one}),
                    Values(strip.vectors, getNegativeZero(b, type)));
    for (auto [total, scale, sum] : llvm::zip_equal(
             totals, loadParameters(b, decoder, block, group, strip), sums))
      total = vector::FMAOp::create(
          b, total,
          convertElements(b, splat(b, type, scale.front()),
                          type.getElementType(), /*isUnsigned=*/false),
          sum);
    return totals;
  }

  std::unique_ptr<VectorUnit> unit;
  Decoder decoder;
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
  auto kernel = std::make_unique<DecodingKernel>(
      VectorUnit::create(query.target), product);
  return kernel->fillsRegisters() ? std::move(kernel) : nullptr;
}
