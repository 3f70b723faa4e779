// The micro-kernel that needs nothing but a vector unit. It takes any types and
// strides, and keeps the order of each sum. A tile of a few rows by a few
// vectors of columns stays in registers through plain loops over the outer K
// and K. In depthwise convolutions and pooling, the left operand is vectors
// too.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PortableKernels.h"

#include "armature/Kernels/Chunks.h"

using namespace armature;

namespace {
class PortableKernel final : public MicroKernel {
public:
  explicit PortableKernel(const KernelQuery &query)
      : unit(VectorUnit::create(query.target, query.strictFp)),
        type(unit->getVectorType(query.product.accumulator)),
        isStreaming(query.mayBeStreaming) {
    // Half of the registers hold sums.
    unsigned sums = unit->getRegisterCount() / 2;
    auto vectors = llvm::divideCeil(estimate(query.product.n),
                                    unit->getExpectedLanes(type));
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
    return {{1, type.getNumElements() * blockVectors, 1}};
  }

  Tile getTile() const override { return {blockRows, blockVectors}; }
  int64_t getCodeBytes(const Product &) const override {
    return unit->getTraits().predicated ? 1024 : 2304;
  }

  double estimateCycles(const Workload &block) const override {
    // In a streaming function, the same code runs on the SME unit.
    CostModel model(unit->getTarget(), isStreaming);
    int64_t lanes =
        (isStreaming && type.isScalable() ? model.getCpu().tuning.streamingBits
                                          : unit->getTraits().expectedBits) /
        type.getElementTypeBitWidth();
    auto estimateStrip = [&](int64_t columns) {
      return sumOverChunks(
          block.m, blockRows,
          [&](int64_t rows) {
            return estimateTile(model, block, rows, columns, lanes);
          },
          block.whole.m.isConstant());
    };
    int64_t partial = block.n % lanes;
    double cycles =
        sumOverChunks(block.n - partial, lanes * blockVectors, estimateStrip,
                      block.whole.n.isConstant() && !type.isScalable(), lanes) +
        (partial ? estimateStrip(partial) : 0);
    return block.whole.isDense() ? cycles
                                 : addWindowTraffic(model, block, cycles);
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    unit->forEachStrip(b, type, block.n, {blockVectors}, [&](Strip strip) {
      SmallVector<Columns> vectors = unit->split(b, type, strip);
      Chunks{block.m, blockRows}.forEachConstant(
          b, [&](Index row, int64_t rows) {
            multiplyRows(b, block, row, rows, vectors);
          });
    });
  }

private:
  double estimateTile(const CostModel &model, const Workload &block,
                      int64_t rows, int64_t columns, int64_t lanes) const {
    const Product &whole = block.whole;
    Type sum = whole.accumulator;
    double vectors = countSteps(columns, lanes), sums = vectors * double(rows);
    // Without predicates, a partial access branches on each bit of its count.
    bool tests = columns < lanes && !whole.n.isConstant() &&
                 !unit->getTraits().predicated;
    Work mask = Work{{Task::Scalar, 2}, {Task::Branch, 1}} *
                (tests ? llvm::Log2_64(2 * lanes) : 0);
    auto getLoads = [&](const Operand &operand) {
      return (getLoadWork(*unit, operand, std::min(columns, lanes), lanes) +
              getConversionWork(*unit, operand.getElementType(), sum) +
              mask * !operand.nStride.is(0)) *
             (operand.nStride.is(0) ? 1 : vectors);
    };
    Work step = getLoads(whole.lhs) * double(rows);
    Task add = sum.isInteger() ? Task::VectorInteger : Task::VectorFloat;
    if (std::optional<Operand> rhs = whole.rhs) {
      if (getPackings(whole).rhs.form != Packing::InPlace)
        rhs->nStride = 1;
      Task multiply =
          sum.isInteger() ? Task::IntegerMultiply : Task::VectorMultiply;
      // SVE's MLA takes two passes, where NEON would widen with SMLAL in one.
      int passes = sum.isInteger() && type.isScalable() ? 2 : 1;
      step += getLoads(*rhs) + Work{{multiply, passes * sums}};
    }
    // MVE multiplies and adds integers at once only if one is a scalar.
    if (!whole.rhs ||
        (sum.isInteger() ? unit->getTarget().isMProfile() && !whole.isDense()
                         : unit->isStrictFp()))
      step[add] += sums;
    if (!unit->getTraits().propagatesNaN &&
        (whole.kind == vector::CombiningKind::MAXIMUMF ||
         whole.kind == vector::CombiningKind::MINIMUMF))
      step[add] += 3 * sums;
    // Each result in bf16 is computed in f32, and rounded back.
    if (sum.isBF16())
      step[Task::VectorInteger] += 16 * sums;
    bool hasBranch = !unit->getTraits().hardwareLoops;
    step += {{Task::Scalar, hasBranch ? 3 : 1}, {Task::Branch, hasBranch}};
    // Rows that are not evenly spaced each take a division to find.
    int64_t divisions = whole.lhs.mAxes.isLinear() ? 0 : rows;
    Work ends =
        (block.init + block.epilogue + mask * 2) * sums +
        Work{{Task::Scalar, 4 + (3 + rows) * block.outerK + 8 * divisions},
             {Task::ScalarMultiply, 4 * divisions}};
    // A step waits for the one before. Forwarding hides a quarter of that.
    return double(block.outerK * block.k) *
               std::max(estimateUnscheduled(model, step),
                        0.75 * model.getLatency(Task::VectorMultiply)) +
           estimateUnscheduled(model, ends);
  }

  void multiplyRows(KernelBuilder &b, const Product &block, Index first,
                    unsigned rows, ArrayRef<Columns> vectors) const {
    Values sums = block.acc.loadSums(b, *unit, {first, rows}, vectors);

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

    block.acc.storeSums(b, *unit, {first, rows}, vectors, sums);
  }

  /// Rows and vectors repeat each other's loads, which CSE then merges.
  Value load(KernelBuilder &b, const Operand &operand, const Columns &columns,
             const Position &position) const {
    VectorType stored = type.cloneWith({}, operand.getElementType());
    Pointer address = operand.getAddress(b, position);
    Value elements =
        unit->loadStrided(b, stored, address, operand.nStride, columns.active);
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
      term = b.combine(vector::CombiningKind::MUL, term, rhs);
    }
    return b.combine(block.kind, term, sum);
  }

  std::unique_ptr<VectorUnit> unit;
  VectorType type;
  bool isStreaming;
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
