// The NEON kernels for weights whose groups are scaled; see ScaledGroups.h.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

#include "../Support/Estimates.h"
#include "../Support/ScaledGroups.h"

using namespace armature;
using namespace armature::aarch64;

constexpr int64_t tripK = ScaledGroups::tripK, lanes = 4, mostSums = 8;
/// A *part* of a quad is four elements of four columns, or with MMLA eight of
/// two.
constexpr int64_t parts = quadBytes / ScaledGroups::wordBytes;

namespace {
class ScaledKernel final : public RowKernel {
public:
  ScaledKernel(const Multiplier &multiplier, const ScaledGroups &groups,
               bool hasPanels)
      : RowKernel(multiplier), groups(groups), hasPanels(hasPanels),
        isBiased(groups.group <= ScaledGroups::longestBiasedSum &&
                 getCostModel().getCpu().isOutOfOrder),
        tallest(multiplier.isMMLA() ? 8 : 4) {}

  Tile getTile() const override { return {tallest, getVectors(tallest)}; }

  Packings getPackings(const Product &whole) const override {
    return {packAlongK(whole.lhs), groups.getPacking()};
  }

  Blocking getBlocking(const Product &) const override {
    Blocking blocking{{tallest, ScaledGroups::panelWidth, tripK}};
    blocking.cutsK = false;
    return blocking;
  }

  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return getRowsBytes(largest) + getPanelsBytes(largest);
  }

  double estimateCycles(const Workload &block) const override {
    return sumOverRowBlocks(multiplier, block, tallest, [&](int64_t height) {
      auto rows = double(height), vectors = double(getVectors(height));
      double steps = double(tripK) / double(multiplier.getKGroup());
      Work trip =
          multiplier.getWork(steps * rows * vectors) +
          (hasPanels ? Work{{Task::VectorLoad, 2 * parts}} : getCodesWork()) *
              vectors +
          Work{{Task::VectorLoad, rows * tripK / quadBytes},
               {Task::VectorShuffle, unzipsRows() ? 2 * rows : 0},
               {Task::Scalar, 3},
               {Task::Branch, 1}};
      Work scaling =
          Work{{Task::VectorFloat, 2 - isBiased},
               {Task::VectorLoad, isBiased},
               {Task::VectorMultiply, 1 + groups.hasRowScales}} *
              (rows * vectors) +
          (hasPanels ? Work{{Task::VectorLoad, 2}} : getScalesWork(block)) *
              vectors +
          Work{{Task::VectorLoad, 1}, {Task::VectorShuffle, 1}} *
              (groups.hasRowScales ? rows : 0);
      Work tile = trip * countSteps(block.k, tripK) +
                  scaling * countSteps(block.k, groups.group) +
                  (block.init + block.epilogue) * (rows * vectors);
      return estimateUnscheduled(getCostModel(), tile) *
                 countSteps(block.n, lanes) / vectors +
             (multiplier.isMMLA()
                  ? estimatePacking(multiplier, block, height, true)
                  : 0);
    });
  }

  double estimateRhsPacking(const Workload &block) const override {
    if (!hasPanels)
      return 0;
    Work store{{Task::VectorStore, 1}, {Task::VectorInteger, 1}};
    Work panel =
        (getCodesWork() + store * (2 * parts)) * countSteps(block.k, tripK) +
        (getScalesWork(block) + store * 2) * countSteps(block.k, groups.group);
    return getCostModel().getCycles(panel) * countSteps(block.n, lanes);
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    if (multiplier.isMMLA())
      packedRows = b.allocate(b.getI8Type(), getRowsBytes(largest));
    if (hasPanels)
      panels = b.allocate(b.getI8Type(), getPanelsBytes(largest));
    if (isBiased) {
      biases = b.allocate(b.getF32Type(), (mostSums + 1) * lanes);
      for (int64_t i : llvm::seq(mostSums + 1))
        getUnit().store(b, getBias(b), b.advance(biases, i * lanes));
      biases = b.opaque(Pointer{biases.address, b.getI32Type()});
    }
    body();
  }

  void packRhs(KernelBuilder &b, const Product &block) override {
    if (!hasPanels)
      return;
    auto fill = [&](const Columns &columns) {
      b.loop(0, b.div(block.k, groups.group), 1, [&](Index number) {
        auto store = [&](const Values &vectors, Index k) {
          for (auto [i, vector] : llvm::enumerate(vectors))
            getUnit().store(
                b, vector,
                locate(b, block, columns, number, k, i, vector.getType()));
        };
        b.loop(0, groups.group, tripK, [&](Index k) {
          for (int64_t offset = 0; offset < tripK; offset += quadBytes)
            store(loadCodes(b, block, columns,
                            b.add(b.mul(number, groups.group), k), offset),
                  b.add(k, offset));
        });
        store(loadScales(b, block, number, columns), groups.group);
      });
    };
    getUnit().forEachVector(b, getUnit().getVectorType(b.getF32Type()), block.n,
                            {}, fill);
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
  /// Each sum takes two registers: one of integers and one of floats. Columns
  /// in place take an address each.
  int64_t getVectors(int64_t height) const {
    return multiplier.isMMLA() ? 1 : height <= 2 && groups.isPacked ? 4 : 2;
  }

  Value getBias(KernelBuilder &b) const {
    return splat(
        b, getUnit().getVectorType(b.getF32Type()),
        arith::ConstantOp::create(b, b.getF32FloatAttr(ScaledGroups::bias)));
  }

  /// A conversion takes two turns of a vector pipe, and the subtraction of the
  /// bias one. A move of the bias would take another, so each sum loads it,
  /// from a place that changes enough to keep LLVM from hoisting that.
  Values startSums(KernelBuilder &b, Index number, size_t count) const {
    VectorType type = multiplier.getSumType();
    if (!isBiased)
      return Values(count, b.zero(type));
    Pointer first = b.advance(biases, b.mul(b.rem(number, 2), lanes));
    return llvm::map_to_vector<6>(llvm::seq<int64_t>(count), [&](int64_t i) {
      return getUnit().load(b, type, b.advance(first, i * lanes));
    });
  }

  Value convertSum(KernelBuilder &b, Value sum) const {
    VectorType floats = getUnit().getVectorType(b.getF32Type());
    if (!isBiased)
      return arith::SIToFPOp::create(b, floats, sum);
    sum = arith::BitcastOp::create(b, floats, sum);
    return arith::SubFOp::create(b, sum, getBias(b));
  }

  /// Pairs in place are neighbours along K. The low halves then meet the even
  /// elements of a row, and the high ones the odd.
  bool unzipsRows() const {
    return !groups.isPacked && groups.codesPerByte == 2;
  }

  int64_t getRowsBytes(const BlockSizes &largest) const {
    return multiplier.isMMLA() ? tallest * largest.k + packingSlack : 0;
  }
  int64_t getGroupBytes() const { return lanes * groups.group + 2 * quadBytes; }
  int64_t getPanelsBytes(const BlockSizes &largest) const {
    return hasPanels ? llvm::divideCeilSigned(largest.n, lanes) *
                           (largest.k / groups.group) * getGroupBytes()
                     : 0;
  }

  /// A panel holds the operands of one vector of columns, ready to multiply.
  /// Each group is followed by its scales, which thus have its length as `k`.
  Pointer locate(KernelBuilder &b, const Product &block, const Columns &columns,
                 Index number, Index k, size_t vector, Type type) const {
    Index before =
        b.add(b.mul(b.div(columns.first, lanes), b.div(block.k, groups.group)),
              number);
    Pointer group = b.advance(panels, b.mul(before, getGroupBytes()));
    return {b.advance(b.advance(group, b.mul(k, lanes)),
                      int64_t(vector) * quadBytes)
                .address,
            getElementTypeOrSelf(type)};
  }

  /// What `loadCodes` does for a trip, and `loadScales` for a group.
  Work getCodesWork() const {
    double loads = 2.0 * parts / double(groups.codesPerByte);
    return {{Task::VectorLoad, loads},
            {Task::VectorInteger, (groups.flips ? loads : 0) +
                                      (groups.codesPerByte - 1) * 2 * parts},
            {Task::VectorShuffle,
             loads * (groups.isPacked ? multiplier.isMMLA() : 2)}};
  }
  Work getScalesWork(const Workload &block) const {
    return getLoadWork(getUnit(), block.whole.encoding->parameters.front(),
                       lanes, lanes) +
           Work{{Task::VectorShuffle, 2 * multiplier.isMMLA()}};
  }

  /// The parts of the quad at `offset` in the trip from `k` on.
  Values loadCodes(KernelBuilder &b, const Product &block,
                   const Columns &columns, Index k, int64_t offset) const {
    VectorType bytes = getUnit().getVectorType(b.getI8Type());
    int64_t sharing = groups.codesPerByte;
    auto load = [&](Index column, int64_t stride, int64_t further) {
      Pointer trip = b.advance(block.rhs->getAddress(b, {0, column}),
                               b.mul(b.div(k, sharing), stride));
      return getUnit().load(b, bytes, b.advance(trip, further * stride));
    };
    Values words;
    if (groups.isPacked) {
      for (int64_t i : llvm::seq(parts / sharing))
        words.push_back(load(columns.first, ScaledGroups::panelWidth,
                             offset / sharing + i * ScaledGroups::wordBytes));
    } else {
      // Columns past the last repeat it.
      for (int64_t i : llvm::seq(lanes)) {
        Index column = b.add(columns.first, i);
        if (!columns.active.isAll())
          column = b.min(column, b.sub(block.n, 1));
        words.push_back(vector::BitCastOp::create(
            b, multiplier.getSumType(),
            load(column, 1, unzipsRows() ? 0 : offset)));
      }
      transposeSquare(b, words);
      for (Value &word : words)
        word = vector::BitCastOp::create(b, bytes, word);
    }
    for (size_t i = 0; multiplier.isMMLA() && i < words.size(); i += 2)
      llvm::copy(shuffle(b, Shuffle::Zip, words[i], words[i + 1], 32),
                 &words[i]);
    Values integers;
    for (size_t part : llvm::seq<size_t>(parts))
      integers.push_back(
          groups.getIntegers(b, words[part % words.size()],
                             unzipsRows() ? offset > 0 : part >= words.size()));
    return integers;
  }

  /// The scales of a group, in the order of a row's sums.
  Values loadScales(KernelBuilder &b, const Product &block, Index number,
                    const Columns &columns) const {
    Value scales =
        ScaledGroups::loadScales(b, getUnit(), block, number, columns);
    if (!multiplier.isMMLA())
      return {scales};
    return Values(ArrayRef(shuffle(b, Shuffle::Zip, scales, scales, 32)));
  }

  /// The row scales of the sums that begin in `row` of `rows`.
  Value loadRowScales(KernelBuilder &b, const Product &block, Index number,
                      const RowBlock &rows, int64_t row) const {
    Values scales;
    for (int64_t i : llvm::seq(getRowsPerInstruction())) {
      Index at = rows.getNumber(b, std::min(row + i, rows.height - 1));
      scales.push_back(b.load(
          block.encoding->parameters.back().getAddress(b, {at, 0, 0, number})));
    }
    VectorType type = VectorType::get(lanes, scales.front().getType());
    Value all = vector::FromElementsOp::create(
        b, type,
        ValueRange{scales.front(), scales.back(), scales.front(),
                   scales.back()});
    return convertElements(b, all, b.getF32Type(), /*isUnsigned=*/false);
  }

  /// Adds the products of a quad of the trip from `k` on to the sums, which go
  /// row after row. `codes` has the parts of each vector of columns.
  void addQuad(KernelBuilder &b, ArrayRef<Pointer> left, ArrayRef<Values> codes,
               Index k, int64_t offset, MutableArrayRef<Value> sums) const {
    VectorType bytes = getUnit().getVectorType(b.getI8Type());
    int64_t side = getRowsPerInstruction();
    int64_t rows = llvm::divideCeilSigned(left.size(), side);
    // Each element along K takes `stride` bytes.
    auto load = [&](Pointer base, int64_t stride, int64_t further) {
      return getUnit().load(
          b, bytes, b.advance(b.advance(base, b.mul(k, stride)), further));
    };
    Values quads(rows);
    for (int64_t part : llvm::seq(parts)) {
      for (auto [row, quad] : llvm::enumerate(quads))
        if (multiplier.isMMLA() && part % 2 == 0)
          quad = load(packedRows, 2 * rows,
                      offset * 2 * rows +
                          (part / 2 * rows + int64_t(row)) * quadBytes);
        else if (part == 0 && unzipsRows())
          quad = shuffle(b, Shuffle::Unzip, load(left[row], 1, 0),
                         load(left[row], 1, quadBytes), 8)[offset > 0];
        else if (part == 0)
          quad = load(left[row], 1, offset);
      for (auto [vector, own] : llvm::enumerate(codes))
        for (int64_t row : llvm::seq(rows)) {
          Value &sum = sums[(row * codes.size() + vector) * side + part % side];
          sum = multiplier.multiplyAdd(b, sum, quads[row], own[part], part);
        }
    }
  }

  /// Adds group `number`, scaled, to `totals`.
  Values addGroup(KernelBuilder &b, const Product &block, const RowBlock &rows,
                  ArrayRef<Pointer> left, ArrayRef<Columns> vectors,
                  Index number, ValueRange totals) const {
    VectorType floats = vectors.front().type;
    auto read = [&](VectorType type, Index k, size_t count) {
      return llvm::map_to_vector<6>(llvm::seq(count), [&](size_t i) {
        return getUnit().load(
            b, type, locate(b, block, vectors.front(), number, k, i, type));
      });
    };
    Values sums = b.loop(
        0, groups.group, tripK, startSums(b, number, totals.size()),
        [&](Index within, ValueRange carried) {
          Values next(carried);
          Index k = b.add(b.mul(number, groups.group), within);
          for (int64_t offset = 0; offset < tripK; offset += quadBytes) {
            SmallVector<Values> codes;
            for (const Columns &columns : vectors)
              codes.push_back(hasPanels
                                  ? read(getUnit().getVectorType(b.getI8Type()),
                                         b.add(within, offset), parts)
                                  : loadCodes(b, block, columns, k, offset));
            addQuad(b, left, codes, k, offset, next);
          }
          return next;
        });
    Values scales;
    for (const Columns &columns : vectors)
      llvm::append_range(scales, hasPanels
                                     ? read(floats, groups.group, 2)
                                     : loadScales(b, block, number, columns));
    for (auto [i, sum] : llvm::enumerate(sums)) {
      Value real = convertSum(b, sum);
      auto row = int64_t(i / scales.size()) * getRowsPerInstruction();
      if (groups.hasRowScales)
        real = arith::MulFOp::create(
            b, real, loadRowScales(b, block, number, rows, row));
      sum =
          vector::FMAOp::create(b, real, scales[i % scales.size()], totals[i]);
    }
    return sums;
  }

  void multiplyTile(KernelBuilder &b, const Product &block,
                    const RowBlock &rows, ArrayRef<Pointer> left,
                    ArrayRef<Columns> vectors) const {
    VectorType floats = vectors.front().type;
    size_t count =
        llvm::alignTo(rows.height, getRowsPerInstruction()) * vectors.size();
    Values totals = b.loop(
        0, b.div(block.k, groups.group), 1, Values(count, b.zero(floats)),
        [&](Index number, ValueRange old) {
          return addGroup(b, block, rows, left, vectors, number, old);
        });
    for (size_t i = 0; multiplier.isMMLA() && i < count; i += 2)
      llvm::copy(shuffle(b, Shuffle::Unzip, totals[i], totals[i + 1], 32),
                 &totals[i]);
    Values sums = block.acc.loadSums(b, getUnit(), rows, vectors);
    Value unit = splat(
        b, floats,
        arith::ConstantOp::create(b, b.getF32FloatAttr(groups.getUnit())));
    for (auto [sum, total] : llvm::zip(sums, totals))
      sum = vector::FMAOp::create(b, total, unit, sum);
    block.acc.storeSums(b, getUnit(), rows, vectors, sums);
  }

  ScaledGroups groups;
  bool hasPanels, isBiased;
  int64_t tallest;
  /// Set as the kernel is emitted, where it needs them.
  Pointer packedRows, panels, biases;
};
} // namespace

std::unique_ptr<MicroKernel>
aarch64::createScaledKernel(const KernelQuery &query, MultiplyAdd::Form form,
                            bool hasPanels) {
  std::optional<ScaledGroups> groups = ScaledGroups::find(query);
  if (!groups || query.mayBeStreaming ||
      (form == MultiplyAdd::MMLA &&
       (query.product.lhs.isUnsigned ||
        (!groups->isPacked && groups->codesPerByte == 2))))
    return nullptr;
  std::optional<Multiplier> multiplier = Multiplier::find(
      {query.target, query.strictFp, ScaledGroups::getIntegers(query.product),
       query.mayBeStreaming},
      form, /*isSVE=*/false);
  if (!multiplier || multiplier->getKGroup() == 1)
    return nullptr;
  return std::make_unique<ScaledKernel>(*multiplier, *groups, hasPanels);
}
