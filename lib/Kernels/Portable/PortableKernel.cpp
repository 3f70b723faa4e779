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
    auto vectors = llvm::divideCeil(estimate(query.product.columns) *
                                        type.getElementTypeBitWidth(),
                                    unit->getTraits().expectedBits);
    blockRows = std::clamp<int64_t>(estimate(query.product.rows), 1,
                                    std::min(sums / 2, 4u));
    blockVectors = llvm::bit_floor(
        std::clamp<unsigned>(vectors, 1, std::min(sums / blockRows, 4u)));
  }

  StringRef getName() const override { return portableKernelName; }
  const VectorUnit &getUnit() const override { return *unit; }

  Presentations getPresentations(const Product &whole) const override {
    Presentations presentations;
    if (!whole.rhs || whole.rhs->columnStride.is(1) ||
        whole.rhs->columnStride.is(0))
      return presentations;
    if (whole.rhs->isConstant)
      presentations.rhs = {Presentation::Packed,
                           {whole.columns.getConstant(), 1}};
    else if (!whole.rows.is(1))
      presentations.rhs = {Presentation::LanesContiguous};
    return presentations;
  }

  Blocking getBlocking(KernelBuilder &, const Product &, int64_t) override {
    Blocking blocking;
    blocking.columnUnit = type.getNumElements() * blockVectors;
    return blocking;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    unit->stripMine(
        b, type, block.columns, {blockVectors}, {},
        [&](const Strip &strip, ValueRange) {
          Index lanes = unit->getLaneCount(b, type);
          SmallVector<Columns> vectors;
          for (unsigned i = 0; i < strip.vectors; ++i)
            vectors.push_back(
                {type, b.add(strip.offset, b.mul(lanes, i)), strip.active});
          Index whole = b.roundDown(block.rows, blockRows);
          b.loop(0, whole, blockRows, [&](Index row) {
            multiplyRows(b, block, row, blockRows, vectors);
          });
          if (blockRows > 1)
            b.loop(whole, block.rows, 1,
                   [&](Index row) { multiplyRows(b, block, row, 1, vectors); });
          return Values();
        });
  }

private:
  void multiplyRows(KernelBuilder &b, const Product &block, Index first,
                    unsigned rows, ArrayRef<Columns> vectors) const {
    Values sums = block.ends.withStart(b, [&](const Start &start) {
      Values values;
      for (unsigned row = 0; row < rows; ++row)
        for (const Columns &columns : vectors)
          values.push_back(start.load(b, *unit, b.add(first, row), columns));
      return values;
    });

    sums = b.loop(0, block.runs, 1, sums, [&](Index run, ValueRange before) {
      return b.loop(0, block.depth, 1, before, [&](Index k, ValueRange old) {
        Values next;
        for (unsigned row = 0; row < rows; ++row)
          for (const Columns &columns : vectors)
            next.push_back(
                accumulate(b, block, old[next.size()], columns,
                           {b.add(first, row), columns.first, run, k}));
        return next;
      });
    });

    block.ends.withFinish(b, [&](const Finish &finish) {
      for (auto [i, columns] : llvm::enumerate(vectors)) {
        ColumnFinisher finisher(b, *unit, finish, columns);
        for (unsigned row = 0; row < rows; ++row)
          finisher.store(b, b.add(first, row), sums[row * vectors.size() + i]);
      }
    });
  }

  /// Rows and vectors repeat each other's loads, which CSE then merges.
  Value load(KernelBuilder &b, const Factor &factor, const Columns &columns,
             const Position &position) const {
    VectorType stored = type.cloneWith({}, factor.getElementType());
    Pointer address = factor.getAddress(b, position);
    Value elements =
        factor.columnStride.is(0)
            ? unit->loadBroadcast(b, stored, address)
            : unit->loadStrided(b, stored, address, factor.columnStride,
                                columns.active);
    return convertElements(b, elements, type.getElementType(),
                           factor.isUnsigned);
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
