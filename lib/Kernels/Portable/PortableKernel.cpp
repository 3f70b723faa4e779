// The micro-kernel that needs nothing but a vector unit. It takes any types and
// strides, and keeps the order of each sum.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PortableKernels.h"

#include "armature/Kernels/Chunks.h"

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

  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking;
    blocking.unit.n = type.getNumElements() * blockVectors;
    return blocking;
  }

  Tile getTile() const override { return {blockRows, blockVectors}; }
  int64_t getCodeBytes(const Product &) const override { return 1024; }

  double estimateCycles(const Workload &block) const override {
    CostModel model = getCostModel();
    int64_t lanes =
        unit->getTraits().expectedBits / type.getElementTypeBitWidth();
    auto getLoads = [&](const Operand &operand, int64_t rows, int64_t vectors) {
      Work load{{Task::VectorLoad, 1}};
      if (!operand.nStride.is(0) && !operand.nStride.is(1))
        load = {{Task::GatherLane, lanes}};
      if (operand.getElementType() != block.whole.accumulator)
        load[Task::VectorShuffle] = 1;
      load[Task::Scalar] = 2;
      return load * double(rows * (operand.nStride.is(0) ? 1 : vectors));
    };
    auto estimateTile = [&](int64_t rows, int64_t vectors) {
      bool isFused =
          isa<FloatType>(block.whole.accumulator) && !unit->isStrictFp();
      auto sums = double(rows * vectors);
      Work step = getLoads(block.whole.lhs, rows, vectors);
      if (block.whole.rhs)
        step += getLoads(*block.whole.rhs, 1, vectors);
      step += {{Task::VectorMultiply, sums},
               {Task::VectorFloat, block.whole.rhs && !isFused ? sums : 0},
               {Task::Scalar, 1},
               {Task::Branch, 1}};
      return double(block.outerK * block.k) *
                 std::max(model.getCycles(step),
                          model.getLatency(Task::VectorMultiply) / 2) +
             model.getCycles((block.init + block.epilogue) * sums +
                             Work{{Task::Scalar, 8 + 4 * block.outerK}});
    };
    // What is left of the vectors, or of dynamic rows, goes one at a time.
    auto estimateStrip = [&](int64_t vectors) {
      return double(block.m / blockRows) * estimateTile(blockRows, vectors) +
             (block.whole.m.isConstant() && block.m % blockRows
                  ? estimateTile(block.m % blockRows, vectors)
                  : double(block.m % blockRows) * estimateTile(1, vectors));
    };
    int64_t width = lanes * blockVectors;
    return double(block.n / width) * estimateStrip(blockVectors) +
           countSteps(block.n % width, lanes) * estimateStrip(1);
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    unit->stripMine(b, type, block.n, {blockVectors}, {},
                    [&](const Strip &strip, ValueRange) {
                      Index lanes = unit->getLaneCount(b, type);
                      SmallVector<Columns> vectors;
                      for (unsigned i = 0; i < strip.vectors; ++i)
                        vectors.push_back({type,
                                           b.add(strip.offset, b.mul(lanes, i)),
                                           strip.active});
                      Chunks{block.m, blockRows}.forEachConstant(
                          b, [&](Index row, int64_t rows) {
                            multiplyRows(b, block, row, rows, vectors);
                          });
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

ArrayRef<Kernel> armature::getPortableKernels() {
  static constexpr Kernel kernels[] = {
      {"decoding-row", createDecodingRowKernel},
      {"decoding-dots", createDecodingDotKernel},
      {portableKernelName, createPortableKernel}};
  return kernels;
}
