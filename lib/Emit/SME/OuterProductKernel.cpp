// The SME micro-kernel for matrices: outer products into four tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Packing.h"
#include "SMEKernel.h"
#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// The tiles of a register block. Any shape is right for any part of a product.
struct Shape {
  unsigned rows, columns;

  /// Vectors are loaded and moved in ones, twos and fours.
  unsigned getWidth() const { return llvm::bit_ceil(columns); }
};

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
  /// The rows of a cache block: one strip at the greatest vector length.
  static constexpr int64_t panelRows = MatrixUnit::maxWords;

  Source chooseSource(const Factor &factor, bool contiguousLanes,
                      bool isReused) const;
  Factor prepare(KernelBuilder &b, const Source &source,
                 const Panel &panel) const;
  Shape chooseShape(int64_t rows, int64_t columns) const;
  Stream getStream(KernelBuilder &b, const Source &source, const Factor &factor,
                   Index first, Index total, unsigned vectors) const;
  void cover(KernelBuilder &b, const Product &block, Shape shape, Index begin,
             Index end) const;
  void startTiles(KernelBuilder &b, const Product &block, Shape shape,
                  Index row, Index column, Index columns) const;
  void finishTiles(KernelBuilder &b, const Product &block, Shape shape,
                   Index row, Index column, Index columns) const;
  void forEachStrip(KernelBuilder &b, const Product &block, Shape shape,
                    Index row,
                    function_ref<void(Index, MatrixUnit::Rows)> body) const;

  Source lhs, rhs;
  Factor preparedRhs;
  /// The whole product's.
  Index allRows, allColumns;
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
            {std::min(panelRows, whole.rows.getConstant()), unit.group}},
           Layout::Rows};
}

Blocking OuterProductKernel::getBlocking(KernelBuilder &b, const Product &whole,
                                         int64_t scratchBytes) {
  constexpr int64_t unitColumns = MatrixUnit::maxWords;
  constexpr int64_t usualSteps = 512;
  // The left panel gets all of the scratch, or a third if both are packed.
  int64_t room = scratchBytes / unit.wordBytes;
  int64_t steps = room / (rhs.isPacked ? 3 : 1) / panelRows;
  steps = std::max<int64_t>(llvm::alignDown(steps, 16), 4);
  Index needed = b.mul(getPaddedSteps(b, unit, whole.depth), whole.runs);
  if (!needed.isConstant())
    steps = std::min(steps, usualSteps);
  int64_t depth = steps * unit.group;
  steps = std::clamp<int64_t>(needed.getConstantOr(steps), 1, steps);
  lhs.scratchWords = lhs.isPacked ? panelRows * steps : 0;

  // A block of the right factor stays in its scratch, or else in the cache,
  // while all rows pass it.
  int64_t cached =
      getUnit().getTarget().getTuning().l2Bytes / 2 / unit.wordBytes;
  int64_t rhsRoom = std::max(rhs.isPacked ? room - lhs.scratchWords : cached,
                             unitColumns * steps);
  Index columns =
      b.roundDown(rhs.isPacked ? b.div(rhsRoom, b.max(b.min(needed, steps), 1))
                               : rhsRoom / steps,
                  unitColumns);
  rhs.scratchWords = rhsRoom;
  if (whole.columns.isConstant())
    rhs.scratchWords = std::min<int64_t>(
        rhsRoom,
        llvm::alignTo(whole.columns.getConstant(), unitColumns) * steps);
  return {panelRows,   columns,       depth, unit.getExpectedWords(),
          unitColumns, 4 * unit.group};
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

  // Most columns go four vectors at a time. The last few would leave tiles idle
  // that way, so they take more rows at once.
  constexpr Shape wide = {1, 4};
  Index blockWidth = b.mul(unit.words, wide.columns);
  Index wideEnd = b.roundDown(block.columns, blockWidth);
  int64_t words = unit.getExpectedWords();
  int64_t rows = std::min(estimate(allRows), panelRows);
  if (allColumns.isConstant()) {
    int64_t columns = allColumns.getConstant();
    int64_t rest = columns % (wide.columns * words);
    Shape main = columns == rest ? chooseShape(rows, rest)
                                 : chooseShape(rows, columns - rest);
    Shape last = rest == 0 ? main : chooseShape(rows, rest);
    if (last.rows == main.rows && last.columns == main.columns)
      return cover(b, block, main, 0, block.columns);
    cover(b, block, main, 0, wideEnd);
    return cover(b, block, last, wideEnd, block.columns);
  }

  Index rest = b.sub(block.columns, wideEnd), twoVectors = b.mul(unit.words, 2);
  wideEnd = b.select(b.less(twoVectors, rest), block.columns, wideEnd);
  cover(b, block, wide, 0, wideEnd);
  if (rows <= words)
    return cover(b, block, {1, 2}, wideEnd, block.columns);
  Value isTall =
      b.both(b.lessOrEqual(rest, unit.words), b.less(twoVectors, block.rows));
  b.ifThen(
      isTall, [&] { cover(b, block, {4, 1}, wideEnd, block.columns); },
      [&] { cover(b, block, {2, 2}, wideEnd, block.columns); });
}

Stream OuterProductKernel::getStream(KernelBuilder &b, const Source &source,
                                     const Factor &factor, Index first,
                                     Index total, unsigned vectors) const {
  Stream stream{source.layout, &factor, {}};
  if (source.layout != Layout::Strips) {
    stream.parts.push_back(
        {first, b.sub(total, first), llvm::bit_ceil(vectors)});
    return stream;
  }
  // A tile past the edge repeats the first strip, and is never stored.
  for (unsigned i = 0; i < vectors; ++i) {
    Index lane = b.add(first, b.mul(unit.words, i));
    stream.parts.push_back(
        {i == 0 ? lane : b.select(b.less(lane, total), lane, first)});
  }
  return stream;
}

void OuterProductKernel::cover(KernelBuilder &b, const Product &block,
                               Shape shape, Index begin, Index end) const {
  auto getVector = [&](const Step &step, unsigned side, unsigned number) {
    return (side == 0 ? lhs : rhs).layout == Layout::Strips
               ? step.get(side, number).front()
               : step.get(side, 0)[number];
  };
  auto multiplyStep = [&](const Step &step) {
    for (unsigned i = 0; i < shape.rows; ++i) {
      for (unsigned j = 0; j < shape.columns; ++j) {
        Value left = getVector(step, 0, i), right = getVector(step, 1, j);
        MopaOp::create(b, unit.getTile(b, i * shape.getWidth() + j), left,
                       right, Value(), Value(), block.lhs.isUnsigned,
                       block.rhs->isUnsigned);
      }
    }
  };
  // Edges of unknown size get less code.
  unsigned unroll = allColumns.isConstant() || shape.columns == 4 ? 16 : 4;

  Index width = b.mul(unit.words, shape.columns);
  b.loop(begin, end, width, [&](Index column) {
    Index columns = b.sub(end, column);
    if (shape.columns != shape.getWidth())
      columns = b.min(columns, width);
    b.loop(0, block.rows, b.mul(unit.words, shape.rows), [&](Index row) {
      startTiles(b, block, shape, row, column, columns);
      Stream streams[] = {
          getStream(b, lhs, block.lhs, row, block.rows, shape.rows),
          getStream(b, rhs, *block.rhs, column, block.columns, shape.columns)};
      b.loop(0, block.runs, 1, [&](Index run) {
        forEachStep(b, unit, streams, run, block.depth, unroll, multiplyStep);
      });
      finishTiles(b, block, shape, row, column, columns);
    });
  });
}

/// Calls `body` with the first row, and the rows, of each row of tiles.
void OuterProductKernel::forEachStrip(
    KernelBuilder &b, const Product &block, Shape shape, Index row,
    function_ref<void(Index, MatrixUnit::Rows)> body) const {
  bool inFours = allRows.getConstantOr(1) % 4 == 0;
  auto visit = [&](Index strip) {
    Index first = b.add(row, b.mul(strip, unit.words));
    body(first, {b.min(b.sub(block.rows, first), unit.words), inFours,
                 b.mul(strip, shape.getWidth())});
  };
  if (shape.rows == 1)
    return visit(0);
  Index strips = b.ceilDiv(b.sub(block.rows, row), unit.words);
  b.loop(0, b.min(strips, shape.rows), 1, visit);
}

void OuterProductKernel::startTiles(KernelBuilder &b, const Product &block,
                                    Shape shape, Index row, Index column,
                                    Index columns) const {
  GroupMask mask = unit.getMask(b, unit.sumType, shape.getWidth(), columns);
  block.ends.withStart(b, [&](const Start &start) {
    if (start.isZero()) {
      ZeroOp::create(b, unit.array);
      return Values();
    }
    Values shared;
    if (!start.variesByRow())
      shared = loadStart(b, unit, start, 0, column, columns, mask);
    bool isPlain = start.isPlainLoad(block.accumulator) && start.variesByRow();
    forEachStrip(b, block, shape, row, [&](Index first, MatrixUnit::Rows rows) {
      if (isPlain) {
        rows.memory = start.matrix.getAddress(b, first, column);
        rows.stride = start.matrix.rowStride;
      }
      unsigned unroll = isPlain || !shared.empty() ? 4 : 1;
      unit.forEachRow(
          b, rows, unroll, [&](Index i, Index vector, Pointer from) {
            Values values = shared;
            if (values.empty())
              values = isPlain ? unit.load(b, from, mask)
                               : loadStart(b, unit, start, b.add(first, i),
                                           column, columns, mask);
            unit.write(b, vector, values);
          });
    });
    return Values();
  });
}

void OuterProductKernel::finishTiles(KernelBuilder &b, const Product &block,
                                     Shape shape, Index row, Index column,
                                     Index columns) const {
  block.ends.withFinish(b, [&](const Finish &finish) {
    GroupFinisher finisher(b, unit, finish, column, columns, shape.columns);
    constexpr unsigned shortRow = 8;
    bool isShort = finish.output.columnStride.is(1) &&
                   finish.getCost(getUnit()) * shape.columns <= shortRow;
    forEachStrip(b, block, shape, row, [&](Index first, MatrixUnit::Rows rows) {
      rows.memory = finish.output.getAddress(b, first, column);
      rows.stride = finish.output.rowStride;
      unit.forEachRow(b, rows, isShort ? 4 : 1,
                      [&](Index i, Index vector, Pointer to) {
                        finisher.store(b, b.add(first, i), to,
                                       unit.read(b, vector, unit.sumType,
                                                 shape.getWidth()));
                      });
    });
  });
}

std::unique_ptr<MicroKernel>
sme::createOuterProductKernel(const KernelQuery &query) {
  return std::make_unique<OuterProductKernel>(query);
}
