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
/// The depth of a block that is packed at run time: a tile's rows and its panel
/// then share an L1 cache.
constexpr int64_t packedDepthBytes = 2048;
/// Fewer rows do not repay packing what could be read in place.
constexpr int64_t rowsWorthPacking = 32;
/// Up to this many vectors of columns do not repay packing pairs of rows.
constexpr int64_t vectorsWorthPairing = 4;

namespace {
class TileKernel final : public RowKernel {
public:
  TileKernel(const Multiplier &multiplier, const Product &whole,
             RhsSource source, const KernelOptions &options)
      : RowKernel(multiplier, options, getKind(multiplier, source)),
        source(source), packsRows(decideRowPacking(whole)),
        tallestTile(chooseHeight()) {}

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

  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t scratchBytes) override {
    if (source == RhsSource::Prepacked)
      return {};
    int64_t quad = multiplier.getQuadDepth();
    Blocking blocking{
        0, getCachedColumns(b, whole), 0, tallestTile, widestPanel, quad};
    packs = decidePacking(b, whole);
    auto packedRows = static_cast<int64_t>(
        packsRows ? llvm::alignTo(tallestTile, multiplier.getQuadGroups()) : 0);
    int64_t packedColumns = packs ? widestPanel : 0;
    if (packedRows + packedColumns == 0)
      return blocking;

    int64_t bytes = multiplier.getElementBytes();
    int64_t room = (scratchBytes - 2 * packingSlack) / bytes;
    blocking.depth = std::min(room / (packedRows + packedColumns),
                              (packs ? 1 : 4) * packedDepthBytes / bytes);
    blocking.depth = std::max(blocking.depth / quad, int64_t(1)) * quad;
    Index depth = b.mul(whole.outerK, b.roundUp(whole.k, quad));
    depth = b.max(b.min(depth, blocking.depth), 1);
    int64_t deepest = depth.getConstantOr(blocking.depth);
    lhsElements = packedRows * (deepest + quad);
    if (hasContiguousRows(whole.lhs))
      lhsElements += packingSlack / bytes;
    if (!packs)
      return blocking;

    room = std::max(room - lhsElements, widestPanel * deepest);
    if (whole.n.isConstant())
      room = std::min<int64_t>(
          room, llvm::alignTo(whole.n.getConstant(), widestPanel) * deepest);
    rhsElements = room + packingSlack / bytes;
    blocking.columns = alignDown(b, b.div(room, depth), widestPanel);
    return blocking;
  }

  void prepareRhs(KernelBuilder &b, const Product &block) override {
    if (!packs) {
      panels = Panels::describe(b, *block.rhs);
      return;
    }
    panels =
        Panels::describe(b, multiplier, block,
                         b.allocate(multiplier.getElementType(), rhsElements));
    b.ifThen(packs, [&] { packRhs(b, multiplier, block, panels); });
    if (!matchPattern(packs, m_One()))
      panels =
          Panels::select(b, packs, panels, Panels::describe(b, *block.rhs));
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    if (source == RhsSource::Prepacked)
      return multiplyPrepacked(b, block);
    std::optional<Pointer> packed;
    if (packsRows)
      packed = b.allocate(multiplier.getElementType(), lhsElements);
    forEachRowBlock(
        b, multiplier, block.m, tallestTile, getLowerHeights(),
        [&](const RowBlock &band) {
          int64_t height = band.height;
          TileRows rows{band, SmallVector<Pointer>(height), packed};
          for (int64_t row = 0; row < height; ++row)
            rows.addresses[row] =
                b.opaque(block.lhs.getAddress(b, {rows.getNumber(b, row)}));
          if (packsRows && block.lhs.kStride.is(1))
            packRowsAlongK(b, multiplier, block, rows.addresses, *packed);
          else if (packsRows)
            packRowsAcross(b, multiplier, block, rows.addresses.front(),
                           rows.count.value_or(height), height, *packed);
          multiplyRows(b, block, rows);
        });
  }

private:
  static StringRef getKind(const Multiplier &multiplier, RhsSource source) {
    if (source == RhsSource::Prepacked)
      return "prepacked";
    if (source == RhsSource::Rows)
      return multiplier.takesPairs() ? "unpacked-mmla" : "unpacked";
    return multiplier.takesPairs() ? "mmla" : "tiles";
  }

  /// Whether `lhs` is transposed in memory, and best interleaved from there.
  bool hasContiguousRows(const Operand &lhs) const {
    return !options.compact && !lhs.isConstant && !lhs.kStride.is(1) &&
           lhs.mAxes.isLinear() && lhs.mAxes.getStride().is(1);
  }

  bool decideRowPacking(const Product &whole) const {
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
    if (interleaves && options.rowLimit == 1)
      return 1;
    return interleaves || options.compact ? 4 : tallestIndexedTile;
  }

  /// The tiles for what is left of a number of rows that is not known.
  SmallVector<int64_t> getLowerHeights() const {
    SmallVector<int64_t> heights;
    // Each block of rows would interleave a right operand in place again.
    bool interleaves = source == RhsSource::Rows;
    if (multiplier.takesPairs())
      heights = {interleaves ? 6 : 8, 4, 2};
    else if (options.compact)
      heights = {1};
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

  /// An `i1`, or null for never. Rows in place may be far apart, so they serve
  /// only while few tiles read them or the L1 cache holds them all.
  Value decidePacking(KernelBuilder &b, const Product &whole) const {
    if (source == RhsSource::Packed)
      return b.equal(0, 0);
    if (source != RhsSource::RowsOrPacked || !whole.rhs->outerKAxes.isLinear())
      return {};
    int64_t cached = getUnit().getTarget().getTuning().l1Bytes /
                     multiplier.getElementBytes();
    Index elements = b.mul(whole.n, b.mul(whole.outerK, whole.k));
    Value pays = b.both(b.lessOrEqual(rowsWorthPacking, whole.m),
                        b.less(cached, elements));
    return matchPattern(pays, m_Zero()) ? Value() : pays;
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
    if (packs && matchPattern(packs, m_One()))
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
    if (options.compact)
      widest = 0;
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
               {hide(b, column), narrowest, count, !options.compact});
    });
  }

  RhsSource source;
  /// Whether each tile's rows are interleaved in scratch memory first.
  bool packsRows;
  int64_t tallestTile;
  /// What getBlocking and prepareRhs decide.
  Value packs;
  int64_t lhsElements = 0, rhsElements = 0;
  Panels panels;
};
} // namespace

std::unique_ptr<MicroKernel>
aarch64::createTileKernel(const Multiplier &multiplier, const Product &whole,
                          RhsSource source, const KernelOptions &options) {
  return std::make_unique<TileKernel>(multiplier, whole, source, options);
}
