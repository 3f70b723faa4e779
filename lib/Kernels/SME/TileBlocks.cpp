// The register blocks of the outer-product kernel: start the tiles, add outer
// products to them, and finish them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileBlocks.h"

#include "Transposer.h"
#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

/// The rows in a straight line of code: where each takes a move or two, and
/// where it takes a few more instructions.
constexpr unsigned plainUnroll = Transposer::unroll, shortUnroll = 4;

namespace {
/// The offsets that all register blocks share.
class Strides {
public:
  Strides(KernelBuilder &b, const MatrixUnit &unit, const ReadyBlock &block)
      : reach(getReach(block)),
        left(b, unit, block.lhs, block.product.lhs, reach),
        right(b, unit, block.rhs, *block.product.rhs, reach) {
    const Accumulation &acc = block.product.acc;
    if (acc.init.isPlainLoad(block.product.accumulator))
      add(b, acc.init.matrix, unit.wordBytes);
    else if (acc.init.variesByRow())
      add(b, acc.init.matrix, 1);
    if (acc.isFirst || acc.isLast) {
      add(b, acc.partial, unit.wordBytes);
      add(b, acc.partial, 1);
    }
    add(b, acc.epilogue.output, unit.wordBytes);
    add(b, acc.epilogue.output, 1);
  }

  /// The stride of `matrix`'s rows, times `scale`.
  const Stride *get(const Matrix &matrix, int64_t scale) const {
    return &llvm::find_if(rows, [&](const Row &row) {
              return row.elements == matrix.mStride && row.scale == scale;
            })->stride;
  }

  unsigned reach;
  Walk left, right;

private:
  /// There are not the registers for three full sets of offsets.
  static unsigned getReach(const ReadyBlock &block) {
    bool hasStrips = block.lhs == Layout::Strips || block.rhs == Layout::Strips;
    return hasStrips ? Stride::usualReach : Stride::usualReach / 2;
  }

  void add(KernelBuilder &b, const Matrix &matrix, int64_t scale) {
    rows.push_back({matrix.mStride, scale,
                    Stride(b, b.mul(matrix.mStride, scale), reach)});
  }

  struct Row {
    Index elements;
    int64_t scale;
    Stride stride;
  };
  SmallVector<Row, 4> rows;
};

/// The register blocks that share some columns.
class BlockColumn {
public:
  BlockColumn(KernelBuilder &b, const MatrixUnit &unit, const ReadyBlock &ready,
              const Strides &strides, const TileSchedule &schedule, Span rows,
              Index column, Index columns)
      : b(b), unit(unit), block(ready.product), strides(strides),
        schedule(schedule), shape(schedule.shape), rows(rows),
        lastRows(getLastLanes(unit, ready.allRows)), column(column),
        columns(columns),
        mask(unit.getRowMask(b, unit.sumType, shape.getWidth(), columns)) {}

  void emit(Span allColumns) const;

private:
  Stream getStream(const Walk &walk, Index first, Span span,
                   unsigned vectors) const;
  void multiply(ArrayRef<Stream> streams) const;
  Value getTile(unsigned row, unsigned vector) const {
    return unit.getTile(b, row * shape.getWidth() + vector);
  }
  void startWith(ValueRange values) const;
  void startWith(const Matrix &values, Index row) const;
  void start(Index row) const;
  void finish(Index row) const;
  /// Visits the rows of the register block at `row`. Their addresses are in
  /// `matrix`, and to bytes if `inBytes`.
  void forEachBlockRow(Index row, unsigned unroll, const Matrix &matrix,
                       bool inBytes, RowBody body) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Product &block;
  const Strides &strides;
  TileSchedule schedule;
  Shape shape;
  Span rows;
  std::optional<int64_t> lastRows;
  Index column, columns;
  GroupMask mask;
};
} // namespace

void BlockColumn::emit(Span allColumns) const {
  Stream right = getStream(strides.right, column, allColumns, shape.columns);
  b.loop(rows.begin, rows.end, b.mul(unit.words, shape.rows), [&](Index row) {
    // LLVM would give each address a counter of its own, and spill them.
    if (!rows.end.isConstant())
      row = b.opaque(row);
    start(row);
    multiply({getStream(strides.left, row, rows, shape.rows), right});
    finish(row);
  });
}

Stream BlockColumn::getStream(const Walk &walk, Index first, Span span,
                              unsigned vectors) const {
  Index width = b.mul(unit.words, vectors), size = b.sub(span.end, span.begin);
  Stream stream{walk, {}};
  if (walk.layout != Layout::Strips) {
    bool isEven = unit.isTuned() && b.rem(size, width).is(0);
    stream.parts.push_back({first, isEven ? width : b.sub(span.end, first),
                            llvm::bit_ceil(vectors)});
    return stream;
  }
  // A tile past the edge repeats the first strip, and is never stored.
  bool fillsTiles = b.rem(b.ceilDiv(size, unit.words), vectors).is(0);
  for (unsigned i = 0; i < vectors; ++i) {
    Index lane = b.add(first, b.mul(unit.words, i));
    if (i > 0 && !fillsTiles)
      lane = b.select(b.less(lane, span.end), lane, first);
    stream.parts.push_back({lane});
  }
  return stream;
}

void BlockColumn::multiply(ArrayRef<Stream> streams) const {
  auto getVector = [&](const Step &step, unsigned side, unsigned number) {
    return streams[side].walk.layout == Layout::Strips
               ? step.get(side, number).front()
               : step.get(side, 0)[number];
  };
  unsigned unroll = schedule.steps;
  auto multiplyRun = [&](Index run) {
    forEachStep(b, unit, streams, run, block.k, unroll, [&](const Step &step) {
      for (unsigned i = 0; i < shape.rows; ++i) {
        for (unsigned j = 0; j < shape.columns; ++j) {
          Value left = getVector(step, 0, i), right = getVector(step, 1, j);
          MopaOp::create(b, getTile(i, j), left, right, Value(), Value(),
                         block.lhs.isUnsigned, block.rhs->isUnsigned);
        }
      }
    });
  };
  Index steps = b.mul(block.outerK, b.ceilDiv(block.k, unit.group));
  if (!block.outerK.isConstant() || steps.getConstantOr(unroll + 1) > unroll)
    return b.loop(0, block.outerK, 1, multiplyRun);
  for (int64_t run : llvm::seq(block.outerK.getConstant()))
    multiplyRun(run);
}

void BlockColumn::forEachBlockRow(Index row, unsigned unroll,
                                  const Matrix &matrix, bool inBytes,
                                  RowBody body) const {
  unroll = std::min(unroll, schedule.rows);
  auto visit = [&](Index strip, Index count) {
    Index first = b.add(row, b.mul(strip, unit.words));
    Pointer memory = matrix.getAddress(b, first, column);
    TileRows tileRows{count, b.mul(strip, shape.getWidth()),
                      inBytes ? asBytes(b, memory) : memory,
                      strides.get(matrix, inBytes ? unit.wordBytes : 1)};
    forEachRow(b, unit, tileRows, unroll,
               [&](Index i, Index vector, Pointer address) {
                 body(b.add(first, i), vector, address);
               });
  };

  Index total = b.sub(rows.end, rows.begin), offset = b.sub(row, rows.begin);
  if (unit.isTuned() && total.isConstant() && unroll == plainUnroll) {
    int64_t words = unit.words.getConstant();
    return Chunks{total, words * shape.rows}.withSize(
        b, offset, [&](Index count) {
          for (int64_t i = 0; i < count.getConstant(); i += words)
            visit(i / words, std::min(count.getConstant() - i, words));
        });
  }
  Index strips = b.ceilDiv(b.sub(total, offset), unit.words);
  b.loop(
      0, shape.rows == 1 ? 1 : b.min(strips, shape.rows), 1, [&](Index strip) {
        Index first = b.add(offset, b.mul(strip, unit.words));
        if (unroll == 1 || (unroll < unit.words.getConstantOr(0) && !lastRows))
          return visit(strip, b.min(b.sub(total, first), unit.words));
        Chunks{total, unit.words, lastRows}.withSize(
            b, first, [&](Index count) { visit(strip, count); });
      });
}

/// Starts every row with the same `values`.
void BlockColumn::startWith(ValueRange values) const {
  // Adding to zero would lose the sign of a floating-point zero.
  if (isa<FloatType>(block.accumulator)) {
    Values all;
    for (unsigned i = 0; i < llvm::bit_ceil(shape.rows); ++i)
      llvm::append_range(all, values);
    Index count = b.min(b.sub(rows.end, rows.begin), unit.words);
    return forEachRow(
        b, unit, {count.isConstant() ? count : unit.words}, plainUnroll,
        [&](Index, Index vector, Pointer) { unit.write(b, vector, all); });
  }
  ZeroOp::create(b, unit.array);
  for (unsigned i = 0; i < shape.rows; ++i)
    for (unsigned j = 0; j < shape.columns; ++j)
      AddhaOp::create(b, getTile(i, j), values[j]);
}

/// Starts every column with the same integers, which are contiguous.
void BlockColumn::startWith(const Matrix &values, Index row) const {
  ZeroOp::create(b, unit.array);
  Values loaded =
      unit.load(b, values.getAddress(b, row, 0),
                unit.getMask(b, unit.sumType, llvm::bit_ceil(shape.rows),
                             b.sub(rows.end, row)));
  for (unsigned i = 0; i < shape.rows; ++i)
    for (unsigned j = 0; j < shape.columns; ++j)
      AddvaOp::create(b, getTile(i, j), loaded[i]);
}

void BlockColumn::start(Index row) const {
  block.acc.withInit(b, [&](const Init &init) {
    if (init.isZero())
      ZeroOp::create(b, unit.array);
    else if (!init.variesByRow())
      startWith(loadInit(b, unit, init, 0, column, columns, shape.getWidth()));
    else if (init.matrix.mStride.is(1) && !init.matrix.variesByColumn() &&
             init.matrix.base.element == block.accumulator &&
             block.accumulator.isInteger())
      startWith(init.matrix, row);
    else if (init.isPlainLoad(block.accumulator))
      forEachBlockRow(row, plainUnroll, init.matrix, /*inBytes=*/true,
                      [&](Index, Index vector, Pointer from) {
                        unit.loadRow(b, vector, from, mask);
                      });
    else
      forEachBlockRow(row, shortUnroll, init.matrix, /*inBytes=*/false,
                      [&](Index, Index vector, Pointer from) {
                        Init here = init;
                        here.matrix.base = from;
                        unit.write(b, vector,
                                   loadInit(b, unit, here, 0, 0, columns,
                                            shape.getWidth()));
                      });
    return Values();
  });
}

void BlockColumn::finish(Index row) const {
  block.acc.withEpilogue(b, [&](const Epilogue &epilogue) {
    if (epilogue.isPlainStore())
      return forEachBlockRow(row, plainUnroll, epilogue.output,
                             /*inBytes=*/true,
                             [&](Index, Index vector, Pointer to) {
                               unit.storeRow(b, vector, to, mask);
                             });

    GroupEpilogue finisher(b, unit, epilogue, column, columns, shape.columns);
    constexpr unsigned shortRow = 8;
    bool isShort =
        epilogue.output.nStride.is(1) &&
        epilogue.getCost(unit.getVectors()) * shape.columns <= shortRow;
    forEachBlockRow(row, isShort ? shortUnroll : 1, epilogue.output,
                    /*inBytes=*/false, [&](Index at, Index vector, Pointer to) {
                      finisher.store(
                          b, at, to,
                          unit.read(b, vector, unit.sumType, shape.getWidth()));
                    });
  });
}

void sme::emitTileBlocks(KernelBuilder &b, const MatrixUnit &unit,
                         ReadyBlock block, const TileSchedule &schedule,
                         Span rows, Span columns) {
  Shape shape = schedule.shape;
  Index width = b.mul(unit.words, shape.columns);
  bool isEven = b.rem(b.sub(columns.end, columns.begin), width).is(0);
  Value hasWork =
      b.both(b.less(rows.begin, rows.end), b.less(columns.begin, columns.end));
  b.ifThen(hasWork, [&] {
    block.product.k = hide(b, block.product.k);
    rows.end = hide(b, rows.end);
    Strides strides(b, unit, block);
    b.loop(columns.begin, columns.end, width, [&](Index column) {
      Index count = isEven ? width : b.sub(columns.end, column);
      if (shape.columns != shape.getWidth())
        count = b.min(count, width);
      BlockColumn(b, unit, block, strides, schedule, rows, column, count)
          .emit(columns);
    });
  });
}
