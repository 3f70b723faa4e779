// Emits permuting copies in streaming mode.
//
// A copy has so few instructions that loops and addresses would be half of
// them. So it is emitted twice: for any vector length, and for the length that
// the CPU is built with, where whole blocks need no loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Copy.h"

#include "../../../Kernels/SME/Transposer.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"

using namespace armature;
using namespace armature::sme;

/// The lines of memory that a trip takes, and that need no loop at all: short
/// ones, and those of many instructions.
constexpr int64_t kUnroll = 4, kMaxStraight = 64, kFewStraight = 8;

/// Emits `body` for `count` lines of memory, with a line's number times `scale`
/// and its address from each of `firsts` on.
static void forEachLine(KernelBuilder &b, Index count, int64_t scale,
                        ArrayRef<Pointer> firsts,
                        ArrayRef<const Stride *> strides,
                        function_ref<void(Index, ArrayRef<Pointer>)> body,
                        int64_t maxStraight = kMaxStraight) {
  auto visit = [&](Index slice, ValueRange addresses, int64_t lines) {
    SmallVector<Cursor, 4> cursors;
    for (auto [address, first, stride] : llvm::zip(addresses, firsts, strides))
      cursors.emplace_back(b, Pointer{address, first.element}, *stride);
    for (int64_t line = 0; line < lines; ++line)
      body(b.add(slice, line * scale),
           llvm::map_to_vector(
               cursors, [&](Cursor &cursor) { return cursor.get(line); }));
    return llvm::map_to_vector<6>(cursors, [&](const Cursor &cursor) {
      return cursor.leave(lines).address;
    });
  };
  Values addresses = llvm::map_to_vector<6>(
      firsts, [](Pointer first) { return first.address; });
  if (count.getConstantOr(INT64_MAX) <= maxStraight) {
    visit(0, addresses, count.getConstant());
    return;
  }
  Index done = 0;
  for (int64_t lines : {kUnroll, int64_t(1)}) {
    Index end = b.mul(b.roundDown(count, lines), scale);
    addresses = forEachSlice(b, done, end, lines * scale, addresses,
                             [&](Index slice, ValueRange current) {
                               return visit(slice, current, lines);
                             });
    done = end;
  }
}

/// Offsets for as many of `count` lines as one pointer should reach.
static Stride getStride(KernelBuilder &b, const MatrixUnit &unit,
                        Index elements, Index count) {
  constexpr int64_t far = 8;
  int64_t reach = unit.isTuned() ? far : kUnroll;
  return {b, elements,
          static_cast<unsigned>(std::min(count.getConstantOr(far), reach))};
}

/// How many vectors one load should take of a line of `bytes`, up to `most`.
static unsigned chooseGroup(const MatrixUnit &unit, Index bytes, int64_t most) {
  int64_t vectors = llvm::divideCeilSigned(
      bytes.getConstantOr(INT32_MAX), unit.getExpectedWords() * unit.wordBytes);
  return unit.hasGroups()
             ? llvm::bit_ceil<uint64_t>(std::clamp<int64_t>(vectors, 1, most))
             : 1;
}

namespace {
/// A block is a row of up to four tiles. One load and one move fill a row of
/// them all, and each column is stored straight from its tile.
class TileTransposer {
public:
  TileTransposer(KernelBuilder &b, const MatrixUnit &unit, const Copy &copy)
      : b(b), unit(unit), copy(copy), side(unit.words),
        tiles(chooseTiles(copy.getColumns())),
        rows(getStride(
            b, unit,
            b.mul(copy.getSource().strides[copy.rowLoop], unit.wordBytes),
            copy.getRows())),
        columns(getStride(b, unit, copy.getTarget().strides[copy.columnLoop],
                          copy.getColumns())) {}

  void transpose(Pointer from, Pointer to) const {
    Chunks{copy.getColumns(), b.mul(side, tiles)}.forEach(
        b, [&](Index column, Index width) {
          transposePanel(asBytes(b, b.advance(from, column)),
                         b.advance(to, b.mul(column, columns.elements)), width);
        });
  }

private:
  unsigned chooseTiles(Index width) const {
    return chooseGroup(unit, b.mul(width, unit.wordBytes),
                       std::min<int64_t>(unit.wordBytes, MatrixUnit::tiles));
  }

  /// Calls `body` with `count` or a tile's side, whichever is less, as a
  /// constant if that is the side of a tuned one.
  void upToSide(Index count, function_ref<void(Index)> body) const {
    if (!unit.isTuned())
      return body(b.min(count, side));
    b.ifThen(
        b.lessOrEqual(side, count), [&] { body(side); }, [&] { body(count); });
  }

  void transposePanel(Pointer from, Pointer to, Index width) const {
    GroupMask mask =
        unit.getRowMask(b, unit.sumType, chooseTiles(width), width);
    auto transposeBlock = [&](Index row, Index height) {
      upToSide(height, [&](Index count) {
        forEachLine(b, count, unit.wordBytes,
                    b.advance(from, b.mul(row, rows.elements)), &rows,
                    [&](Index vector, ArrayRef<Pointer> addresses) {
                      unit.loadRow(b, vector, addresses.front(), mask);
                    });
      });
      storeColumns(b.advance(to, row), width, getFirstLanes(height));
    };
    // Blocks of unknown height share their stores, under a mask.
    Index count = copy.getRows();
    if (count.isConstant())
      return Chunks{count, side}.forEach(b, transposeBlock);
    b.loop(0, count, side,
           [&](Index row) { transposeBlock(row, b.sub(count, row)); });
  }

  Value getFirstLanes(Index count) const {
    // A mask has two lanes for each element of 128 bits.
    int64_t laneBytes = std::min<int64_t>(unit.wordBytes, 8);
    VectorType type =
        unit.getVectors().getVectorType(b.getIntegerType(8 * laneBytes));
    return unit.getFirstLanes(b, type, b.mul(count, unit.wordBytes / laneBytes))
        .mask;
  }

  void storeColumns(Pointer to, Index width, Value mask) const {
    auto storeTiles = [&](unsigned first, unsigned count, Index lines) {
      SmallVector<Pointer, MatrixUnit::tiles> targets;
      for (unsigned tile = first; tile < first + count; ++tile)
        targets.push_back(
            b.advance(to, b.mul(b.mul(side, tile), columns.elements)));
      forEachLine(b, lines, 1, targets,
                  SmallVector<const Stride *>(count, &columns),
                  [&](Index column, ArrayRef<Pointer> addresses) {
                    for (auto [i, address] : llvm::enumerate(addresses)) {
                      Value tile = unit.getTile(b, first + i),
                            slice = b.get(column), memory = b.view(address);
                      StoreSliceOp::create(b, tile, slice, memory, b.get(0),
                                           mask, /*vertical=*/true);
                    }
                  });
    };
    auto storeInTurn = [&] {
      for (unsigned tile = 0; tile < chooseTiles(width); ++tile)
        upToSide(b.max(b.sub(width, b.mul(side, tile)), 0),
                 [&](Index lines) { storeTiles(tile, 1, lines); });
    };
    if (tiles == 1 || unit.isTuned())
      return storeInTurn();
    // Whole tiles share one loop.
    b.ifThen(
        b.equal(width, b.mul(side, tiles)), [&] { storeTiles(0, tiles, side); },
        storeInTurn);
  }

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Copy &copy;
  /// The rows and the columns of a tile.
  Index side;
  unsigned tiles;
  /// The source's in bytes, and the target's in elements.
  Stride rows, columns;
};
} // namespace

void sme::transposeTiles(KernelBuilder &b, MatrixUnit &unit, const Copy &copy) {
  unit.forEachLength(b, [&] {
    TileTransposer transposer(b, unit, copy);
    copy.forEachMatrix(
        b, [&](Pointer from, Pointer to) { transposer.transpose(from, to); });
  });
}

void sme::transposeRecords(KernelBuilder &b, MatrixUnit &unit, const Copy &copy,
                           bool splits) {
  const VectorUnit &vectors = unit.getVectors();
  VectorType type = unit.sumType;
  int64_t fields = (splits ? copy.getColumns() : copy.getRows()).getConstant();
  Index count = splits ? copy.getRows() : copy.getColumns();
  Index planeStride = splits ? copy.getTarget().strides[copy.columnLoop]
                             : copy.getSource().strides[copy.rowLoop];

  // The first cursor walks the records, and each other one a field's plane.
  auto emitStrip = [&](const Strip &strip, ValueRange cursors) {
    auto locate = [&](size_t cursor, unsigned vector) {
      return b.advance(
          {cursors[cursor], copy.getElement()},
          unit.getDistance(b, type, vector * (cursor ? 1 : fields)));
    };
    for (unsigned i = 0; i < strip.vectors; ++i) {
      Value records = b.view(locate(0, i)), zero = b.get(0);
      Values planes;
      if (splits)
        planes = sve::LoadInterleavedOp::create(b, type, fields, records, zero,
                                                strip.active.mask)
                     .getVectors();
      for (int64_t field = 0; field < fields; ++field)
        if (splits)
          vectors.store(b, planes[field], locate(1 + field, i), strip.active);
        else
          planes.push_back(
              vectors.load(b, type, locate(1 + field, i), strip.active));
      if (!splits)
        sve::StoreInterleavedOp::create(b, planes, records, zero,
                                        strip.active.mask);
    }
    Values next;
    for (size_t cursor = 0; cursor < cursors.size(); ++cursor)
      next.push_back(b.opaque(locate(cursor, strip.vectors)).address);
    return next;
  };

  auto emitTuned = [&](Values cursors) {
    // A structure's immediate offset reaches this many vectors.
    constexpr unsigned reach = 8;
    int64_t words = unit.words.getConstant();
    int64_t whole = count.getConstant() / words,
            rest = count.getConstant() % words;
    cursors = b.repeat(whole / reach, cursors, [&](ValueRange current) {
      return emitStrip({0, reach, {}}, current);
    });
    if (whole % reach)
      cursors = emitStrip({0, unsigned(whole % reach), {}}, cursors);
    if (rest)
      emitStrip({0, 1, unit.getFirstLanes(b, type, rest)}, cursors);
  };
  auto emitAll = [&] {
    copy.forEachMatrix(b, [&](Pointer from, Pointer to) {
      Values cursors = {(splits ? from : to).address};
      for (int64_t field = 0; field < fields; ++field)
        cursors.push_back(
            b.advance(splits ? to : from, b.mul(planeStride, field)).address);
      if (unit.isTuned())
        return emitTuned(cursors);
      vectors.stripMine(b, type, count, {kUnroll}, cursors, emitStrip);
    });
  };
  if (count.isConstant())
    return unit.forEachLength(b, emitAll);
  emitAll();
}

/// Loads neighbouring rows together, and stores each on its own. Where two
/// share a vector, the second is stored from the upper lanes, half a vector
/// before its place.
static void scatterRuns(KernelBuilder &b, const MatrixUnit &unit,
                        const Copy &copy, unsigned runLoop, const Stride &read,
                        const Stride &written) {
  VectorType type = unit.getVectors().getVectorType(b.getI8Type());
  int64_t vector = unit.getExpectedWords() * unit.wordBytes;
  int64_t run = copy.getColumns().getConstant() * unit.wordBytes;
  int64_t perLoad = MatrixUnit::tiles * vector / run;
  std::array<GroupMask, 2> masks;
  masks.fill(unit.getMask(b, type, llvm::divideCeil(run, vector), run));
  if (run < vector)
    masks[1].lanes[0].mask = arith::XOrIOp::create(
        b, masks[0].lanes[0].mask,
        splat(b, type.clone(b.getI1Type()), b.equal(0, 0)));
  Index stride = b.mul(copy.getTarget().strides[runLoop], unit.wordBytes);
  SmallVector<Index> offsets = {0};
  for (int64_t i = 1; i < perLoad; ++i)
    offsets.push_back(b.opaque(b.sub(b.mul(stride, i), i * run % vector)));

  auto moveRuns = [&](Pointer from, Pointer to, Index first, int64_t count) {
    GroupMask mask =
        unit.getMask(b, type, chooseGroup(unit, count * run, MatrixUnit::tiles),
                     count * run);
    forEachLine(
        b, copy.getRows(), 1,
        {b.advance(asBytes(b, from), b.mul(first, run)),
         b.advance(asBytes(b, to), b.mul(first, stride))},
        {&read, &written},
        [&](Index, ArrayRef<Pointer> row) {
          Values loaded = unit.load(b, row[0], mask);
          Pointer target = b.opaque(row[1]);
          for (int64_t i = 0; i < count; ++i)
            unit.store(
                b, ArrayRef(loaded).slice(i * run / vector, masks[0].vectors),
                b.advance(target, offsets[i]), masks[i % 2]);
        },
        kFewStraight);
  };
  copy.forEachMatrix(b, [&](Pointer from, Pointer to) {
    Chunks{copy.nest.loops[runLoop].size, perLoad}.forEach(
        b, [&](Index first, Index count) {
          if (count.isConstant())
            return moveRuns(from, to, first, count.getConstant());
          b.loop(first, b.add(first, count), 1,
                 [&](Index each) { moveRuns(from, to, each, 1); });
        });
  });
}

void sme::moveRows(KernelBuilder &b, MatrixUnit &unit, const Copy &whole) {
  auto chooseVectors = [&](Index count) {
    return chooseGroup(unit, b.mul(count, unit.wordBytes), MatrixUnit::tiles);
  };
  unit.forEachLength(b, [&] {
    Copy copy = whole;
    if (!unit.isTuned())
      copy.runLoop.reset();
    auto getRowStride = [&](const Access &access) {
      return getStride(b, unit,
                       b.mul(access.strides[copy.rowLoop], unit.wordBytes),
                       copy.getRows());
    };
    Stride read = getRowStride(copy.getSource()),
           written = getRowStride(copy.getTarget());
    if (copy.runLoop)
      return scatterRuns(b, unit, copy, *copy.runLoop, read, written);
    Chunks pieces = {copy.getColumns(),
                     b.mul(unit.words, chooseVectors(copy.getColumns()))};
    copy.forEachMatrix(b, [&](Pointer from, Pointer to) {
      pieces.forEach(b, [&](Index first, Index count) {
        GroupMask mask =
            unit.getRowMask(b, unit.sumType, chooseVectors(count), count);
        forEachLine(b, copy.getRows(), 1,
                    {asBytes(b, b.advance(from, first)),
                     asBytes(b, b.advance(to, first))},
                    {&read, &written}, [&](Index, ArrayRef<Pointer> row) {
                      unit.store(b, unit.load(b, row[0], mask), row[1], mask);
                    });
      });
    });
  });
}
