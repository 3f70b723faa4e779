// Transposes words through ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Transposer.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Kernels/Chunks.h"
#include "armature/Kernels/Cursor.h"

using namespace armature;
using namespace armature::sme;

/// The tiles for rows of `elements`. ZA has as many as a word has bytes.
static unsigned countTiles(const MatrixUnit &unit, int64_t elements) {
  return llvm::bit_ceil<uint64_t>(std::min<int64_t>(
      {llvm::divideCeilSigned(elements, unit.getExpectedWords() * unit.kGroup),
       unit.wordBytes, MatrixUnit::tiles}));
}

void Transposer::forEachChunk(Index elements,
                              function_ref<void(const Chunk &)> body) const {
  unsigned tiles = countTiles(unit, estimate(elements));
  VectorType bytes = unit.getVectors().getVectorType(b.getI8Type());
  Chunks{b.ceilDiv(elements, unit.kGroup), b.mul(unit.words, tiles)}
      .forEachAlike(b, [&](Index first, Index words) {
        Index left = b.sub(b.mul(elements, unit.wordBytes / unit.kGroup),
                           b.mul(first, unit.wordBytes));
        body({first, words, unit.getMask(b, bytes, tiles, left)});
      });
}

/// Visits every `step`th slice of [begin, end), with an address that moves by
/// `stride` each time. Returns the next address.
static Pointer walkSlices(KernelBuilder &b, Index begin, Index end,
                          int64_t step, Pointer first, Index stride,
                          function_ref<void(Index, Pointer)> body) {
  Stride steps(b, stride);
  auto visit = [&](Index slice, ValueRange address) {
    Cursor cursor(b, {address.front(), first.element}, steps);
    body(slice, cursor.get(0));
    return Values{cursor.leave(1).address};
  };
  return {forEachSlice(b, begin, end, step, first.address, visit).front(),
          first.element};
}

void Transposer::loadRows(const Chunk &chunk, Pointer first, Index stride,
                          Index count, Index firstRow) const {
  walkSlices(b, b.mul(firstRow, unit.wordBytes),
             b.mul(b.add(firstRow, count), unit.wordBytes), unit.wordBytes,
             first, stride, [&](Index vector, Pointer from) {
               unit.loadRow(b, vector, {from.address, b.getI8Type()},
                            chunk.mask);
             });
}

void Transposer::forEachColumn(
    const Chunk &chunk, unsigned step, Pointer to, Index stride,
    function_ref<void(Value, Value, Pointer)> body) const {
  to.element = unit.sumType.getElementType();
  for (unsigned number = 0; number < chunk.mask.vectors; ++number) {
    Value tile = unit.getTile(b, number);
    Index columns =
        b.min(b.sub(chunk.words, b.mul(unit.words, number)), unit.words);
    to = walkSlices(
        b, 0, columns, step, to, stride,
        [&](Index column, Pointer at) { body(tile, b.get(column), at); });
  }
}

void Transposer::storeStrip(const Chunk &chunk, Pointer to) const {
  // One move takes no more columns than a tile has at the shortest length.
  unsigned moved = unit.getQuadWords();
  GroupMask all = unit.getMask(b, unit.sumType, moved);
  forEachColumn(chunk, moved, to, b.mul(unit.words, moved),
                [&](Value tile, Value column, Pointer at) {
                  auto columns = ReadSlicesOp::create(b, tile, column, moved,
                                                      /*vertical=*/true);
                  unit.store(b, columns.getVectors(), at, all);
                });
}

void Transposer::storeApart(const Chunk &chunk, Pointer to, Index stride,
                            Index count) const {
  Value mask = unit.getVectors().getFirstLanes(b, unit.sumType, count).mask;
  forEachColumn(chunk, 1, to, stride,
                [&](Value tile, Value column, Pointer at) {
                  Value memory = b.view(at);
                  StoreSliceOp::create(b, tile, column, memory, b.get(0), mask,
                                       /*vertical=*/true);
                });
}

double Transposer::estimateCycles(const MatrixUnit &unit, int64_t rows,
                                  int64_t elements, bool storesApart) {
  CostModel model = unit.getVectors().getCostModel();
  int64_t side = unit.getExpectedWords(), tiles = countTiles(unit, elements);
  double chunks = countSteps(elements, tiles * side * unit.kGroup);
  double stores = storesApart ? countSteps(elements, unit.kGroup)
                              : 4 * countSteps(elements, 4 * unit.kGroup);
  // The columns wait for the last row. Rows wait for the last columns too,
  // unless those have moved to registers on their way out.
  double moves = (tiles > 1) + !storesApart;
  double wait = model.getLatency(Task::VectorLoad) +
                moves * model.getLatency(Task::ZAMove);
  double loads = double(rows) * chunks * model.getRate(Task::ZAMove).cycles;
  return (storesApart ? loads : loads / 4) +
         countSteps(rows, side) *
             (chunks * wait + stores * model.getRate(Task::VectorStore).cycles);
}
