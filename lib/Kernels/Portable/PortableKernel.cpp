// The micro-kernel that needs nothing but a vector unit. It takes any types and
// strides, and keeps the order of each sum.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/MicroKernel.h"

using namespace armature;

namespace {
class PortableKernel final : public MicroKernel {
public:
  explicit PortableKernel(const KernelQuery &query)
      : unit(VectorUnit::create(query.target, query.strictFp)),
        type(unit->getVectorType(query.product.accumulator)) {
    // Half of the registers hold sums.
    unsigned sums = unit->getRegisterCount() / 2;
    auto vectors = llvm::divideCeil(estimate(query.product.n) *
                                        type.getElementTypeBitWidth(),
                                    unit->getTraits().expectedBits);
    blockRows = std::clamp<int64_t>(estimate(query.product.m), 1,
                                    std::min(sums / 2, 4u));
    blockVectors = llvm::bit_floor(
        std::clamp<unsigned>(vectors, 1, std::min(sums / blockRows, 4u)));
  }

  StringRef getName() const override { return portableKernelName; }
  const VectorUnit &getUnit() const override { return *unit; }

  Packings getPackings(const Product &whole) const override {
    Packings packings;
    if (!whole.rhs || whole.rhs->nStride.is(1) || whole.rhs->nStride.is(0))
      return packings;
    if (whole.rhs->isConstant)
      packings.rhs = {Packing::Packed, {whole.n.getConstant(), 1}};
    else if (!whole.m.is(1))
      packings.rhs = {Packing::LanesContiguous};
    return packings;
  }

  Blocking getBlocking(KernelBuilder &, const Product &, int64_t) override {
    Blocking blocking;
    blocking.nUnit = type.getNumElements() * blockVectors;
    return blocking;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    unit->stripMine(
        b, type, block.n, {blockVectors}, {},
        [&](const Strip &strip, ValueRange) {
          Index lanes = unit->getLaneCount(b, type);
          SmallVector<Columns> vectors;
          for (unsigned i = 0; i < strip.vectors; ++i)
            vectors.push_back(
                {type, b.add(strip.offset, b.mul(lanes, i)), strip.active});
          Index whole = b.roundDown(block.m, blockRows);
          b.loop(0, whole, blockRows, [&](Index row) {
            multiplyRows(b, block, row, blockRows, vectors);
          });
          if (blockRows > 1)
            b.loop(whole, block.m, 1,
                   [&](Index row) { multiplyRows(b, block, row, 1, vectors); });
          return Values();
        });
  }

private:
  void multiplyRows(KernelBuilder &b, const Product &block, Index first,
                    unsigned rows, ArrayRef<Columns> vectors) const {
    Values sums = block.acc.withInit(b, [&](const Init &init) {
      Values values;
      for (unsigned row = 0; row < rows; ++row)
        for (const Columns &columns : vectors)
          values.push_back(init.load(b, *unit, b.add(first, row), columns));
      return values;
    });

    sums = b.loop(0, block.outerK, 1, sums, [&](Index run, ValueRange before) {
      return b.loop(0, block.k, 1, before, [&](Index k, ValueRange old) {
        Values next;
        for (unsigned row = 0; row < rows; ++row)
          for (const Columns &columns : vectors)
            next.push_back(
                accumulate(b, block, old[next.size()], columns,
                           {b.add(first, row), columns.first, run, k}));
        return next;
      });
    });

    block.acc.withEpilogue(b, [&](const Epilogue &epilogue) {
      for (auto [i, columns] : llvm::enumerate(vectors)) {
        ColumnEpilogue finisher(b, *unit, epilogue, columns);
        for (unsigned row = 0; row < rows; ++row)
          finisher.store(b, b.add(first, row), sums[row * vectors.size() + i]);
      }
    });
  }

  /// Rows and vectors repeat each other's loads, which CSE then merges.
  Value load(KernelBuilder &b, const Operand &operand, const Columns &columns,
             const Position &position) const {
    VectorType stored = type.cloneWith({}, operand.getElementType());
    Pointer address = operand.getAddress(b, position);
    Value elements = operand.nStride.is(0)
                         ? unit->loadBroadcast(b, stored, address)
                         : unit->loadStrided(b, stored, address,
                                             operand.nStride, columns.active);
    return convertElements(b, elements, type.getElementType(),
                           operand.isUnsigned);
  }

  Value accumulate(KernelBuilder &b, const Product &block, Value sum,
                   const Columns &columns, const Position &position) const {
    Value term = load(b, block.lhs, columns, position);
    if (block.rhs) {
      Value rhs = load(b, *block.rhs, columns, position);
      if (isa<FloatType>(block.accumulator) && !unit->isStrictFp())
        return vector::FMAOp::create(b, term, rhs, sum);
      term = vector::makeArithReduction(b, b.getLoc(),
                                        vector::CombiningKind::MUL, term, rhs);
    }
    return vector::makeArithReduction(b, b.getLoc(), block.kind, term, sum);
  }

  std::unique_ptr<VectorUnit> unit;
  VectorType type;
  unsigned blockRows, blockVectors;
};
} // namespace

std::unique_ptr<MicroKernel>
armature::createPortableKernel(const KernelQuery &query) {
  return std::make_unique<PortableKernel>(query);
}
