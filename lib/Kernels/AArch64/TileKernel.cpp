// Covers a cache block with register tiles: for each few rows, all columns.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"
#include "Tile.h"

#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::aarch64;

/// The Pairs form loads both operands at every step. Only with 24 sums do the
/// loads fit in the slots that the multiply-adds leave.
constexpr int64_t tallestPairsTile = 12;
/// Enough for four pipes, and for a tile's loads to hide behind its products.
constexpr int64_t sumRegisters = 16;
/// Up to this many vectors of columns do not repay packing pairs of rows.
constexpr int64_t vectorsWorthPairing = 4;

namespace {
class TileKernel final : public RowKernel {
public:
  TileKernel(const Multiplier &multiplier, const KernelQuery &query,
             RhsSource source)
      : RowKernel(multiplier), source(source),
        packsRows(decideRowPacking(query.product)),
        tallestTile(query.tile.m ? query.tile.m : chooseHeight()) {}

  Tile getTile() const override {
    return {tallestTile, getTileVectors(tallestTile)};
  }
  int64_t getCodeBytes(const Product &) const override { return 6144; }

  Packings getPackings(const Product &whole) const override {
    if (source == RhsSource::Prepacked)
      return {};
    Packings packings;
    if (!hasContiguousRows(whole.lhs))
      packings.lhs = packAlongK(whole.lhs);
    if (source == RhsSource::Constant)
      packings.rhs = {Packing::Packed,
                      {getConstantPanelWidth(whole), multiplier.getGroup()}};
    return packings;
  }

  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking{{tallestTile, widestPanel, multiplier.getQuadDepth()}};
    blocking.cutsOutput = blocking.cutsK = source != RhsSource::Prepacked;
    return blocking;
  }

  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return (getLhsElements(largest) + getRhsElements(largest)) *
           multiplier.getElementBytes();
  }

  double estimateCycles(const Workload &block) const override {
    CostModel model = getCostModel();
    int64_t side = multiplier.takesPairs() ? 2 : 1;
    double vectors = countSteps(block.n, multiplier.getExpectedLanes());
    double steps =
        double(block.outerK) * countSteps(block.k, multiplier.getGroup());
    double bands = countSteps(block.m, tallestTile);
    bool interleaves = source == RhsSource::Rows && multiplier.getGroup() > 1;
    Work step{
        {getMultiplyTask(), double(llvm::alignTo(block.m, side))},
        {Task::VectorLoad, bands * double(side)},
        {Task::VectorShuffle, interleaves ? 2 * bands * double(side) : 0}};
    return model.getCycles(step * (vectors * steps)) +
           model.getCycles((block.init + block.epilogue) *
                           (double(block.m) * vectors)) +
           10 * bands;
  }

  double estimateRhsPacking(const Workload &block) const override {
    if (source != RhsSource::Packed)
      return 0;
    const Operand &rhs = *block.whole.rhs;
    int64_t elements = block.n * block.outerK * block.k;
    if (!rhs.nStride.is(1) && !rhs.kStride.is(1))
      return getCostModel().getCycles(
          {{Task::ScalarLoad, elements}, {Task::ScalarStore, elements}});
    bool shuffles = !rhs.nStride.is(1) || multiplier.getGroup() > 1;
    Work quad{{Task::VectorLoad, 1},
              {Task::VectorStore, 1},
              {Task::VectorShuffle, shuffles ? 2 : 0}};
    return 10 + getCostModel().getCycles(
                    quad * countSteps(elements, multiplier.getQuadDepth()));
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    if (packsRows)
      lhsScratch =
          b.allocate(multiplier.getElementType(), getLhsElements(largest));
    if (source == RhsSource::Packed)
      rhsScratch =
          b.allocate(multiplier.getElementType(), getRhsElements(largest));
    body();
  }

  void packRhs(KernelBuilder &b, const Product &block) override {
    if (source != RhsSource::Packed) {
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
        b, multiplier, block.m, tallestTile, getLowerHeights(),
        [&](const RowBlock &band) {
          int64_t height = band.height;
          TileRows rows{band, SmallVector<Pointer>(height), lhsScratch};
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
        llvm::alignToPowerOf2(tallestTile, multiplier.getQuadGroups());
    return packsRows ? rows * (largest.k + multiplier.getQuadDepth()) +
                           packingSlack / multiplier.getElementBytes()
                     : 0;
  }
  int64_t getRhsElements(const BlockSizes &largest) const {
    if (source != RhsSource::Packed)
      return 0;
    return llvm::alignToPowerOf2(largest.n, widestPanel) * largest.k +
           packingSlack / multiplier.getElementBytes();
  }

  /// Whether `lhs` is transposed in memory, and best interleaved from there.
  bool hasContiguousRows(const Operand &lhs) const {
    return !lhs.isConstant && !lhs.kStride.is(1) && lhs.mAxes.isLinear() &&
           lhs.mAxes.getStride().is(1);
  }

  bool decideRowPacking(const Product &whole) const {
    if (source == RhsSource::Prepacked)
      return false;
    if (hasContiguousRows(whole.lhs))
      return true;
    // Where few tiles share the rows, they pair them in registers.
    return multiplier.takesPairs() &&
           whole.n.getConstantOr(INT64_MAX) >
               vectorsWorthPairing * multiplier.getExpectedLanes();
  }

  int64_t chooseHeight() const {
    bool interleaves = source == RhsSource::Rows && multiplier.getGroup() > 1;
    if (multiplier.takesPairs())
      return packsRows && !interleaves ? tallestPairsTile : tallestIndexedTile;
    return interleaves ? 4 : tallestIndexedTile;
  }

  /// The tiles for what is left of a number of rows that is not known.
  SmallVector<int64_t> getLowerHeights() const {
    SmallVector<int64_t> heights;
    // Each block of rows would interleave a right operand in place again.
    bool interleaves = source == RhsSource::Rows;
    if (multiplier.takesPairs())
      heights = {interleaves ? 6 : 8, 4, 2};
    else
      heights = {interleaves ? 3 : 4, 2, 1};
    llvm::erase_if(heights,
                   [&](int64_t height) { return height >= tallestTile; });
    return heights;
  }

  void multiplyPrepacked(KernelBuilder &b, Product block) {
    block.k = b.mul(block.outerK, block.k);
    block.outerK = 1;
    panels = {block.rhs->base,       block.n, 0,
              multiplier.getGroup(), Axes(),  block.n};
    TileRows rows{{0, block.m.getConstant()},
                  SmallVector<Pointer>(block.m.getConstant(), block.lhs.base),
                  {}};
    if (!block.m.is(1))
      rows.interleaved = block.lhs.base;
    multiplyRows(b, block, rows);
  }

  /// The vectors of the widest tile of `height` rows.
  int64_t getTileVectors(int64_t height) const {
    if (multiplier.takesPairs())
      height += height % 2;
    // A few sums too many are better than half too few.
    auto vectors = static_cast<int64_t>(
        llvm::bit_floor<uint64_t>((sumRegisters + sumRegisters / 4) / height));
    return std::max<int64_t>(vectors, 2);
  }

  /// As wide as the widest tile, unless the last panel would be mostly padding.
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
    int64_t narrowest = getVectorUnit(multiplier, panels);
    int64_t most = block.n.getConstantOr(INT64_MAX);
    if (!panels.width.is(0))
      most = std::min(most, panels.width.getConstantOr(INT64_MAX));
    most /= multiplier.getLeastLanes();
    if (source == RhsSource::Packed)
      most = std::min(most, panelVectors);

    Index done = 0;
    auto coverWhole = [&](int64_t vectors) {
      Index step = b.mul(lanes, vectors);
      Index end = alignDown(b, block.n, step);
      Panels rhs = panels;
      if (multiplier.takesPairs() && !panels.width.is(0)) {
        // These tiles have no slot to spare for addresses, so they run only
        // where the panel is as many vectors wide as it was meant to be.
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
    };
    auto widest = static_cast<int64_t>(llvm::bit_floor<uint64_t>(std::min(
        getTileVectors(static_cast<int64_t>(rows.addresses.size())), most)));
    if (narrowest > 1)
      widest =
          std::min(widest, multiplier.takesPairs() ? narrowest : panelVectors);
    // Masks cost a predicated unit nothing, so one tile may serve for both.
    if (widest > narrowest || (widest == narrowest && widest > 1 &&
                               !getUnit().getTraits().predicated))
      coverWhole(widest);
    if (widest > panelVectors)
      coverWhole(panelVectors);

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
  /// Whether each tile's rows are interleaved in scratch memory first.
  bool packsRows;
  int64_t tallestTile;
  /// Set as the kernel is emitted.
  std::optional<Pointer> lhsScratch;
  Pointer rhsScratch;
  Panels panels;
};
} // namespace

std::unique_ptr<MicroKernel>
aarch64::createTileKernel(const Multiplier &multiplier,
                          const KernelQuery &query, RhsSource source) {
  return std::make_unique<TileKernel>(multiplier, query, source);
}
