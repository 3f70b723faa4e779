// The SME micro-kernel for matrices: outer products into four tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEKernel.h"
#include "SharedLines.h"
#include "TileBlocks.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// How the kernel comes by one operand.
struct Source {
  Packing packing;
  /// What the inner loop reads.
  Layout layout;
  /// Whether the kernel packs each block of it, into `scratch`.
  bool isPacked = false;
  Pointer scratch = {};
  /// Set if it is packed that way, in place of strips.
  std::optional<SharedLines> lines = std::nullopt;
  std::optional<PixelTable> pixels = std::nullopt;
};

class OuterProductKernel final : public SMEKernel {
public:
  explicit OuterProductKernel(const KernelQuery &query);

  int64_t getCodeBytes(const Product &) const override { return 9216; }
  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return (getScratchWords(lhs, largest.m, largest.k) +
            getScratchWords(rhs, largest.n, largest.k)) *
           unit.wordBytes;
  }
  double estimateCycles(const Workload &block) const override;
  double estimateRhsPacking(const Workload &block) const override {
    return estimatePacking(rhs, block.n, block);
  }
  Packings getPackings(const Product &) const override {
    return {lhs.packing, rhs.packing};
  }
  Blocking getBlocking(const Product &whole) const override;

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    unit.enter(b, [&] {
      for (auto [source, lanes] :
           {std::pair(&lhs, largest.m), std::pair(&rhs, largest.n)})
        if (source->isPacked)
          source->scratch = b.allocate(
              unit.operandType.getElementType(),
              getScratchWords(*source, lanes, largest.k) * unit.group);
      if (!image.mAxes.isLinear() && lhs.isPacked && !lhs.lines &&
          lhs.packing.form == Packing::InPlace)
        lhs.pixels.emplace(b, unit, image, allRows);
      body();
    });
  }
  void packRhs(KernelBuilder &b, const Product &block) override {
    if (!rhs.isPacked)
      return;
    unit.forEachLength(b, [&] {
      auto packBlock = [&] {
        pack(b, rhs, getPanel(block, false));
        if (rhs.layout == Layout::Strips && unit.hasSignedPadding(block.k) &&
            block.acc.init.mayBeNegativeZero())
          negatePadding(b, unit, getPanel(block, false), rhs.scratch);
      };
      if (maySkipPacking())
        return b.ifThen(b.less(unit.words, allRows), packBlock);
      packBlock();
    });
  }
  void multiply(KernelBuilder &b, const Product &block) override;

private:
  Source chooseSource(const Operand &operand, bool contiguousLanes,
                      bool isReused) const;
  /// If the rows turn out to fit one tile, the inner loop can as well
  /// interleave the right operand.
  bool maySkipPacking() const {
    return unit.isTuned() && !allRows.isConstant() && rhs.isPacked &&
           rhs.layout == Layout::Rows;
  }
  int64_t getScratchWords(const Source &source, int64_t lanes, int64_t k) const;
  double estimatePacking(const Source &source, int64_t lanes,
                         const Workload &block) const;
  Panel getPanel(const Product &block, bool isLeft) const;
  void pack(KernelBuilder &b, const Source &source, Panel panel) const;
  /// What the inner loop reads once `panel` is packed, and how.
  std::pair<Operand, Layout> describe(KernelBuilder &b, const Source &source,
                                      const Panel &panel) const;

  Source lhs, rhs;
  /// The whole product's.
  Operand image;
  Index allRows, allColumns;
};
} // namespace

/// Panels grow by one strip of the greatest vector length.
constexpr int64_t panelUnit = MatrixUnit::maxWords;

Source OuterProductKernel::chooseSource(const Operand &operand,
                                        bool contiguousLanes,
                                        bool isReused) const {
  if (contiguousLanes && unit.group == 1)
    return {{}, Layout::Rows};
  if (contiguousLanes && !isReused)
    return {{}, Layout::SplitRows};
  if (contiguousLanes)
    return {{}, Layout::Rows, /*isPacked=*/true};
  Packing packing;
  if (!operand.kStride.is(1))
    packing.form = Packing::KContiguous;
  return {packing, Layout::Strips, /*isPacked=*/true};
}

OuterProductKernel::OuterProductKernel(const KernelQuery &query)
    : SMEKernel(query), image(query.product.lhs), allRows(query.product.m),
      allColumns(query.product.n) {
  const Product &whole = query.product;
  int64_t words = unit.getExpectedWords();
  const Axes &rows = whole.lhs.mAxes;
  lhs = chooseSource(whole.lhs, rows.isLinear() && rows.getStride().is(1),
                     /*isReused=*/true);
  // With few columns, one register block takes several strips of rows.
  int64_t vectors = llvm::divideCeilSigned(estimate(whole.n), words);
  int64_t strips =
      MatrixUnit::tiles / std::clamp<int64_t>(vectors, 1, MatrixUnit::tiles);
  rhs = chooseSource(*whole.rhs, whole.rhs->nStride.is(1),
                     estimate(whole.m) > strips * words);
  if (whole.rhs->isConstant)
    rhs = {packColumns(whole), Layout::Rows};
  else if (whole.lhs.isConstant)
    lhs = {{Packing::Packed,
            {std::min(panelUnit, whole.m.getConstant()), unit.group}},
           Layout::Rows};

  // The driver cuts K in what it copies, and lines need all of it. They leave
  // room for a panel of the right operand.
  int64_t steps =
      whole.outerK.getConstantOr(0) *
      llvm::divideCeilSigned(whole.k.getConstantOr(0), 4 * unit.group) * 4;
  int64_t room = query.scratchBytes / unit.wordBytes -
                 (rhs.isPacked ? panelUnit * steps : 0);
  if (lhs.isPacked && lhs.packing.form == Packing::InPlace &&
      !rhs.packing.isCopy() && !whole.rhs->isConverted &&
      room >= panelUnit * steps)
    lhs.lines = SharedLines::plan(unit, whole, room);
}

Blocking OuterProductKernel::getBlocking(const Product &whole) const {
  Blocking blocking{{panelUnit, panelUnit, 4 * unit.group}};
  blocking.packsLhs = lhs.isPacked;
  if (lhs.lines) {
    blocking.unit.m = blocking.most.m = lhs.lines->getBlockRows();
    blocking.cutsK = false;
  }
  return blocking;
}

int64_t OuterProductKernel::getScratchWords(const Source &source, int64_t lanes,
                                            int64_t k) const {
  if (source.lines)
    return source.lines->getScratchWords();
  if (!source.isPacked)
    return 0;
  bool isNarrow = source.layout == Layout::Rows && lanes < panelUnit;
  return (isNarrow ? padLanes(unit, lanes)
                   : llvm::alignToPowerOf2(lanes, panelUnit)) *
         (k / unit.group);
}

double OuterProductKernel::estimatePacking(const Source &source, int64_t lanes,
                                           const Workload &block) const {
  if (!source.isPacked)
    return 0;
  double vectors = countSteps(lanes, unit.getExpectedWords()) *
                   double(source.lines ? 1 : block.outerK) *
                   countSteps(block.k, unit.group);
  Work each{
      {Task::VectorLoad, 1},
      {Task::VectorStore, 1},
      {source.layout == Layout::Strips ? Task::ZAMove : Task::VectorShuffle,
       1}};
  return getCostModel().getCycles(each * vectors) +
         getCostModel().getCpu().unitDistance;
}

double OuterProductKernel::estimateCycles(const Workload &block) const {
  CostModel model = getCostModel();
  int64_t words = unit.getExpectedWords();
  double vectors = countSteps(block.n, words),
         tiles = countSteps(block.m, words) * vectors;
  double steps = double(block.outerK) * countSteps(block.k, unit.group);
  Task product =
      unit.group > 1 ? Task::WideningOuterProduct : Task::OuterProduct;
  Work move{{Task::ZAMove, 0.25}};
  double rows = double(block.m) * vectors;
  return estimatePacking(lhs, block.m, block) +
         std::max(model.getCycles({{product, tiles * steps}}),
                  steps * model.getLatency(product)) +
         model.getCycles((block.init + move) * rows) +
         model.getCycles((block.epilogue + move) * rows);
}

Panel OuterProductKernel::getPanel(const Product &block, bool isLeft) const {
  return {isLeft ? block.lhs : *block.rhs,
          isLeft,
          isLeft ? block.m : block.n,
          block.outerK,
          block.k,
          getLastLanes(unit, isLeft ? allRows : allColumns)};
}

void OuterProductKernel::pack(KernelBuilder &b, const Source &source,
                              Panel panel) const {
  panel.lanes = hide(b, panel.lanes);
  panel.depth = hide(b, panel.depth);
  if (source.lines)
    source.lines->pack(b, unit, panel, source.scratch);
  else if (source.isPacked && source.layout == Layout::Strips)
    packStrips(b, unit, panel, source.scratch,
               source.pixels ? &*source.pixels : nullptr);
  else if (source.isPacked)
    packRows(b, unit, panel, source.scratch);
}

std::pair<Operand, Layout>
OuterProductKernel::describe(KernelBuilder &b, const Source &source,
                             const Panel &panel) const {
  if (source.lines)
    return {source.lines->describe(unit, panel, source.scratch),
            source.lines->getLayout(unit)};
  if (source.layout == Layout::Strips)
    return {describeStrips(b, unit, panel, source.scratch), Layout::Strips};
  Operand operand = source.isPacked
                        ? describeRows(b, unit, panel, source.scratch)
                        : panel.operand;
  // Rows of exactly one vector are a strip, if all of it may be read.
  bool isPadded = source.isPacked || operand.packed;
  int64_t words = unit.words.getConstantOr(-1);
  int64_t lanes = panel.lanes.getConstantOr(words + 1);
  bool isStrip = source.layout == Layout::Rows && operand.kStride.is(words) &&
                 (isPadded ? lanes <= words : lanes == words);
  return {operand, isStrip ? Layout::Strips : source.layout};
}

void OuterProductKernel::multiply(KernelBuilder &b, const Product &block) {
  unit.forEachLength(b, [&] {
    pack(b, lhs, getPanel(block, true));
    // Blocks of lines end anywhere in a vector.
    ReadyBlock ready{block, {}, {}, lhs.lines ? block.m : allRows, allColumns};
    std::tie(ready.product.lhs, ready.lhs) =
        describe(b, lhs, getPanel(block, true));
    auto coverPacked = [&] {
      std::tie(*ready.product.rhs, ready.rhs) =
          describe(b, rhs, getPanel(block, false));
      coverWithTiles(b, unit, ready);
    };
    if (!maySkipPacking())
      return coverPacked();
    ReadyBlock few = ready;
    few.rhs = Layout::SplitRows;
    few.hasFewRows = true;
    ready.hasFewRows = false;
    b.ifThen(b.less(unit.words, allRows), coverPacked,
             [&] { coverWithTiles(b, unit, few); });
  });
}

std::unique_ptr<MicroKernel>
sme::createOuterProductKernel(const KernelQuery &query) {
  return std::make_unique<OuterProductKernel>(query);
}
