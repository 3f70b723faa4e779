// The SME2 kernel for weights whose groups are scaled; see ScaledGroups.h.
//
// A conversion or a multiply on a Z register takes as long as four outer
// products of f32, so each group is scaled inside ZA. Tiles 0 and 1 sum its
// integers, and tiles 2 and 3 total the groups as floats:
//
// 1. A tile starts as the float `ScaledGroups::bias`.
// 2. Integer outer products add to its bits, and so to its value.
// 3. A float outer product takes the constant out again, which is exact.
// 4. Its rows leave four at a time, and are multiplied into the totals.
//
// With row scales only tile 0 sums, and tile 1 holds the products of the
// scales.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Support/Estimates.h"
#include "../Support/ScaledGroups.h"
#include "Packing.h"
#include "SMEKernel.h"
#include "Transposer.h"
#include "VectorGroups.h"
#include "armature/Dialect/SME/IR/SME.h"

using namespace mlir;
using namespace armature;
using namespace armature::sme;

constexpr unsigned firstTotals = 2;
constexpr int64_t tripK = ScaledGroups::tripK;

/// How much of a group is summed at a time.
static int64_t getChunk(int64_t group) {
  int64_t chunk = ScaledGroups::longestBiasedSum;
  while (group % chunk)
    chunk -= tripK;
  return chunk;
}

namespace {
class ScaledKernel final : public SMEKernel {
public:
  ScaledKernel(const KernelQuery &integers, const ScaledGroups &groups,
               Type f32)
      : SMEKernel(integers),
        floats(integers.target, integers.strictFp, f32, f32), groups(groups),
        chunk(getChunk(groups.group)), width(groups.hasRowScales ? 1 : 2) {}

  Packings getPackings(const Product &whole) const override {
    return {{whole.lhs.kStride.is(1) ? Packing::InPlace : Packing::KContiguous},
            groups.getPacking()};
  }

  Blocking getBlocking(const Product &) const override {
    Blocking blocking{{MatrixUnit::maxWords, MatrixUnit::maxWords, tripK}};
    blocking.packsLhs = true;
    blocking.cutsK = false;
    return blocking;
  }

  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return getStripsBytes(largest.m, largest.k) +
           (groups.isPacked ? 0 : getStripsBytes(largest.n, largest.k));
  }

  double estimateCycles(const Workload &block) const override;

  double estimateRhsPacking(const Workload &block) const override {
    return groups.isPacked ? 0
                           : Transposer::estimateCycles(unit, block.n, block.k,
                                                        /*storesApart=*/false);
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    unit.enter(b, [&] {
      floats.array = unit.array;
      floats.words = unit.words;
      lhsScratch =
          b.allocate(b.getI8Type(), getStripsBytes(largest.m, largest.k));
      if (!groups.isPacked)
        rhsScratch =
            b.allocate(b.getI8Type(), getStripsBytes(largest.n, largest.k));
      body();
    });
  }

  void packRhs(KernelBuilder &b, const Product &block) override {
    rhs = groups.isPacked ? *block.rhs
                          : transpose(b, block, /*isLeft=*/false, rhsScratch);
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    Operand lhs = transpose(b, block, /*isLeft=*/true, lhsScratch);
    // A vector takes no more than a panel of packed weights.
    Index each = groups.isPacked ? b.min(unit.words, ScaledGroups::panelWidth)
                                 : unit.words;
    b.loop(0, block.n, b.mul(each, width), [&](Index column) {
      // A vector past the last column has no active lane, and reads the first.
      SmallVector<Columns> vectors;
      for (unsigned i : llvm::seq(width)) {
        Index first = b.add(column, b.mul(each, i));
        vectors.push_back(
            {floats.sumType, b.select(b.less(first, block.n), first, column),
             getUnit().getFirstLanes(b, floats.sumType,
                                     b.min(b.sub(block.n, first), each))});
      }
      b.loop(0, block.m, unit.words,
             [&](Index row) { multiplyTiles(b, block, lhs, row, vectors); });
    });
  }

private:
  static int64_t getStripsBytes(int64_t lanes, int64_t k) {
    return int64_t(llvm::alignTo(lanes, MatrixUnit::maxWords)) * k;
  }

  Operand transpose(KernelBuilder &b, const Product &block, bool isLeft,
                    Pointer scratch) const {
    Panel panel = Panel::get(block, isLeft, Layout::Words);
    Panel strips = describeStrips(b, unit, panel, scratch);
    transposePanel(b, unit, panel, strips);
    return strips.operand;
  }

  /// Adds the trip from `k` on to the tiles of integers.
  void addTrip(KernelBuilder &b, const Operand &lhs, Index row,
               ArrayRef<Columns> vectors, Index k) const;
  /// Adds the products of the chunk from `k` on to the totals.
  void addChunk(KernelBuilder &b, const Product &block, const Operand &lhs,
                Index row, ArrayRef<Columns> vectors, Index k) const;
  void multiplyTiles(KernelBuilder &b, const Product &block, const Operand &lhs,
                     Index row, ArrayRef<Columns> vectors) const;

  MatrixUnit floats;
  ScaledGroups groups;
  int64_t chunk;
  /// The vectors of columns in a register block.
  unsigned width;
  // Set as the kernel is emitted.
  Pointer lhsScratch, rhsScratch;
  Operand rhs;
};
} // namespace

double ScaledKernel::estimateCycles(const Workload &block) const {
  CostModel model = getCostModel();
  int64_t words = unit.getExpectedWords();
  double steps = countSteps(chunk, unit.kGroup);
  double side = groups.hasRowScales;
  // Scales that lie apart are loaded one by one.
  auto load = [&](Index stride) {
    return stride.is(1) || stride.is(0)
               ? Work{{Task::VectorLoad, 2}}
               : getUnit().getStridedWork(stride, words, /*isLoad=*/true);
  };
  ArrayRef<Operand> scales = block.whole.encoding->parameters;
  double tiles = sumOverChunks(block.m, words, [&](int64_t rows) {
    auto moves = double(std::min<int64_t>(rows, words / groupSize));
    Work tile = load(scales.front().nStride) +
                load(scales.back().mAxes.getStride()) * side +
                Work{{Task::IntegerOuterProduct, steps},
                     {Task::VectorLoad, 2 * steps},
                     {Task::VectorInteger, steps},
                     {Task::OuterProduct, 2 + side},
                     {Task::ZAMove, 1 + moves * (1 + side)},
                     {Task::GroupMultiply, moves * groupSize}};
    // The first rows to leave wait for the last outer product.
    return countSteps(block.k, chunk) *
               (model.getCycles(tile * width) +
                model.getLatency(Task::ZAMove) / width) +
           model.getCycles(floats.getEndsWork(block, block.n)) *
               double(rows * width) +
           2 * model.getLatency(Task::ZAMove);
  });
  int64_t each =
      groups.isPacked ? std::min(words, ScaledGroups::panelWidth) : words;
  return tiles * countSteps(block.n, each * width) +
         model.getCpu().unitDistance +
         Transposer::estimateCycles(unit, block.m, block.k,
                                    /*storesApart=*/false);
}

void ScaledKernel::addTrip(KernelBuilder &b, const Operand &lhs, Index row,
                           ArrayRef<Columns> vectors, Index k) const {
  int64_t quadK = stepsPerTrip * unit.kGroup, sharing = groups.codesPerByte;
  int64_t loads = stepsPerTrip / sharing;
  for (int64_t offset = 0; offset < tripK; offset += quadK) {
    Values left = unit.load(b,
                            b.advance(lhs.getAddress(b, {row, row, 0, k}),
                                      b.mul(lhs.kStride, offset)),
                            unit.getMask(b, unit.operandType, stepsPerTrip));
    SmallVector<Values> stored;
    for (const Columns &columns : vectors) {
      Pointer trip =
          rhs.getAddress(b, {0, columns.first, 0, b.div(k, sharing)});
      ActiveLanes active = getUnit().getFirstLanes(
          b, unit.operandType, b.mul(columns.active.count, unit.kGroup));
      Values &own = stored.emplace_back();
      for (int64_t i : llvm::seq(loads))
        own.push_back(getUnit().load(
            b, unit.operandType,
            b.advance(trip,
                      b.mul(rhs.kStride, offset / sharing + i * unit.kGroup)),
            active));
    }
    for (int64_t step : llvm::seq(stepsPerTrip))
      for (auto [i, own] : llvm::enumerate(stored)) {
        Value codes = groups.getIntegers(b, own[step % loads], step >= loads);
        MopaOp::create(b, unit.getTile(b, i), left[step], codes, Value(),
                       Value(), lhs.isUnsigned, /*rhs_unsigned=*/false);
      }
  }
}

void ScaledKernel::addChunk(KernelBuilder &b, const Product &block,
                            const Operand &lhs, Index row,
                            ArrayRef<Columns> vectors, Index k) const {
  auto getConstant = [&](float number) {
    return splat(b, floats.sumType,
                 arith::ConstantOp::create(b, b.getF32FloatAttr(number)));
  };
  auto addProducts = [&](unsigned tile, Value rows, Value columns) {
    MopaOp::create(b, floats.getTile(b, tile), rows, columns, Value(), Value(),
                   /*lhs_unsigned=*/false, /*rhs_unsigned=*/false);
  };
  auto addConstant = [&](float sign) {
    Value constant = getConstant(ScaledGroups::bias * groups.getUnit());
    for (unsigned i : llvm::seq(width))
      addProducts(i, constant, getConstant(sign));
  };

  ZeroOp::create(b, Values{floats.getTile(b, 0), floats.getTile(b, 1)});
  addConstant(1);
  Index number = b.div(k, groups.group), rows = b.sub(block.m, row);
  Values scales;
  for (const Columns &columns : vectors)
    scales.push_back(
        ScaledGroups::loadScales(b, getUnit(), block, number, columns));
  b.loop(0, chunk, tripK,
         [&](Index done) { addTrip(b, lhs, row, vectors, b.add(k, done)); });
  if (groups.hasRowScales) {
    Columns all{floats.sumType, row,
                getUnit().getFirstLanes(b, floats.sumType, rows)};
    addProducts(1,
                ScaledGroups::loadRowScales(b, getUnit(), block, number, all),
                scales.front());
  }
  addConstant(-1);

  // At any vector length, vector group 4j + t is rows of tile t from row j on.
  forEachSlice(b, b.min(b.mul(rows, MatrixUnit::tiles), unit.words),
               MatrixUnit::tiles, [&](Index slice) {
                 auto read = [&](unsigned tile) {
                   return floats.readGroup(b, b.add(slice, tile),
                                           floats.sumType, groupSize);
                 };
                 Values first = read(0), second = read(1);
                 floats.addToGroup(b, b.add(slice, firstTotals), first,
                                   groups.hasRowScales ? second
                                                       : Values{scales[0]});
                 if (!groups.hasRowScales)
                   floats.addToGroup(b, b.add(slice, firstTotals + 1), second,
                                     scales[1]);
               });
}

void ScaledKernel::multiplyTiles(KernelBuilder &b, const Product &block,
                                 const Operand &lhs, Index row,
                                 ArrayRef<Columns> vectors) const {
  // Calls `body` with each row, and the first of its two vectors of totals.
  auto forEachRow = [&](function_ref<void(Index, Index)> body) {
    Index rows = b.min(b.sub(block.m, row), unit.words);
    forEachSlice(b, b.mul(rows, MatrixUnit::tiles), MatrixUnit::tiles,
                 [&](Index slice) {
                   body(b.add(row, b.div(slice, MatrixUnit::tiles)),
                        b.add(slice, firstTotals));
                 });
  };
  const Init &init = block.acc.init;
  if (init.isZero())
    ZeroOp::create(b, unit.array);
  else
    forEachRow([&](Index at, Index totals) {
      floats.write(b, totals,
                   {init.load(b, getUnit(), at, vectors.front()),
                    init.load(b, getUnit(), at, vectors.back())});
    });

  b.loop(0, block.k, chunk,
         [&](Index k) { addChunk(b, block, lhs, row, vectors, k); });

  std::vector<ColumnEpilogue> epilogues;
  for (const Columns &columns : vectors)
    epilogues.emplace_back(b, getUnit(), block.acc.epilogue, columns);
  forEachRow([&](Index at, Index totals) {
    Values sums = floats.read(b, totals, floats.sumType, 2);
    for (auto [epilogue, sum] : llvm::zip(epilogues, sums))
      epilogue.store(b, at, sum);
  });
}

std::unique_ptr<MicroKernel> sme::createScaledKernel(const KernelQuery &query) {
  std::optional<ScaledGroups> groups = ScaledGroups::find(query);
  if (!groups || (!groups->isPacked && groups->codesPerByte == 2))
    return nullptr;
  Product integers = ScaledGroups::getIntegers(query.product);
  if (!query.target.has("sme2") ||
      !hasOuterProduct(query.target, query.strictFp,
                       integers.lhs.getElementType(), integers.accumulator,
                       integers.lhs.isUnsigned))
    return nullptr;
  return std::make_unique<ScaledKernel>(
      KernelQuery{query.target, query.strictFp, integers, query.mayBeStreaming},
      *groups, query.product.accumulator);
}
