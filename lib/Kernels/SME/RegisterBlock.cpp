// A block of sums that the four tiles of ZA hold.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RegisterBlock.h"

#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

RegisterBlock::RegisterBlock(KernelBuilder &b, const MatrixUnit &unit,
                             Shape shape, const Panel &lhs, const Panel &rhs,
                             const Accumulation &acc, Index row, Index column)
    : b(b), unit(unit), shape(shape), lhs(lhs), rhs(rhs), acc(acc), row(row),
      column(column), columns(b.min(b.sub(rhs.lanes, column),
                                    b.mul(unit.words, shape.columns))) {}

void RegisterBlock::forEachTile(
    function_ref<void(Value, unsigned, unsigned)> body) const {
  for (unsigned i = 0; i < shape.rows; ++i)
    for (unsigned j = 0; j < shape.columns; ++j)
      body(unit.getTile(b, i * shape.getWidth() + j), i, j);
}

void RegisterBlock::forEachUsedSlice(function_ref<void(Index)> body) const {
  Index count = b.min(b.sub(lhs.lanes, row), unit.words);
  forEachSlice(b, b.mul(count, unit.wordBytes), unit.wordBytes, body);
}

bool RegisterBlock::startsBySlices(const Init &init) const {
  // One instruction adds a vector of integers to all rows or all columns of a
  // tile. For floats, adding to zero would lose the sign of a zero.
  Type sum = unit.sumType.getElementType();
  const Matrix &matrix = init.matrix;
  bool isVector = !init.variesByRow() ||
                  (matrix.mStride.is(1) && !matrix.variesByColumn() &&
                   matrix.base.element == sum);
  return !init.isZero() && !(sum.isInteger() && isVector);
}

Values RegisterBlock::loadSharedRow(const Init &init) const {
  if (init.variesByRow())
    return {};
  return loadInit(b, unit, init, 0, column, columns, shape.getWidth());
}

void RegisterBlock::startSlice(const Init &init, const Values &sharedRow,
                               Index top, Index slice) const {
  Index first = b.add(top, b.div(slice, unit.wordBytes));
  Values all;
  for (unsigned i = 0; i < llvm::bit_ceil(shape.rows); ++i) {
    // Rows past the last repeat it.
    Index at = b.min(b.add(first, b.mul(unit.words, i)), b.sub(lhs.lanes, 1));
    llvm::append_range(all, sharedRow.empty()
                                ? loadInit(b, unit, init, at, column, columns,
                                           shape.getWidth())
                                : sharedRow);
  }
  unit.write(b, slice, all);
}

void RegisterBlock::start() const {
  acc.withInit(b, [&](const Init &init) {
    if (startsBySlices(init)) {
      b.ifThen(b.equal(row, 0), [&] {
        Values sharedRow = loadSharedRow(init);
        forEachUsedSlice(
            [&](Index slice) { startSlice(init, sharedRow, row, slice); });
      });
      return Values();
    }
    ZeroOp::create(b, unit.array);
    if (init.variesByRow()) {
      Values sharedColumn =
          unit.load(b, init.matrix.getAddress(b, row, 0),
                    unit.getMask(b, unit.sumType, llvm::bit_ceil(shape.rows),
                                 b.sub(lhs.lanes, row)));
      forEachTile([&](Value tile, unsigned i, unsigned) {
        AddvaOp::create(b, tile, sharedColumn[i]);
      });
    } else if (!init.isZero()) {
      Values sharedRow = loadSharedRow(init);
      forEachTile([&](Value tile, unsigned, unsigned j) {
        AddhaOp::create(b, tile, sharedRow[j]);
      });
    }
    return Values();
  });
}

void RegisterBlock::multiply(function_ref<void(Index)> sideWork) const {
  Stream streams[] = {{lhs, row, shape.rows}, {rhs, column, shape.columns}};
  auto multiplyStep = [&](const Step &step) {
    Values left = step.get(0), right = step.get(1);
    forEachTile([&](Value tile, unsigned i, unsigned j) {
      MopaOp::create(b, tile, left[i], right[j], Value(), Value(),
                     lhs.operand.isUnsigned, rhs.operand.isUnsigned);
    });
  };
  forEachStep(b, unit, streams, multiplyStep, sideWork);
}

void RegisterBlock::drain(
    function_ref<void(Index, const Values &)> body) const {
  Values sharedRow =
      startsBySlices(acc.init) ? loadSharedRow(acc.init) : Values();
  forEachUsedSlice([&](Index slice) {
    Values sums = unit.read(b, slice, unit.sumType, getSliceSize());
    b.ifThen(hasBlockBelow(), [&] {
      acc.withInit(b, [&](const Init &init) {
        if (startsBySlices(init))
          startSlice(init, &init == &acc.init ? sharedRow : Values(),
                     getRowBelow(), slice);
        return Values();
      });
    });
    body(slice, sums);
  });
}

GroupEpilogue RegisterBlock::prepare(const Epilogue &epilogue) const {
  // Without a product, a sum would be its init, whose NaN may be any.
  bool hasDefaultNaNs =
      lhs.k.getConstantOr(0) > 0 && lhs.outerK.getConstantOr(0) > 0;
  return {b, unit, epilogue, column, columns, shape.columns, hasDefaultNaNs};
}

void RegisterBlock::storeSlice(const GroupEpilogue &epilogue,
                               const Matrix &output, Index top, Index slice,
                               ArrayRef<Value> sums) const {
  Index first = b.add(top, b.div(slice, unit.wordBytes));
  size_t width = shape.getWidth();
  for (unsigned i = 0; i < shape.rows; ++i) {
    Index at = b.add(first, b.mul(unit.words, i));
    b.ifThen(i == 0 ? b.equal(0, 0) : b.less(at, lhs.lanes), [&] {
      epilogue.store(b, at, output.getAddress(b, at, column),
                     Values(sums.slice(i * width, width)));
    });
  }
}

void RegisterBlock::finish() const {
  acc.withEpilogue(b, [&](const Epilogue &epilogue) {
    GroupEpilogue prepared = prepare(epilogue);
    drain([&](Index slice, const Values &sums) {
      storeSlice(prepared, epilogue.output, row, slice, sums);
    });
  });
}

void RegisterBlock::setAside(Pointer buffer) const {
  GroupMask all = unit.getMask(b, unit.sumType, getSliceSize());
  drain([&](Index slice, const Values &sums) {
    unit.store(b, sums, b.advance(buffer, b.mul(slice, unit.words)), all);
  });
}

void RegisterBlock::finishAbove(const GroupEpilogue &epilogue, Pointer buffer,
                                Index slice) const {
  Values sums = unit.load(b, b.advance(buffer, b.mul(slice, unit.words)),
                          unit.getMask(b, unit.sumType, getSliceSize()));
  storeSlice(epilogue, acc.epilogue.output, b.sub(row, getHeight()), slice,
             sums);
}
