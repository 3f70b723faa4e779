// The SME micro-kernel for matrices: outer products into four tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Packing.h"
#include "SMEKernel.h"
#include "TileBlocks.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// How the kernel comes by one factor.
struct Source {
  Presentation presentation;
  /// What the inner loop reads.
  Layout layout;
  /// Whether the kernel packs each block of it, into `scratch`.
  bool isPacked = false;
  int64_t scratchWords = 0;
  Pointer scratch = {};
};

class OuterProductKernel final : public SMEKernel {
public:
  explicit OuterProductKernel(const KernelQuery &query);

  StringRef getName() const override { return "sme-outer-products"; }
  Value isPreferred(KernelBuilder &b, const Product &whole) const override {
    return repaysModeSwitch(b, whole);
  }
  Presentations getPresentations(const Product &) const override {
    return {lhs.presentation, rhs.presentation};
  }
  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t scratchBytes) override;

  void enter(KernelBuilder &b, function_ref<void()> body) override {
    unit.enter(b, [&] {
      for (Source *source : {&lhs, &rhs})
        if (source->isPacked)
          source->scratch = b.allocate(unit.factorType.getElementType(),
                                       source->scratchWords * unit.group);
      body();
    });
  }
  void prepareRhs(KernelBuilder &b, const Product &block) override {
    preparedRhs = prepare(
        b, rhs, {*block.rhs, false, block.columns, block.runs, block.depth});
  }
  void multiply(KernelBuilder &b, const Product &block) override;

private:
  /// Panels grow by one strip of the greatest vector length.
  static constexpr int64_t panelUnit = MatrixUnit::maxWords;

  Source chooseSource(const Factor &factor, bool contiguousLanes,
                      bool isReused) const;
  Factor prepare(KernelBuilder &b, const Source &source,
                 const Panel &panel) const;
  Shape chooseShape(int64_t rows, int64_t columns) const;
  Source lhs, rhs;
  Factor preparedRhs;
  /// The whole product's.
  Index allRows, allColumns;
  /// The rows of a usual block.
  int64_t expectedRows = 0;
};
} // namespace

Source OuterProductKernel::chooseSource(const Factor &factor,
                                        bool contiguousLanes,
                                        bool isReused) const {
  if (contiguousLanes && unit.group == 1)
    return {{}, Layout::Rows};
  if (contiguousLanes && !isReused)
    return {{}, Layout::SplitRows};
  if (contiguousLanes)
    return {{}, Layout::Rows, /*isPacked=*/true};
  Presentation presentation;
  if (!factor.depthStride.is(1))
    presentation.form = Presentation::DepthContiguous;
  return {presentation, Layout::Strips, /*isPacked=*/true};
}

OuterProductKernel::OuterProductKernel(const KernelQuery &query)
    : SMEKernel(query), allRows(query.product.rows),
      allColumns(query.product.columns) {
  const Product &whole = query.product;
  int64_t words = unit.getExpectedWords();
  const Axes &rows = whole.lhs.rows;
  lhs = chooseSource(whole.lhs, rows.isLinear() && rows.getStride().is(1),
                     /*isReused=*/true);
  rhs = chooseSource(*whole.rhs, whole.rhs->columnStride.is(1),
                     estimate(whole.rows) > words);
  if (whole.rhs->isConstant)
    rhs = {packColumns(whole), Layout::Rows};
  else if (whole.lhs.isConstant)
    lhs = {{Presentation::Packed,
            {std::min(panelUnit, whole.rows.getConstant()), unit.group}},
           Layout::Rows};
}

Blocking OuterProductKernel::getBlocking(KernelBuilder &b, const Product &whole,
                                         int64_t scratchBytes) {
  constexpr int64_t usualSteps = 512, mostRows = 256;
  // The left panel gets all of the scratch, or a third if both are packed.
  int64_t room = scratchBytes / unit.wordBytes;
  int64_t steps = room / (rhs.isPacked ? 3 : 1) / panelUnit;
  steps = std::max<int64_t>(llvm::alignDown(steps, 16), 4);
  Index needed = b.mul(getPaddedSteps(b, unit, whole.depth), whole.runs);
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
  if (lhs.isPacked)
    rows = b.min(fitLanes(lhs, whole.rows, panelUnit * steps), mostRows);
  expectedRows = std::min(estimate(whole.rows), rows.getConstantOr(panelUnit));

  // A block of the right factor stays in its scratch, or else in the cache,
  // while all rows pass it.
  int64_t cached =
      getUnit().getTarget().getTuning().l2Bytes / 2 / unit.wordBytes;
  Index columns =
      fitLanes(rhs, whole.columns,
               std::max(rhs.isPacked ? room - lhs.scratchWords : cached,
                        panelUnit * steps));
  return {rows,      columns,       steps * unit.group, unit.getExpectedWords(),
          panelUnit, 4 * unit.group};
}

Factor OuterProductKernel::prepare(KernelBuilder &b, const Source &source,
                                   const Panel &panel) const {
  if (!source.isPacked)
    return panel.factor;
  return source.layout == Layout::Strips
             ? packStrips(b, unit, panel, source.scratch)
             : packRows(b, unit, panel, source.scratch);
}

/// The shape that takes the fewest instructions at the expected vector length.
Shape OuterProductKernel::chooseShape(int64_t rows, int64_t columns) const {
  constexpr Shape shapes[] = {{1, 4}, {2, 2}, {4, 1}, {1, 3},
                              {3, 1}, {1, 2}, {2, 1}, {1, 1}};
  int64_t words = unit.getExpectedWords();
  auto countLoads = [](const Source &source, unsigned vectors) {
    return source.layout == Layout::Strips ? vectors : 4;
  };
  // For four steps. Loads weigh double, since they also cost bandwidth.
  auto getCost = [&](Shape shape) {
    int64_t loads =
        countLoads(lhs, shape.rows) + countLoads(rhs, shape.columns);
    return llvm::divideCeil(rows, words * shape.rows) *
           llvm::divideCeil(columns, words * shape.columns) *
           (4 * shape.rows * shape.columns + 2 * loads);
  };
  return *llvm::min_element(
      shapes, [&](Shape x, Shape y) { return getCost(x) < getCost(y); });
}

void OuterProductKernel::multiply(KernelBuilder &b, const Product &original) {
  Product block = original;
  block.lhs = prepare(
      b, lhs, {original.lhs, true, block.rows, block.runs, block.depth});
  block.rhs = preparedRhs;
  auto cover = [&](Shape shape, Index begin, Index end) {
    // Edges of unknown size get less code, and known long runs more.
    unsigned unroll = allColumns.isConstant() || shape.columns == 4 ? 16 : 4;
    if (shape.columns == 4 && block.depth.getConstantOr(0) >= 128 * unit.group)
      unroll = 32;
    bool rowsInFours = allRows.getConstantOr(1) % 4 == 0;
    emitTileBlocks(b, unit, block,
                   {shape, lhs.layout, rhs.layout, unroll, rowsInFours}, begin,
                   end);
  };

  // Most columns go four vectors at a time. The last few would leave tiles idle
  // that way, so they take more rows at once.
  constexpr Shape wide = {1, 4};
  Index blockWidth = b.mul(unit.words, wide.columns);
  Index wideEnd = b.roundDown(block.columns, blockWidth);
  int64_t words = unit.getExpectedWords();
  int64_t rows = expectedRows;
  if (allColumns.isConstant()) {
    int64_t columns = allColumns.getConstant();
    int64_t rest = columns % (wide.columns * words);
    Shape main = columns == rest ? chooseShape(rows, rest)
                                 : chooseShape(rows, columns - rest);
    Shape last = rest == 0 ? main : chooseShape(rows, rest);
    if (last.rows == main.rows && last.columns == main.columns)
      return cover(main, 0, block.columns);
    cover(main, 0, wideEnd);
    return cover(last, wideEnd, block.columns);
  }

  Index rest = b.sub(block.columns, wideEnd), twoVectors = b.mul(unit.words, 2);
  wideEnd = b.select(b.less(twoVectors, rest), block.columns, wideEnd);
  cover(wide, 0, wideEnd);
  if (rows <= words)
    return cover({1, 2}, wideEnd, block.columns);
  Value isTall =
      b.both(b.lessOrEqual(rest, unit.words), b.less(twoVectors, block.rows));
  b.ifThen(
      isTall, [&] { cover({4, 1}, wideEnd, block.columns); },
      [&] { cover({2, 2}, wideEnd, block.columns); });
}

std::unique_ptr<MicroKernel>
sme::createOuterProductKernel(const KernelQuery &query) {
  return std::make_unique<OuterProductKernel>(query);
}
