// Packs blocks of a factor for outer products, at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Packing.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;
using namespace armature::sme;

Index sme::getPaddedSteps(KernelBuilder &b, const MatrixUnit &unit,
                          Index depth) {
  return b.mul(b.ceilDiv(depth, 4 * unit.group), 4);
}

static Factor describePacked(const Panel &panel, Pointer scratch,
                             Index laneStride, Index runStride,
                             Index depthStride) {
  Factor packed;
  packed.base = scratch;
  packed.isUnsigned = panel.factor.isUnsigned;
  if (panel.isLeft)
    packed.rows = Axes(laneStride);
  else
    packed.columnStride = laneStride;
  packed.runs = Axes(runStride);
  packed.depthStride = depthStride;
  return packed;
}

namespace {
/// Transposes one strip.
class StripPacker {
public:
  StripPacker(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
              Index firstLane)
      : b(b), unit(unit), panel(panel), firstLane(firstLane),
        lanes(b.min(b.sub(panel.lanes, firstLane), unit.words)) {
    if (panel.factor.rows.isLinear())
      return;
    tabulateOffsets();
  }

  /// Fills the rows of the first `tiles` from `depth` of `run` on.
  void loadRows(Index run, Index depth, unsigned tiles) const {
    const Factor &factor = panel.factor;
    GroupMask mask =
        unit.getRowMask(b, unit.factorType, tiles, b.sub(panel.depth, depth));
    MatrixUnit::Rows rows{lanes, panel.lanes.getConstantOr(1) % 4 == 0};
    Pointer origin;
    if (offsets) {
      origin = b.opaque(
          b.advance(factor.base, b.add(factor.runs.getOffset(b, run), depth)));
    } else {
      rows.memory = factor.getAddress(b, {firstLane, firstLane, run, depth});
      rows.stride =
          panel.isLeft ? factor.rows.getStride() : factor.columnStride;
    }
    unit.forEachRow(b, rows, 4, [&](Index row, Index vector, Pointer from) {
      if (offsets)
        from = b.advance({origin.address, b.getI8Type()},
                         Value(memref::LoadOp::create(b, offsets, b.get(row))));
      unit.loadRow(b, vector, from, mask);
    });
  }

  /// Stores the first `count` columns of each of `tiles`, which follow each
  /// other in `to`.
  void storeColumns(ArrayRef<unsigned> tiles, Index count, Pointer to) const {
    unsigned size = 16 / unit.wordBytes;
    Index vector = b.mul(unit.words, unit.group);
    GroupMask all = unit.getMask(b, unit.sumType, size);
    Values targets;
    for (unsigned i = 0; i < tiles.size(); ++i)
      targets.push_back(
          b.advance(to, b.mul(b.mul(vector, unit.words), i)).address);
    forEachSlice(
        b, 0, count, size, targets, [&](Index column, ValueRange addresses) {
          Values next;
          for (auto [tile, address] : llvm::zip_equal(tiles, addresses)) {
            Value view = unit.getTile(b, tile);
            auto columns = ReadSlicesOp::create(b, view, b.get(column), size,
                                                /*vertical=*/true);
            Pointer target{address, to.element};
            unit.store(b, columns.getVectors(), target, all);
            next.push_back(
                b.opaque(b.advance(target, b.mul(vector, size))).address);
          }
          return next;
        });
  }

private:
  /// Pixels are evenly spaced only within a line of the image, so all runs
  /// share a table of their offsets in bytes.
  void tabulateOffsets() {
    offsets = b.view(b.allocate(b.getIndexType(), MatrixUnit::maxWords));
    const Axes &rows = panel.factor.rows;
    int64_t bytes = getByteSize(panel.factor.getElementType());
    Index lineLength = rows.getAxes().back().size;
    Index skipped = b.rem(b.add(rows.getFirst(), firstLane), lineLength);
    b.loop(b.sub(0, skipped), lanes, lineLength, [&](Index line) {
      Index begin = b.max(line, 0), end = b.min(b.add(line, lineLength), lanes);
      Value first =
          b.get(b.mul(rows.getOffset(b, b.add(firstLane, begin)), bytes));
      b.loop(begin, end, 1, first, [&](Index lane, ValueRange offset) {
        memref::StoreOp::create(b, offset.front(), offsets, b.get(lane));
        return Values{
            b.get(b.add(offset.front(), b.mul(rows.getStride(), bytes)))};
      });
    });
  }

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Panel &panel;
  Index firstLane, lanes;
  Value offsets;
};
} // namespace

Factor sme::packStrips(KernelBuilder &b, const MatrixUnit &unit,
                       const Panel &panel, Pointer scratch) {
  Index steps = getPaddedSteps(b, unit, panel.depth);
  Index runLength = b.mul(steps, unit.group);
  Factor packed = describePacked(panel, scratch, b.mul(runLength, panel.runs),
                                 b.mul(runLength, unit.words), unit.words);

  // Short runs fill fewer tiles.
  auto tiles = llvm::bit_ceil(static_cast<unsigned>(std::clamp<int64_t>(
      llvm::divideCeilSigned(estimate(steps), unit.getExpectedWords()), 1,
      MatrixUnit::tiles)));
  Index chunk = b.mul(unit.words, tiles);
  b.loop(0, panel.lanes, unit.words, [&](Index lane) {
    StripPacker packer(b, unit, panel, lane);
    b.loop(0, panel.runs, 1, [&](Index run) {
      b.loop(0, steps, chunk, [&](Index step) {
        auto getTarget = [&](Index first) {
          return packed.getAddress(b,
                                   {lane, lane, run, b.mul(first, unit.group)});
        };
        packer.loadRows(run, b.mul(step, unit.group), tiles);
        Index left = b.sub(steps, step);
        auto storeEach = [&] {
          for (unsigned tile = 0; tile < tiles; ++tile) {
            Index skipped = b.mul(unit.words, tile);
            packer.storeColumns(tile, b.min(b.sub(left, skipped), unit.words),
                                getTarget(b.add(step, skipped)));
          }
        };
        if (tiles < MatrixUnit::tiles)
          return storeEach();
        b.ifThen(
            b.lessOrEqual(chunk, left),
            [&] {
              packer.storeColumns({0, 1, 2, 3}, unit.words, getTarget(step));
            },
            storeEach);
      });
    });
  });
  return packed;
}

Factor sme::packRows(KernelBuilder &b, const MatrixUnit &unit,
                     const Panel &panel, Pointer scratch) {
  Index runLength = b.mul(b.ceilDiv(panel.depth, unit.group), unit.group);
  Factor packed = describePacked(panel, scratch, unit.group,
                                 b.mul(runLength, panel.lanes), panel.lanes);

  Walk walk(b, unit, Layout::SplitRows, panel.factor);
  b.loop(0, panel.lanes, b.mul(unit.words, 4), [&](Index lane) {
    Index lanes = b.sub(panel.lanes, lane);
    Stream source{walk, {{lane, lanes, 4}}};
    GroupMask mask =
        unit.getMask(b, unit.factorType, 4, b.mul(lanes, unit.group));
    b.loop(0, panel.runs, 1, [&](Index run) {
      Pointer first = packed.getAddress(b, {lane, lane, run});
      Index stride = b.mul(panel.lanes, unit.group);
      forEachStep(b, unit, source, run, panel.depth, 4, [&](const Step &step) {
        unit.store(b, step.get(0, 0),
                   b.advance(first, b.mul(step.number, stride)), mask);
      });
    });
  });
  return packed;
}
