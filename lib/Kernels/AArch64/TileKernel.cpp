// The SVE and NEON kernels for matrices. They cover a cache block with register
// tiles, each of which Tile.cpp emits: for each few rows, all columns.
//
//     8 rows   [2 vectors][2 vectors][2 vectors][1, masked]
//     8 rows   [2 vectors][2 vectors][2 vectors][1, masked]
//     3 rows   [     4 vectors      ][1][1][1, masked]
//
// The kernels differ in how they come by the right operand: in place, packed at
// run time, packed at compile time, or prepacked by the program for mmt4d.
// Rows are read in place, unless the left operand is transposed, or MMLA would
// have to pair them in registers for many tiles. Then they are packed first.
//
// A *quad* is a 128-bit segment. MMLA multiplies two rows by two columns in
// each. The counts of scalar instructions and of code bytes here are rough.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

using namespace armature;
using namespace armature::aarch64;

/// MMLA loads both operands at every step. Only with 24 sums do the
/// loads fit in the slots that the multiply-adds leave.
constexpr int64_t tallestMMLATile = 12;
/// Enough for four pipes, and for a tile's loads to hide behind its products.
constexpr int64_t sumRegisters = 16;

namespace {
class TileKernel final : public RowKernel {
public:
  TileKernel(const Multiplier &multiplier, const KernelQuery &query,
             RhsSource source);

  Tile getTile() const override {
    return {tallestTile, getTileVectors(tallestTile)};
  }
  SmallVector<Tile> getOtherTiles() const override { return otherTiles; }
  int64_t getCodeBytes(const Product &whole) const override;

  Packings getPackings(const Product &whole) const override {
    if (source == RhsSource::Prepacked)
      return {};
    Packings packings;
    if (!isContiguousAlongM(whole.lhs))
      packings.lhs = packAlongK(whole.lhs);
    if (source == RhsSource::Constant)
      packings.rhs = {Packing::Packed, {panelWidth, multiplier.getKGroup()}};
    else if (!whole.rhs->nStride.is(1) && !whole.rhs->kStride.is(1))
      packings.rhs = {Packing::LanesContiguous};
    return packings;
  }

  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking{{tallestTile, widestPanel, multiplier.getQuadElements()}};
    blocking.cutsOutput = blocking.cutsK = source != RhsSource::Prepacked;
    return blocking;
  }

  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return (getLhsElements(largest) + getRhsElements(largest)) *
           multiplier.getElementBytes();
  }

  double estimateCycles(const Workload &block) const override {
    return sumOverRowBlocks(multiplier, block, tallestTile, [&](int64_t rows) {
      return estimateRows(block, rows);
    });
  }
  double estimateRhsPacking(const Workload &block) const override;

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    if (packsRows)
      lhsScratch =
          b.allocate(multiplier.getElementType(), getLhsElements(largest));
    if (source == RhsSource::PackedAtRunTime)
      rhsScratch =
          b.allocate(multiplier.getElementType(), getRhsElements(largest));
    body();
  }

  void packRhs(KernelBuilder &b, const Product &block) override {
    if (source != RhsSource::PackedAtRunTime) {
      panels = Panels::describe(b, *block.rhs);
      return;
    }
    panels = Panels::describe(b, multiplier, block, rhsScratch);
    aarch64::packRhs(b, multiplier, block, panels);
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    if (source == RhsSource::Prepacked)
      return multiplyPrepacked(b, block);
    forEachRowBlock(
        b, multiplier, block.m, tallestTile, [&](const RowBlock &rowBlock) {
          int64_t height = rowBlock.height;
          TileRows rows{rowBlock, SmallVector<Pointer>(height), lhsScratch};
          for (int64_t row = 0; row < height; ++row)
            rows.addresses[row] =
                b.opaque(block.lhs.getAddress(b, {rows.getNumber(b, row)}));
          if (packsRows && block.lhs.kStride.is(1))
            packRowsAlongK(b, multiplier, block, rows.addresses, *lhsScratch);
          else if (packsRows)
            packRowsAcross(b, multiplier, block, rows.addresses.front(),
                           rows.count.value_or(height), height, *lhsScratch);
          multiplyRows(b, block, rows);
        });
  }

private:
  /// Packing writes whole quads and vectors, and so runs past its block.
  int64_t getLhsElements(const BlockSizes &largest) const {
    int64_t rows =
        llvm::alignToPowerOf2(tallestTile, multiplier.getQuadSteps());
    return packsRows ? rows * (largest.k + multiplier.getQuadElements()) +
                           packingSlack / multiplier.getElementBytes()
                     : 0;
  }
  int64_t getRhsElements(const BlockSizes &largest) const {
    if (source != RhsSource::PackedAtRunTime)
      return 0;
    return llvm::alignToPowerOf2(largest.n, widestPanel) * largest.k +
           packingSlack / multiplier.getElementBytes();
  }

  /// Whether `lhs` is transposed in memory, and best interleaved from there.
  bool isContiguousAlongM(const Operand &lhs) const {
    return !lhs.isConstant && !lhs.kStride.is(1) && lhs.mAxes.isLinear() &&
           lhs.mAxes.getStride().is(1);
  }

  /// Whether each step zips rows of the right operand.
  bool zipsRhs() const {
    return source == RhsSource::Rows && multiplier.getKGroup() > 1;
  }
  /// The vectors of a tile must come in multiples of this, since a load of such
  /// a row feeds several at once.
  int64_t getNarrowest() const {
    return !zipsRhs() ? 1 : multiplier.isMMLA() ? 2 : multiplier.getKGroup();
  }
  /// The vectors of the unmasked tiles of `height` rows, widest first.
  SmallVector<int64_t, 2> getWholeWidths(int64_t height) const;
  /// `columns` is set for a tile under a mask.
  Work getTileWork(const Workload &block, int64_t height, int64_t width,
                   std::optional<int64_t> columns) const;
  double estimateRows(const Workload &block, int64_t height) const;

  /// Both operands already lie as one tile reads them.
  void multiplyPrepacked(KernelBuilder &b, Product block) {
    block.k = b.mul(block.outerK, block.k);
    block.outerK = 1;
    panels = {block.rhs->base,        block.n, 0,
              multiplier.getKGroup(), Axes(),  block.n};
    TileRows rows{{0, block.m.getConstant()},
                  SmallVector<Pointer>(block.m.getConstant(), block.lhs.base),
                  {}};
    if (!block.m.is(1))
      rows.packed = block.lhs.base;
    multiplyRows(b, block, rows);
  }

  /// The vectors of the widest tile of `height` rows.
  int64_t getTileVectors(int64_t height) const {
    height = llvm::alignTo(height, getRowsPerInstruction());
    // Up to 20 sums are allowed before rounding down to a power of two, so that
    // five rows get four vectors and not two.
    auto vectors = static_cast<int64_t>(
        llvm::bit_floor<uint64_t>((sumRegisters + sumRegisters / 4) / height));
    return std::max<int64_t>(vectors, 2);
  }

  /// As wide as the widest tile. It is halved while half of it would be
  /// padding, and down to `panelVectors` while padding would add over a quarter
  /// to N.
  int64_t getConstantPanelWidth(const Product &whole) const {
    int64_t columns = whole.n.getConstant();
    int64_t lanes = multiplier.getExpectedLanes();
    int64_t width =
        lanes *
        std::max(getTileVectors(std::min(estimate(whole.m), tallestTile)),
                 panelVectors);
    while (width > lanes && (width >= 2 * columns ||
                             (width > lanes * panelVectors &&
                              static_cast<int64_t>(llvm::alignTo(
                                  columns, width)) > columns + columns / 4)))
      width /= 2;
    return width;
  }

  /// Whole tiles first, the widest first; then tiles of few vectors under a
  /// mask.
  void multiplyRows(KernelBuilder &b, const Product &block,
                    const TileRows &rows) {
    Index lanes = getUnit().getLaneCount(b, multiplier.getSumType());
    Index done = 0;
    for (int64_t vectors : getWholeWidths(rows.height)) {
      Index step = b.mul(lanes, vectors);
      Index end = alignDown(b, block.n, step);
      Panels rhs = panels;
      if (multiplier.isMMLA() && !panels.width.is(0)) {
        // MMLA leaves no issue slots for stepping pointers, so these tiles use
        // immediate offsets. Those hold only at the CPU's own vector length. At
        // any other, the narrow tiles below do all the work.
        int64_t expected = multiplier.getExpectedLanes();
        rhs.kStride =
            b.mul(lanes, panels.width.getConstantOr(expected * panelVectors) /
                             expected);
        rhs.hasImmediateStride = true;
        end = b.select(b.equal(rhs.kStride, panels.width), end, done);
      }
      // At a long vector length, a tile may be wider than a panel.
      if (!panels.width.is(0))
        end = b.select(b.lessOrEqual(step, panels.width), end, done);
      b.loop(done, end, step, [&](Index column) {
        emitTile(b, multiplier, block, rhs, rows,
                 {hide(b, column), vectors, {}});
      });
      done = end;
    }

    int64_t narrowest = getNarrowest();
    Index step = b.mul(lanes, narrowest);
    if (!panels.width.is(0))
      step = b.min(step, panels.width);
    bool isWhole =
        step.isConstant() && block.n.getConstantOr(1) % step.getConstant() == 0;
    b.loop(done, block.n, step, [&](Index column) {
      Index count = isWhole ? step : b.min(b.sub(block.n, column), step);
      emitTile(b, multiplier, block, panels, rows,
               {hide(b, column), narrowest, count});
    });
  }

  RhsSource source;
  /// Whether each tile's rows are packed first.
  bool packsRows;
  int64_t tallestTile;
  SmallVector<Tile> otherTiles;
  /// The columns of a constant panel, and the most vectors that a tile can use.
  int64_t panelWidth = 0, mostVectors;
  /// Set as the kernel is emitted.
  std::optional<Pointer> lhsScratch;
  Pointer rhsScratch;
  Panels panels;
};
} // namespace

TileKernel::TileKernel(const Multiplier &multiplier, const KernelQuery &query,
                       RhsSource source)
    : RowKernel(multiplier), source(source) {
  const Product &whole = query.product;
  // The heights whose sums and operands fit the registers: 8, and 4 or 12.
  SmallVector<int64_t> heights = {tallestIndexedTile};
  if (getNarrowest() * tallestIndexedTile > sumRegisters)
    heights.clear();
  if (!multiplier.isMMLA())
    heights.push_back(tallestIndexedTile / 2);
  else if (!zipsRhs())
    heights.push_back(tallestMMLATile);
  tallestTile = query.tile.m ? query.tile.m : heights.front();
  if (source != RhsSource::Prepacked && heights.size() > 1 &&
      estimate(whole.m) > *llvm::min_element(heights))
    otherTiles = {{heights.back(), getTileVectors(heights.back())}};

  int64_t columns = whole.n.getConstantOr(INT64_MAX);
  if (source == RhsSource::Constant)
    columns = std::min(columns, panelWidth = getConstantPanelWidth(whole));
  mostVectors = columns / multiplier.getLeastLanes();
  if (source == RhsSource::PackedAtRunTime)
    mostVectors = std::min(mostVectors, panelVectors);

  packsRows =
      source != RhsSource::Prepacked &&
      (isContiguousAlongM(whole.lhs) || tallestTile > tallestIndexedTile);
  if (packsRows || source == RhsSource::Prepacked || !multiplier.isMMLA())
    return;
  Work none;
  Workload typical{whole, estimate(whole.m), estimate(whole.n),
                   1,     estimate(whole.k), none,
                   none};
  double inRegisters = estimateCycles(typical);
  packsRows = true;
  packsRows = estimateCycles(typical) < inRegisters;
}

SmallVector<int64_t, 2> TileKernel::getWholeWidths(int64_t height) const {
  int64_t narrowest = getNarrowest();
  auto widest = static_cast<int64_t>(
      llvm::bit_floor<uint64_t>(std::min(getTileVectors(height), mostVectors)));
  if (narrowest > 1)
    widest = std::min(widest, multiplier.isMMLA() ? narrowest : panelVectors);
  SmallVector<int64_t, 2> widths;
  // With predicates, the masked tile is as fast on whole vectors.
  if (widest > narrowest ||
      (widest == narrowest && widest > 1 && !getUnit().getTraits().predicated))
    widths.push_back(widest);
  if (widest > panelVectors)
    widths.push_back(panelVectors);
  return widths;
}

Work TileKernel::getTileWork(const Workload &block, int64_t height,
                             int64_t width,
                             std::optional<int64_t> columns) const {
  const Product &whole = block.whole;
  int64_t kGroup = multiplier.getKGroup(), quad = multiplier.getQuadElements();
  int64_t lanes = multiplier.getExpectedLanes(), side = getRowsPerInstruction();
  auto rows = double(llvm::alignTo(height, side));
  auto operands = double(side * width);
  double steps = countSteps(block.k, kGroup);

  // The right operand. Its `kGroup` rows take log2(kGroup) rounds of zips.
  Work step = multiplier.getWork(rows * double(width));
  double loads = zipsRhs() ? std::max(operands, double(kGroup)) : operands;
  step +=
      {{Task::VectorLoad, loads},
       {Task::VectorShuffle, zipsRhs() ? operands * llvm::Log2_64(kGroup) : 0},
       {Task::Scalar, zipsRhs() ? double(kGroup) : 1}};
  if (columns && source == RhsSource::Rows)
    step += multiplier.getMaskWork(*columns, lanes * kGroup / side, whole.n) *
            loads;
  Work run = step * steps;

  // The left operand. Past the last whole quad, an unknown K goes step by step.
  int64_t rest = block.k % quad;
  double trips = countSteps(block.k - rest, quad) +
                 countSteps(rest, whole.k.isConstant() ? quad : kGroup);
  run += Work{{Task::Scalar, 2}, {Task::Branch, 1}} * trips;
  if (packsRows || source == RhsSource::Prepacked) {
    run[Task::VectorLoad] +=
        steps * countSteps(int64_t(rows), multiplier.getQuadSteps());
  } else {
    run += Work{{Task::VectorLoad, height},
                {Task::VectorShuffle, side == 2 ? rows : 0}} *
           trips;
    if (rest && whole.k.isConstant())
      run += multiplier.getMaskWork(rest, quad, whole.k) * double(height);
    else if (kGroup > 1)
      run += multiplier.getMaskWork(rest, kGroup, whole.k) *
             (double(height) * countSteps(rest, kGroup));
  }
  if (isa<FloatType>(whole.accumulator) && block.k % kGroup && !packsRows)
    run[Task::VectorInteger] += 2 * rows;
  run[Task::Scalar] += whole.k.isConstant() ? 4 : 10;

  Work initAndEpilogue = block.init + block.epilogue;
  int accesses = 1 + whole.acc.init.variesByRow();
  initAndEpilogue[Task::VectorShuffle] += side == 2 ? accesses : 0;
  Work tile =
      run * double(block.outerK) + initAndEpilogue * double(height * width);
  if (columns)
    tile += multiplier.getMaskWork(*columns, lanes, whole.n) *
            double(height * accesses);
  tile[Task::Scalar] += 6 + double(height * accesses);
  return tile;
}

double TileKernel::estimateRows(const Workload &block, int64_t height) const {
  int64_t lanes = multiplier.getExpectedLanes(), left = block.n;
  double steps =
      double(block.outerK) * countSteps(block.k, multiplier.getKGroup());
  Work work{{Task::Scalar, (block.whole.n.isConstant() ? 4 : 24) + 2 * height}};
  double waiting = 0;
  double tiles = countSteps(block.m, height) * countSteps(left, lanes);
  auto addTiles = [&](int64_t width, int64_t count,
                      std::optional<int64_t> columns) {
    if (count == 0)
      return;
    Work tile = getTileWork(block, height, width, columns);
    int64_t sets = std::clamp<int64_t>(busySums / (height * width), 1,
                                       multiplier.getQuadSteps());
    work += tile * double(count);
    waiting +=
        double(count) * estimateWaiting(tile, steps / double(sets), tiles);
    left -= count * width * lanes;
  };
  for (int64_t width : getWholeWidths(height))
    addTiles(width, left / (width * lanes), std::nullopt);
  int64_t last = getNarrowest();
  addTiles(last, left / (last * lanes), last * lanes);
  // LLVM drops the vectors that a known N leaves empty.
  if (block.whole.n.isConstant() && !getUnit().getTraits().scalable)
    last = std::min(last, llvm::divideCeilSigned(left, lanes));
  addTiles(last, left > 0, left);
  if (packsRows)
    waiting += estimatePacking(multiplier, block, height,
                               !isContiguousAlongM(block.whole.lhs));
  return getCostModel().getCycles(work) + waiting;
}

double TileKernel::estimateRhsPacking(const Workload &block) const {
  if (source != RhsSource::PackedAtRunTime)
    return 0;
  const Operand &rhs = *block.whole.rhs;
  bool isAlongK = !rhs.nStride.is(1) && rhs.kStride.is(1);
  int64_t vectors = std::min(mostVectors + 1, panelVectors);
  int64_t together = isAlongK ? 8 : multiplier.getExpectedLanes() * vectors;
  return estimatePacking(multiplier, block, llvm::alignTo(block.n, together),
                         isAlongK);
}

int64_t TileKernel::getCodeBytes(const Product &whole) const {
  // An unknown M takes a copy of the tiles for each lower height.
  int64_t copies = whole.m.isConstant() ? 1 : zipsRhs() ? 3 : 4;
  int64_t perSum =
      8 + 4 * getRowsPerInstruction() + whole.acc.epilogue.getCost(getUnit());
  int64_t instructions = 200 + copies * 3 * tallestTile * perSum;
  if (getUnit().getTraits().predicated ||
      (whole.n.isConstant() && whole.k.isConstant()))
    return 4 * instructions;
  // Each of NEON's masked accesses is a tree of branches.
  int64_t kGroup = multiplier.getKGroup(), quad = multiplier.getQuadElements();
  instructions += 10 * 2 * tallestTile * (2 * getNarrowest() + kGroup - 1);
  if (source == RhsSource::Rows)
    instructions += 2 * quad * copies * (quad + kGroup);
  return 4 * instructions;
}

std::unique_ptr<MicroKernel>
aarch64::createTileKernel(const Multiplier &multiplier,
                          const KernelQuery &query, RhsSource source) {
  return std::make_unique<TileKernel>(multiplier, query, source);
}
