// The register blocks of the outer-product kernel: start the tiles, add outer
// products to them, and finish them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileBlocks.h"

#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// The register blocks that share some columns.
class BlockColumn : TileSchedule {
public:
  BlockColumn(KernelBuilder &b, const MatrixUnit &unit, const Product &block,
              const TileSchedule &schedule, Index column, Index columns)
      : TileSchedule(schedule), b(b), unit(unit), block(block), column(column),
        columns(columns),
        mask(unit.getRowMask(b, unit.sumType, shape.getWidth(), columns)) {}

  void emit(const Walk &left, const Walk &right) const;

private:
  Stream getStream(const Walk &walk, Index first, Index total,
                   unsigned vectors) const;
  void multiply(ArrayRef<Stream> streams) const;
  Value getTile(unsigned row, unsigned vector) const {
    return unit.getTile(b, row * shape.getWidth() + vector);
  }
  void startWith(Index row, ValueRange values) const;
  void start(Index row) const;
  void finish(Index row) const;
  bool updatesInPlace() const;
  void exchange(Pointer output, Index nextStrip) const;
  /// Calls `body` with the first row, and the rows, of each row of tiles.
  void forEachStrip(Index row,
                    function_ref<void(Index, MatrixUnit::Rows)> body) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Product &block;
  Index column, columns;
  GroupMask mask;
};
} // namespace

void BlockColumn::emit(const Walk &left, const Walk &right) const {
  Stream rhsStream = getStream(right, column, block.columns, shape.columns);
  auto multiplyRows = [&](Index row) {
    multiply({getStream(left, row, block.rows, shape.rows), rhsStream});
  };

  Index height = b.mul(unit.words, shape.rows);
  if (!updatesInPlace())
    return b.loop(0, block.rows, height, [&](Index row) {
      start(row);
      multiplyRows(row);
      finish(row);
    });

  // One loop over the tiles' rows finishes a strip and starts the next, as long
  // as that is a whole one.
  const Matrix &output = block.ends.finish.output;
  Index nextStrip =
      b.opaque(b.mul(b.mul(height, unit.wordBytes), output.rowStride));
  Index lastWhole = b.sub(b.roundDown(block.rows, height), height);
  b.loop(0, block.rows, height, [&](Index row) {
    Value isStarted = b.both(b.less(0, row), b.lessOrEqual(row, lastWhole));
    b.ifThen(isStarted, nullptr, [&] { start(row); });
    multiplyRows(row);
    b.ifThen(
        b.less(row, lastWhole),
        [&] { exchange(output.getAddress(b, row, column), nextStrip); },
        [&] { finish(row); });
  });
}

Stream BlockColumn::getStream(const Walk &walk, Index first, Index total,
                              unsigned vectors) const {
  Stream stream{walk, {}};
  if (walk.layout != Layout::Strips) {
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

void BlockColumn::multiply(ArrayRef<Stream> streams) const {
  auto getVector = [&](const Step &step, unsigned side, unsigned number) {
    return streams[side].walk.layout == Layout::Strips
               ? step.get(side, number).front()
               : step.get(side, 0)[number];
  };
  auto multiplyStep = [&](const Step &step) {
    for (unsigned i = 0; i < shape.rows; ++i) {
      for (unsigned j = 0; j < shape.columns; ++j) {
        Value left = getVector(step, 0, i), right = getVector(step, 1, j);
        MopaOp::create(b, getTile(i, j), left, right, Value(), Value(),
                       block.lhs.isUnsigned, block.rhs->isUnsigned);
      }
    }
  };
  b.loop(0, block.runs, 1, [&](Index run) {
    forEachStep(b, unit, streams, run, block.depth, unroll, multiplyStep);
  });
}

void BlockColumn::forEachStrip(
    Index row, function_ref<void(Index, MatrixUnit::Rows)> body) const {
  auto visit = [&](Index strip) {
    Index first = b.add(row, b.mul(strip, unit.words));
    body(first, {b.min(b.sub(block.rows, first), unit.words), rowsInFours,
                 b.mul(strip, shape.getWidth())});
  };
  if (shape.rows == 1)
    return visit(0);
  Index strips = b.ceilDiv(b.sub(block.rows, row), unit.words);
  b.loop(0, b.min(strips, shape.rows), 1, visit);
}

/// Starts every row with the same `values`.
void BlockColumn::startWith(Index row, ValueRange values) const {
  // Adding to zero would lose the sign of a floating-point zero.
  if (isa<FloatType>(block.accumulator))
    return forEachStrip(row, [&](Index, const MatrixUnit::Rows &rows) {
      unit.forEachRow(b, rows, 4, [&](Index, Index vector, Pointer) {
        unit.write(b, vector, values);
      });
    });
  ZeroOp::create(b, unit.array);
  for (unsigned i = 0; i < shape.rows; ++i)
    for (unsigned j = 0; j < shape.columns; ++j)
      AddhaOp::create(b, getTile(i, j), values[j]);
}

void BlockColumn::start(Index row) const {
  block.ends.withStart(b, [&](const Start &start) {
    auto loadValues = [&](Index at) {
      return loadStart(b, unit, start, at, column, columns, shape.getWidth());
    };
    if (start.isZero()) {
      ZeroOp::create(b, unit.array);
    } else if (!start.variesByRow()) {
      startWith(row, loadValues(0));
    } else if (start.isPlainLoad(block.accumulator)) {
      forEachStrip(row, [&](Index first, MatrixUnit::Rows rows) {
        rows.memory = start.matrix.getAddress(b, first, column);
        rows.stride = start.matrix.rowStride;
        unit.forEachRow(b, rows, 4, [&](Index, Index vector, Pointer from) {
          unit.loadRow(b, vector, from, mask);
        });
      });
    } else {
      forEachStrip(row, [&](Index first, const MatrixUnit::Rows &rows) {
        unit.forEachRow(b, rows, 1, [&](Index i, Index vector, Pointer) {
          unit.write(b, vector, loadValues(b.add(first, i)));
        });
      });
    }
    return Values();
  });
}

void BlockColumn::finish(Index row) const {
  block.ends.withFinish(b, [&](const Finish &finish) {
    GroupFinisher finisher(b, unit, finish, column, columns, shape.columns);
    constexpr unsigned shortRow = 8;
    bool isShort =
        finish.output.columnStride.is(1) &&
        finish.getCost(unit.getVectors()) * shape.columns <= shortRow;
    forEachStrip(row, [&](Index first, MatrixUnit::Rows rows) {
      rows.memory = finish.output.getAddress(b, first, column);
      rows.stride = finish.output.rowStride;
      rows.areStored = !finish.isPlainStore() || shape.columns > 1;
      unit.forEachRow(b, rows, isShort ? 4 : 1,
                      [&](Index i, Index vector, Pointer to) {
                        if (finish.isPlainStore())
                          return unit.storeRow(b, vector, to, mask);
                        finisher.store(b, b.add(first, i), to,
                                       unit.read(b, vector, unit.sumType,
                                                 shape.getWidth()));
                      });
    });
  });
}

/// Whether this is the main shape of a product that adds to its output.
bool BlockColumn::updatesInPlace() const {
  const Ends &ends = block.ends;
  return shape.columns == MatrixUnit::tiles && !ends.isFirst && !ends.isLast &&
         ends.finish.isPlainStore() && ends.startsInOutput;
}

void BlockColumn::exchange(Pointer output, Index nextStrip) const {
  MatrixUnit::Rows rows{
      unit.words, true, 0, output, block.ends.finish.output.rowStride, true};
  unit.forEachRow(b, rows, 4, [&](Index, Index vector, Pointer row) {
    unit.storeRow(b, vector, row, mask);
    unit.loadRow(b, vector, b.advance(row, nextStrip), mask);
  });
}

void sme::emitTileBlocks(KernelBuilder &b, const MatrixUnit &unit,
                         const Product &block, const TileSchedule &schedule,
                         Index begin, Index end) {
  Shape shape = schedule.shape;
  Index width = b.mul(unit.words, shape.columns);
  b.loop(begin, end, width, [&](Index column) {
    Index columns = b.sub(end, column);
    if (shape.columns != shape.getWidth())
      columns = b.min(columns, width);
    Walk left(b, unit, schedule.lhs, block.lhs);
    Walk right(b, unit, schedule.rhs, *block.rhs);
    BlockColumn(b, unit, block, schedule, column, columns).emit(left, right);
  });
}
