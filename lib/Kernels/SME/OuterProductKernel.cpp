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
  int64_t scratchWords = 0;
  Pointer scratch = {};
  /// Set if it is packed that way, in place of strips.
  std::optional<SharedLines> lines = std::nullopt;
  std::optional<PixelTable> pixels = std::nullopt;
};

class OuterProductKernel final : public SMEKernel {
public:
  explicit OuterProductKernel(const KernelQuery &query);

  StringRef getName() const override { return "sme-outer-products"; }
  Value isPreferred(KernelBuilder &b, const Product &whole) const override {
    return repaysModeSwitch(b, whole);
  }
  Packings getPackings(const Product &) const override {
    return {lhs.packing, rhs.packing};
  }
  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t scratchBytes) override;

  void enter(KernelBuilder &b, function_ref<void()> body) override {
    unit.enter(b, [&] {
      for (Source *source : {&lhs, &rhs})
        if (source->isPacked)
          source->scratch = b.allocate(unit.operandType.getElementType(),
                                       source->scratchWords * unit.group);
      if (!image.mAxes.isLinear() && lhs.isPacked && !lhs.lines &&
          lhs.packing.form == Packing::InPlace)
        lhs.pixels.emplace(b, unit, image, allRows);
      body();
    });
  }
  void prepareRhs(KernelBuilder &b, const Product &block) override {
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
}

Blocking OuterProductKernel::getBlocking(KernelBuilder &b, const Product &whole,
                                         int64_t scratchBytes) {
  constexpr int64_t usualSteps = 512;
  // The scratch holds one unit of rows, and up to two of columns.
  int64_t room = scratchBytes / unit.wordBytes;
  int64_t packedColumns = rhs.isPacked ? 2 * panelUnit : 0;
  if (whole.n.getConstantOr(panelUnit + 1) <= panelUnit && rhs.isPacked)
    packedColumns = rhs.layout == Layout::Rows
                        ? padLanes(unit, whole.n.getConstant())
                        : panelUnit;
  int64_t steps = room / (panelUnit + packedColumns);
  steps = std::max<int64_t>(llvm::alignDown(steps, 16), 4);
  Index needed = b.mul(getPaddedSteps(b, unit, whole.k), whole.outerK);
  if (!needed.isConstant())
    steps = std::min(steps, usualSteps);
  Index used = b.max(b.min(needed, steps), 1);

  // A shallow product fits more lanes in the same room.
  auto fitLanes = [&](Source &source, Index lanes, int64_t words) {
    source.scratchWords = words;
    if (lanes.isConstant())
      source.scratchWords = std::min<int64_t>(
          words, llvm::alignTo(lanes.getConstant(), panelUnit) *
                     used.getConstantOr(steps));
    return b.roundDown(b.div(words, used), panelUnit);
  };
  Index rows = panelUnit;
  int64_t mUnit = unit.getExpectedWords();
  if (lhs.isPacked)
    rows = fitLanes(lhs, whole.m, panelUnit * steps);

  // The driver cuts the depth of what it copies, which lines cannot take.
  lhs.lines.reset();
  if (lhs.isPacked && lhs.packing.form == Packing::InPlace &&
      rhs.packing.form != Packing::KContiguous && !whole.rhs->isConverted &&
      needed.getConstantOr(steps + 1) <= steps)
    lhs.lines = SharedLines::plan(unit, whole, panelUnit * steps);
  if (lhs.lines) {
    lhs.scratchWords = lhs.lines->getScratchWords();
    rows = lhs.lines->getBlockRows();
    mUnit = lhs.lines->getLineLength();
  }

  // A block of the right operand stays in its scratch, or else in the cache,
  // while all rows pass it.
  int64_t cached =
      getUnit().getTarget().getTuning().l2Bytes / 2 / unit.wordBytes;
  Index columns = 0;
  if (rhs.isPacked && packedColumns <= panelUnit)
    rhs.scratchWords = packedColumns * used.getConstantOr(steps);
  else
    columns = fitLanes(rhs, whole.n,
                       std::max(rhs.isPacked ? room - lhs.scratchWords : cached,
                                panelUnit * steps));
  return {rows, columns, steps * unit.group, mUnit, panelUnit, 4 * unit.group};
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
