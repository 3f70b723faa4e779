// Transposes words through ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transposer.h"

#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

void Transposer::transpose(Index depth, Loader load, Storer store) const {
  Index steps = b.ceilDiv(depth, unit.group);
  auto loadTiles = [&](Index first, unsigned tiles) {
    Index left = b.sub(depth, b.mul(first, unit.group));
    load(b.mul(first, unit.wordBytes),
         unit.getRowMask(b, unit.factorType, tiles, left));
  };
  if (!unit.isTuned())
    return Pieces{steps, unit.words}.forEach(b, [&](Index first, Index count) {
      loadTiles(first, 1);
      store(first, count);
    });

  int64_t words = unit.words.getConstant();
  Pieces chunks{steps, words * MatrixUnit::tiles};
  if (steps.isConstant())
    return chunks.forEach(b, [&](Index first, Index count) {
      auto tiles = llvm::divideCeil(count.getConstant(), words);
      loadTiles(first, llvm::bit_ceil(static_cast<unsigned>(tiles)));
      store(first, count);
    });
  // A row of one tile takes one instruction, and a row of several takes two.
  b.loop(0, steps, chunks.size, [&](Index first) {
    b.ifThen(
        b.lessOrEqual(steps, b.add(first, words)), [&] { loadTiles(first, 1); },
        [&] { loadTiles(first, MatrixUnit::tiles); });
    chunks.withSize(b, first, [&](Index count) { store(first, count); });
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

void Transposer::storeStrip(Index count, Pointer to) const {
  // One move takes no more columns than a tile has at the shortest length.
  constexpr unsigned size = 4;
  unsigned moved = 16 / unit.wordBytes;
  VectorType bytes = unit.getVectors().getVectorType(b.getI8Type());
  GroupMask all = unit.getMask(b, unit.sumType, unit.isTuned() ? size : moved);
  Stride stride =
      Stride::getImmediate(b, unit.getDistance(b, bytes, all.vectors));
  auto read = [&](unsigned tile, Index column) {
    Value view = unit.getTile(b, tile), slice = b.get(column);
    return Values(ReadSlicesOp::create(b, view, slice, moved, /*vertical=*/true)
                      .getVectors());
  };
  if (!unit.isTuned()) {
    forEachSlice(b, 0, count, moved, to.address,
                 [&](Index column, ValueRange address) {
                   Cursor cursor(b, {address.front(), b.getI8Type()}, stride);
                   unit.store(b, read(0, column), cursor.get(0), all);
                   return Values{cursor.leave(1).address};
                 });
    return;
  }

  Cursor cursor(b, asBytes(b, to), stride);
  int64_t words = unit.words.getConstant();
  std::function<void(int64_t)> storeFrom = [&](int64_t first) {
    Values columns;
    for (int64_t column = first; column < first + size; column += moved)
      llvm::append_range(columns, read(column / words, column % words));
    unit.store(b, columns, cursor.get(first / size), all);
    if (int64_t next = first + size; next < words * MatrixUnit::tiles)
      b.ifThen(b.less(next, count), [&] { storeFrom(next); });
  };
  storeFrom(0);
}

void Transposer::storeApart(Index count, Pointer to, const Stride &stride,
                            Index lanes) const {
  Value mask = unit.getFirstLanes(b, unit.sumType, lanes).mask;
  to.element = unit.sumType.getElementType();
  auto store = [&](unsigned tile, Index column, Pointer target) {
    Value view = unit.getTile(b, tile), slice = b.get(column);
    Value memory = b.view(target);
    StoreSliceOp::create(b, view, slice, memory, b.get(0), mask,
                         /*vertical=*/true);
  };
  if (!unit.isTuned()) {
    forEachSlice(b, 0, count, 1, to.address,
                 [&](Index column, ValueRange address) {
                   Cursor cursor(b, {address.front(), to.element}, stride);
                   store(0, column, cursor.get(0));
                   return Values{cursor.leave(1).address};
                 });
    return;
  }
  Cursor cursor(b, to, stride);
  int64_t words = unit.words.getConstant();
  for (int64_t column : llvm::seq(count.getConstant()))
    store(column / words, column % words, cursor.get(column));
}
