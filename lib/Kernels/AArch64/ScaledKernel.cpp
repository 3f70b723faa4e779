// The NEON kernels for bytes times constant weights that have a scale for each
// group along K. Each group is summed in integers, and then scaled:
//
//     sums[m, n] += scale[group, n] * float(dot(lhs[m, group], codes[group,
//     n]))
//
// A packed byte holds two 4-bit codes that lie 8 apart along K. A shift and a
// mask then give two operands, each 16 times too large. Both kernels read the
// same layout, so that prefill and decoding can share one copy of the weights.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

#include "../Support/Estimates.h"

using namespace armature;
using namespace armature::aarch64;

/// The elements of K that one trip of the inner loop takes.
constexpr int64_t tripK = 32;
/// The sum of a longer group could pass 31 bits.
constexpr int64_t longestGroup = 32768;
constexpr int64_t lanes = 4, panelWidth = 16, laneBytes = 4;

namespace {
class ScaledKernel final : public RowKernel {
public:
  ScaledKernel(const Multiplier &multiplier, const Product &whole,
               int64_t group)
      : RowKernel(multiplier), group(group),
        codesPerByte(whole.encoding->pairs == Encoding::None ? 1 : 2),
        tallest(multiplier.isMMLA() ? 8 : 4) {}

  Tile getTile() const override { return {tallest, getVectors(tallest)}; }
  Packings getPackings(const Product &whole) const override {
    return {packAlongK(whole.lhs), {Packing::Packed, {panelWidth, laneBytes}}};
  }
  Blocking getBlocking(const Product &) const override {
    Blocking blocking{{tallest, panelWidth, tripK}};
    blocking.cutsK = false;
    return blocking;
  }
  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return multiplier.isMMLA() ? tallest * largest.k + packingSlack : 0;
  }

  double estimateCycles(const Workload &block) const override {
    return sumOverRowBlocks(multiplier, block, tallest, [&](int64_t height) {
      auto rows = double(height), vectors = double(getVectors(height));
      auto side = double(getRowsPerInstruction());
      double steps = double(tripK) / double(multiplier.getKGroup());
      double operands = steps * vectors * side;
      Work trip = multiplier.getWork(steps * rows * vectors) +
                  Work{{Task::VectorLoad, operands / double(codesPerByte) +
                                              rows * tripK / quadBytes},
                       {Task::VectorInteger, codesPerByte == 2 ? operands : 0},
                       {Task::VectorShuffle,
                        (side - 1) * operands / double(codesPerByte)},
                       {Task::Scalar, 3},
                       {Task::Branch, 1}};
      Work scaling = Work{{Task::VectorFloat, 2}, {Task::VectorMultiply, 1}} *
                         (rows * vectors) +
                     Work{{Task::VectorLoad, vectors}};
      Work tile = trip * countSteps(block.k, tripK) +
                  scaling * countSteps(block.k, group) +
                  (block.init + block.epilogue) * (rows * vectors);
      return estimateUnscheduled(getCostModel(), tile) *
                 countSteps(block.n, lanes) / vectors +
             (multiplier.isMMLA()
                  ? estimatePacking(multiplier, block, height, true)
                  : 0);
    });
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    if (multiplier.isMMLA())
      packedRows = b.allocate(b.getI8Type(), getScratchBytes(largest));
    body();
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    VectorType floats = getUnit().getVectorType(b.getF32Type());
    forEachRowBlock(b, multiplier, block.m, tallest, [&](const RowBlock &rows) {
      SmallVector<Pointer> left;
      for (int64_t row : llvm::seq(rows.height))
        left.push_back(block.lhs.getAddress(b, {rows.getNumber(b, row)}));
      if (multiplier.isMMLA())
        packRowsAlongK(b, multiplier, block, left, packedRows);
      getUnit().forEachStrip(b, floats, block.n,
                             {unsigned(getVectors(rows.height))},
                             [&](const Strip &strip) {
                               multiplyTile(b, block, rows, left,
                                            getUnit().split(b, floats, strip));
                             });
    });
  }

private:
  /// Each sum takes two registers: one of integers and one of floats.
  int64_t getVectors(int64_t height) const {
    return multiplier.isMMLA() ? 1 : height <= 2 ? 4 : 2;
  }
  /// Adds a quad's products from `k + offset` on to the sums, which go row
  /// after row.
  void addQuad(KernelBuilder &b, ArrayRef<Pointer> left, Pointer panel, Index k,
               int64_t offset, MutableArrayRef<Value> sums) const {
    VectorType bytes = getUnit().getVectorType(b.getI8Type());
    int64_t side = getRowsPerInstruction();
    int64_t rows = llvm::divideCeilSigned(left.size(), side);
    int64_t operands = int64_t(sums.size()) / rows;
    // Each element along K takes `stride` bytes.
    auto load = [&](Pointer base, int64_t stride, int64_t further) {
      return getUnit().load(b, bytes,
                            b.advance(b.advance(base, b.mul(k, stride)),
                                      offset * stride + further));
    };
    int64_t parts = quadBytes / laneBytes, loads = parts / codesPerByte;
    SmallVector<Values> codes(operands / side);
    for (auto [vector, own] : llvm::enumerate(codes)) {
      for (int64_t i : llvm::seq(loads))
        own.push_back(
            load(panel, panelWidth / codesPerByte,
                 i * panelWidth * laneBytes + int64_t(vector) * quadBytes));
      for (int64_t i = 0; multiplier.isMMLA() && i < loads; i += 2)
        llvm::copy(shuffle(b, Shuffle::Zip, own[i], own[i + 1], 32), &own[i]);
    }

    // A part is four elements of four columns, or with MMLA eight of two.
    Values quads(rows);
    for (int64_t part : llvm::seq(parts)) {
      for (auto [row, quad] : llvm::enumerate(quads))
        if (multiplier.isMMLA() && part % 2 == 0)
          quad = load(packedRows, 2 * rows,
                      (part / 2 * rows + int64_t(row)) * quadBytes);
        else if (part == 0)
          quad = load(left[row], 1, 0);
      for (auto [vector, own] : llvm::enumerate(codes)) {
        Value weights = own[part % loads];
        if (codesPerByte == 2 && part < loads)
          weights = arith::ShLIOp::create(b, weights, b.integer(bytes, 4));
        else if (codesPerByte == 2)
          weights = arith::AndIOp::create(b, weights, b.integer(bytes, 0xF0));
        for (int64_t row : llvm::seq(rows)) {
          Value &sum = sums[row * operands + vector * side + part % side];
          sum = multiplier.multiplyAdd(b, sum, quads[row], weights, part);
        }
      }
    }
  }

  /// The scales of a group, in the order of a row's sums.
  Values loadScales(KernelBuilder &b, const Product &block, Index number,
                    ArrayRef<Columns> vectors) const {
    const Operand &stored = block.encoding->parameters.front();
    Values scales;
    for (auto [type, column, active] : vectors) {
      Value loaded = getUnit().loadStrided(
          b, type.clone(stored.getElementType()),
          stored.getAddress(b, {0, column, 0, number}), stored.nStride, active);
      Value scale = convertElements(b, loaded, b.getF32Type(), false);
      if (multiplier.isMMLA())
        llvm::append_range(scales, shuffle(b, Shuffle::Zip, scale, scale, 32));
      else
        scales.push_back(scale);
    }
    return scales;
  }

  void multiplyTile(KernelBuilder &b, const Product &block,
                    const RowBlock &rows, ArrayRef<Pointer> left,
                    ArrayRef<Columns> vectors) const {
    VectorType floats = vectors.front().type;
    size_t count =
        llvm::alignTo(rows.height, getRowsPerInstruction()) * vectors.size();
    Pointer panel = block.rhs->getAddress(b, {0, vectors.front().first});
    auto addGroup = [&](Index number, ValueRange before) {
      Index first = b.mul(number, group);
      Values sums = b.loop(
          0, group, tripK, Values(count, b.zero(multiplier.getSumType())),
          [&](Index k, ValueRange carried) {
            Values next(carried);
            for (int64_t offset = 0; offset < tripK; offset += quadBytes)
              addQuad(b, left, panel, b.add(first, k), offset, next);
            return next;
          });
      Values scales = loadScales(b, block, number, vectors);
      for (auto [i, sum] : llvm::enumerate(sums))
        sum = vector::FMAOp::create(b, arith::SIToFPOp::create(b, floats, sum),
                                    scales[i % scales.size()], before[i]);
      return sums;
    };
    Values totals = b.loop(0, b.div(block.k, group), 1,
                           Values(count, b.zero(floats)), addGroup);

    for (size_t i = 0; multiplier.isMMLA() && i < count; i += 2)
      llvm::copy(shuffle(b, Shuffle::Unzip, totals[i], totals[i + 1], 32),
                 &totals[i]);
    Values sums = block.acc.loadSums(b, getUnit(), rows, vectors);
    Value unit =
        splat(b, floats,
              arith::ConstantOp::create(
                  b, b.getF32FloatAttr(codesPerByte == 2 ? 0x1p-4 : 1)));
    for (auto [sum, total] : llvm::zip(sums, totals))
      sum = vector::FMAOp::create(b, total, unit, sum);
    block.acc.storeSums(b, getUnit(), rows, vectors, sums);
  }

  int64_t group, codesPerByte, tallest;
  /// Set as the kernel is emitted, if it pairs rows.
  Pointer packedRows;
};
} // namespace

std::unique_ptr<MicroKernel>
aarch64::createScaledKernel(const KernelQuery &query, MultiplyAdd::Form form) {
  const Product &whole = query.product;
  if (!whole.encoding || !whole.encoding->hasConstantCodes || query.strictFp ||
      query.mayBeStreaming || !whole.isDense() || !whole.outerK.is(1) ||
      !whole.accumulator.isF32() || !whole.lhs.getElementType().isInteger(8) ||
      (whole.lhs.isUnsigned && form == MultiplyAdd::MMLA))
    return nullptr;
  int64_t k = whole.k.getConstant();
  int64_t group = whole.encoding->group ? whole.encoding->group : k;
  if (group % tripK || k % group || group > longestGroup ||
      !whole.encoding->tabulateIntegers())
    return nullptr;

  Product integers = whole;
  integers.rhs->base.element = whole.lhs.getElementType();
  integers.rhs->isUnsigned = false;
  integers.accumulator = IntegerType::get(whole.accumulator.getContext(), 32);
  std::optional<Multiplier> multiplier = Multiplier::find(
      {query.target, query.strictFp, integers, query.mayBeStreaming}, form,
      /*isSVE=*/false);
  if (!multiplier || multiplier->getKGroup() == 1)
    return nullptr;
  return std::make_unique<ScaledKernel>(*multiplier, whole, group);
}
