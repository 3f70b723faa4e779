// Transposes words through ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transposer.h"

#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

void Transposer::forEachChunk(Index depth,
                              function_ref<void(const Chunk &)> body) const {
  Index steps = b.ceilDiv(depth, unit.group);
  auto visit = [&](Index first, Index count, unsigned tiles) {
    Index left = b.sub(depth, b.mul(first, unit.group));
    body({first, b.mul(first, unit.wordBytes), count,
          unit.getRowMask(b, unit.operandType, tiles, left)});
  };
  if (!unit.isTuned())
    return Chunks{steps, unit.words}.forEach(
        b, [&](Index first, Index count) { visit(first, count, 1); });

  int64_t words = unit.words.getConstant(), size = words * MatrixUnit::tiles;
  if (steps.isConstant())
    return Chunks{steps, size}.forEach(b, [&](Index first, Index count) {
      auto tiles = llvm::divideCeil(count.getConstant(), words);
      visit(first, count, llvm::bit_ceil(static_cast<unsigned>(tiles)));
    });
  // A row of one tile takes one instruction, and a row of several takes two.
  b.loop(0, steps, size, [&](Index first) {
    first = b.opaque(first);
    Index left = b.sub(steps, first);
    b.ifThen(
        b.lessOrEqual(left, words), [&] { visit(first, left, 1); },
        [&] { visit(first, left, MatrixUnit::tiles); });
  });
}

void Transposer::loadRows(Pointer first, const Stride &stride, Index count,
                          const GroupMask &mask, int64_t firstRow) const {
  forEachRow(b, unit, {count, 0, asBytes(b, first), &stride}, unroll,
             [&](Index, Index vector, Pointer from) {
               unit.loadRow(b, b.add(vector, firstRow * unit.wordBytes), from,
                            mask);
             });
}

void Transposer::storeStrip(const Chunk &chunk, Pointer to) const {
  // One move takes no more columns than a tile has at the shortest length.
  constexpr unsigned size = 4;
  unsigned moved = 16 / unit.wordBytes;
  VectorType bytes = unit.getVectors().getVectorType(b.getI8Type());
  GroupMask whole =
      unit.getMask(b, unit.sumType, unit.isTuned() ? size : moved);
  Stride stride = getVectorStride(b, unit, bytes, whole.vectors);
  auto read = [&](unsigned tile, Index column) {
    Value view = unit.getTile(b, tile), slice = b.get(column);
    return Values(ReadSlicesOp::create(b, view, slice, moved, /*vertical=*/true)
                      .getVectors());
  };
  if (!unit.isTuned()) {
    forEachSlice(b, 0, chunk.steps, moved, to.address,
                 [&](Index column, ValueRange address) {
                   Cursor cursor(b, {address.front(), b.getI8Type()}, stride);
                   unit.store(b, read(0, column), cursor.get(0), whole);
                   return Values{cursor.leave(1).address};
                 });
    return;
  }

  int64_t words = unit.words.getConstant(), all = words * chunk.mask.vectors;
  std::function<void(Cursor, int64_t, Index)> storeFrom = [&](Cursor cursor,
                                                              int64_t first,
                                                              Index count) {
    Values columns;
    for (int64_t column = first; column < first + size; column += moved)
      llvm::append_range(columns, read(column / words, column % words));
    unit.store(b, columns, cursor.get(first / size), whole);
    if (int64_t next = first + size; next < all)
      b.ifThen(b.less(next, count), [&] { storeFrom(cursor, next, count); });
  };
  Cursor cursor(b, asBytes(b, to), stride);
  if (chunk.mask.vectors == 1)
    return storeFrom(cursor, 0, chunk.steps);
  b.ifThen(
      b.less(chunk.steps, all), [&] { storeFrom(cursor, 0, chunk.steps); },
      [&] { storeFrom(cursor, 0, all); });
}

void Transposer::storeApart(const Chunk &chunk, Pointer to,
                            const Stride &stride, Index lanes) const {
  Value mask = unit.getFirstLanes(b, unit.sumType, lanes).mask;
  to.element = unit.sumType.getElementType();
  auto store = [&](unsigned tile, Index column, Pointer target) {
    Value view = unit.getTile(b, tile), slice = b.get(column);
    Value memory = b.view(target);
    StoreSliceOp::create(b, view, slice, memory, b.get(0), mask,
                         /*vertical=*/true);
  };
  if (!unit.isTuned()) {
    forEachSlice(b, 0, chunk.steps, 1, to.address,
                 [&](Index column, ValueRange address) {
                   Cursor cursor(b, {address.front(), to.element}, stride);
                   store(0, column, cursor.get(0));
                   return Values{cursor.leave(1).address};
                 });
    return;
  }
  Cursor cursor(b, to, stride);
  int64_t words = unit.words.getConstant();
  for (int64_t column : llvm::seq(chunk.steps.getConstant()))
    store(column / words, column % words, cursor.get(column));
}
