// Emits permuting copies in streaming mode.
//
// A copy has so few instructions that loops and addresses would be half of
// them. So it is emitted twice: for any vector length, and for the length that
// the CPU is built with, where whole blocks need no loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Copy.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"

using namespace armature;
using namespace armature::sme;

/// Emits `body` with the bytes of a vector, once as a constant if it can.
static void forEachLength(KernelBuilder &b, const MatrixUnit &unit,
                          function_ref<void(Index)> body) {
  int64_t usual = unit.getExpectedWords();
  if (unit.getVectors().getTarget().streamingVectorBits)
    return body(usual);
  b.ifThen(
      b.equal(unit.words, usual), [&] { body(usual); },
      [&] { body(unit.words); });
}

/// Emits `body` with the first index and the size of each block of `count`.
static void forEachBlock(KernelBuilder &b, Index count, Index step,
                         function_ref<void(Index, Index)> body) {
  if (!count.isConstant() || !step.isConstant())
    return b.loop(0, count, step, [&](Index first) {
      body(first, b.min(b.sub(count, first), step));
    });
  Index whole = b.roundDown(count, step);
  b.loop(0, whole, step, [&](Index first) { body(first, step); });
  if (!(whole == count))
    body(whole, b.sub(count, whole));
}

namespace {
/// Walks evenly spaced lines of memory.
class Spacing {
public:
  /// Fills registers with offsets, so it belongs outside all loops. LLVM would
  /// rather form a chain of additions, so it may not see how they are related.
  Spacing(KernelBuilder &b, Index stride, unsigned reach) : b(b) {
    for (unsigned i = 0; i <= reach; ++i)
      offsets.push_back(i ? b.opaque(b.mul(stride, i)) : 0);
  }

  unsigned getReach() const { return offsets.size() - 1; }
  Pointer get(Pointer first, unsigned line) const {
    return b.advance(first, offsets[line]);
  }

private:
  KernelBuilder &b;
  SmallVector<Index> offsets;
};

/// A place among some lines.
struct Place {
  const Spacing *lines;
  Pointer pointer;
};
using SliceBody = function_ref<void(Index, ArrayRef<Pointer>)>;
} // namespace

/// Emits `body` for `count` lines, with a line's number times `scale` and its
/// address under each cursor. Leaves the cursors after the last line.
static void forEachLine(KernelBuilder &b, Index count, int64_t scale,
                        MutableArrayRef<Place> cursors, SliceBody body) {
  constexpr int64_t maxUnrolled = 64;
  unsigned reach = cursors.front().lines->getReach();
  auto visit = [&](Index slice, unsigned lines) {
    for (unsigned line = 0; line < lines; ++line)
      body(b.add(slice, line * scale),
           llvm::map_to_vector(cursors, [&](const Place &cursor) {
             return cursor.lines->get(cursor.pointer, line);
           }));
    for (Place &cursor : cursors)
      cursor.pointer = b.opaque(cursor.lines->get(cursor.pointer, lines));
  };
  for (Place &cursor : cursors)
    cursor.pointer = b.opaque(cursor.pointer);
  if (count.getConstantOr(INT64_MAX) <= maxUnrolled) {
    auto known = static_cast<unsigned>(count.getConstant());
    for (unsigned first = 0; first < known; first += reach)
      visit(first * scale, std::min(reach, known - first));
    return;
  }

  auto getAddresses = [&] {
    return llvm::map_to_vector<6>(
        cursors, [](const Place &cursor) { return cursor.pointer.address; });
  };
  auto setAddresses = [&](ValueRange addresses) {
    for (auto [cursor, address] : llvm::zip_equal(cursors, addresses))
      cursor.pointer.address = address;
  };
  Index done = 0;
  for (unsigned lines : {reach, 1U}) {
    Index end = b.mul(b.roundDown(count, lines), scale);
    setAddresses(forEachSlice(b, done, end, lines * scale, getAddresses(),
                              [&](Index slice, ValueRange addresses) {
                                setAddresses(addresses);
                                visit(slice, lines);
                                return getAddresses();
                              }));
    done = end;
  }
}

static Pointer asBytes(KernelBuilder &b, Pointer pointer) {
  return {pointer.address, b.getI8Type()};
}

/// How many vectors one load should take of a line of `bytes`, up to `most`.
static unsigned chooseGroup(const MatrixUnit &unit, Index bytes, int64_t most) {
  int64_t vectors = llvm::divideCeilSigned(bytes.getConstantOr(INT32_MAX),
                                           unit.getExpectedWords());
  return unit.hasGroups()
             ? llvm::bit_ceil<uint64_t>(std::clamp<int64_t>(vectors, 1, most))
             : 1;
}

namespace {
/// A block is a row of up to four tiles. One load and one move fill a row of
/// them all, and each column is stored straight from its tile.
class TileTransposer {
public:
  TileTransposer(KernelBuilder &b, const MatrixUnit &unit, const Copy &copy,
                 Index vectorBytes)
      : b(b), unit(unit), copy(copy), bytes(getByteSize(copy.getElement())),
        side(b.div(vectorBytes, bytes)), tiles(chooseTiles(copy.getColumns())),
        rowStride(copy.getSource().strides[copy.rowLoop]),
        columnStride(copy.getTarget().strides[copy.columnLoop]),
        rows(b, b.mul(rowStride, bytes), chooseReach(copy.getRows())),
        columns(b, columnStride, chooseReach(copy.getColumns())) {}

  void transpose(Pointer from, Pointer to) const {
    forEachBlock(
        b, copy.getColumns(), b.mul(side, tiles),
        [&](Index column, Index width) {
          GroupMask mask = unit.getMask(b, unit.sumType, chooseTiles(width),
                                        b.mul(width, bytes));
          Pointer source = b.advance(from, column);
          Pointer target = b.advance(to, b.mul(column, columnStride));
          forEachBlock(b, copy.getRows(), side, [&](Index row, Index height) {
            loadRows(b.advance(source, b.mul(row, rowStride)), height, mask);
            storeColumns(b.advance(target, row), width, getFirstLanes(height));
          });
        });
  }

private:
  unsigned chooseTiles(Index width) const {
    return chooseGroup(unit, b.mul(width, bytes),
                       std::min<int64_t>(bytes, MatrixUnit::tiles));
  }

  /// A trip of a loop must be short enough to run at all.
  unsigned chooseReach(Index count) const {
    constexpr int64_t far = 8, near = 4;
    bool isUnrolled = side.isConstant() && count.isConstant();
    return std::clamp<int64_t>(count.getConstantOr(far), 2,
                               isUnrolled || bytes < 4 ? far : near);
  }

  Value getFirstLanes(Index count) const {
    if (count == side)
      return nullptr;
    // A mask has two lanes for each element of 128 bits.
    int64_t laneBytes = std::min<int64_t>(bytes, 8);
    const VectorUnit &vectors = unit.getVectors();
    VectorType type = vectors.getVectorType(b.getIntegerType(8 * laneBytes));
    return vectors.getFirstLanes(b, type, b.mul(count, bytes / laneBytes)).mask;
  }

  void loadRows(Pointer from, Index height, const GroupMask &mask) const {
    auto load = [&](Index count) {
      Place cursor = {&rows, asBytes(b, from)};
      forEachLine(b, count, bytes, cursor,
                  [&](Index vector, ArrayRef<Pointer> row) {
                    unit.loadRow(b, vector, row.front(), mask);
                  });
    };
    if (!side.isConstant())
      return load(height);
    b.ifThen(b.equal(height, side), [&] { load(side); }, [&] { load(height); });
  }

  void storeColumns(Pointer to, Index width, Value mask) const {
    auto store = [&](unsigned number, Index column, Pointer address) {
      Value tile = TileViewOp::create(
          b, TileType::get(b.getContext(), copy.getElement()), unit.array,
          number);
      Value slice = b.get(column), memory = b.view(address);
      StoreSliceOp::create(b, tile, slice, memory, b.get(0), mask,
                           /*vertical=*/true);
    };
    auto storeInTurn = [&](Index count) {
      Place cursor = {&columns, to};
      for (unsigned tile = 0; tile < chooseTiles(count); ++tile) {
        Index left = b.sub(count, b.mul(side, tile));
        forEachLine(b, b.min(tile ? b.max(left, 0) : left, side), 1, cursor,
                    [&](Index column, ArrayRef<Pointer> addresses) {
                      store(tile, column, addresses.front());
                    });
      }
    };
    // Whole tiles share one loop, if they need one.
    auto storeTogether = [&] {
      if (side.isConstant())
        return storeInTurn(b.mul(side, tiles));
      SmallVector<Place> cursors;
      for (unsigned tile = 0; tile < tiles; ++tile)
        cursors.push_back(
            {&columns, b.advance(to, b.mul(b.mul(side, tile), columnStride))});
      forEachLine(b, side, 1, cursors,
                  [&](Index column, ArrayRef<Pointer> addresses) {
                    for (auto [tile, address] : llvm::enumerate(addresses))
                      store(tile, column, address);
                  });
    };
    if (tiles == 1 && !side.isConstant())
      return storeInTurn(width);
    b.ifThen(b.equal(width, b.mul(side, tiles)), storeTogether,
             [&] { storeInTurn(width); });
  }

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Copy &copy;
  int64_t bytes;
  /// The rows and the columns of a tile.
  Index side;
  unsigned tiles;
  Index rowStride, columnStride;
  Spacing rows, columns;
};
} // namespace

void sme::transposeTiles(KernelBuilder &b, const MatrixUnit &unit,
                         const Copy &copy) {
  forEachLength(b, unit, [&](Index vectorBytes) {
    TileTransposer transposer(b, unit, copy, vectorBytes);
    copy.forEachMatrix(
        b, [&](Pointer from, Pointer to) { transposer.transpose(from, to); });
  });
}

void sme::transposeRecords(KernelBuilder &b, const MatrixUnit &unit,
                           const Copy &copy, bool splits) {
  const VectorUnit &vectors = unit.getVectors();
  VectorType type = vectors.getVectorType(copy.getElement());
  int64_t fields = (splits ? copy.getColumns() : copy.getRows()).getConstant();
  Index count = splits ? copy.getRows() : copy.getColumns();
  Index planeStride = splits ? copy.getTarget().strides[copy.columnLoop]
                             : copy.getSource().strides[copy.rowLoop];
  Index lanes = vectors.getLaneCount(b, type);

  // The first cursor walks the records, and each other one a field's plane.
  auto emitStrip = [&](const Strip &strip, ValueRange cursors) {
    auto locate = [&](size_t cursor, unsigned vector) {
      return b.advance({cursors[cursor], copy.getElement()},
                       b.mul(lanes, vector * (cursor ? 1 : fields)));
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

  constexpr int64_t maxUnroll = 8, fewestTrips = 3;
  int64_t expected = count.getConstantOr(INT32_MAX) *
                     getByteSize(copy.getElement()) / unit.getExpectedWords();
  StripOptions options;
  options.unroll = llvm::bit_floor<uint64_t>(std::clamp<int64_t>(
      expected % maxUnroll ? expected / fewestTrips : expected, 1,
      count.isConstant() ? maxUnroll : maxUnroll / 2));
  copy.forEachMatrix(b, [&](Pointer from, Pointer to) {
    Values cursors = {(splits ? from : to).address};
    for (int64_t field = 0; field < fields; ++field)
      cursors.push_back(
          b.advance(splits ? to : from, b.mul(planeStride, field)).address);
    vectors.stripMine(b, type, count, options, cursors, emitStrip);
  });
}

void sme::moveRows(KernelBuilder &b, const MatrixUnit &unit, const Copy &copy) {
  int64_t bytes = getByteSize(copy.getElement());
  Index length = b.mul(copy.getColumns(), bytes);
  unsigned group = chooseGroup(unit, length, MatrixUnit::tiles);
  auto getLines = [&](const Access &access) {
    constexpr int64_t far = 8;
    return Spacing(
        b, b.mul(access.strides[copy.rowLoop], bytes),
        std::clamp<int64_t>(copy.getRows().getConstantOr(far / 2), 2, far));
  };
  Spacing read = getLines(copy.getSource()),
          written = getLines(copy.getTarget());
  forEachLength(b, unit, [&](Index vectorBytes) {
    copy.forEachMatrix(b, [&](Pointer from, Pointer to) {
      forEachBlock(b, length, b.mul(vectorBytes, group),
                   [&](Index first, Index size) {
                     GroupMask mask = unit.getMask(
                         b, unit.sumType, chooseGroup(unit, size, group), size);
                     std::array<Place, 2> cursors = {
                         Place{&read, b.advance(asBytes(b, from), first)},
                         Place{&written, b.advance(asBytes(b, to), first)}};
                     forEachLine(b, copy.getRows(), 1, cursors,
                                 [&](Index, ArrayRef<Pointer> row) {
                                   unit.store(b, unit.load(b, row[0], mask),
                                              row[1], mask);
                                 });
                   });
    });
  });
}
