// Packs blocks of an operand for outer products, at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Packing.h"

#include "Transposer.h"

using namespace armature;
using namespace armature::sme;

Index sme::getPaddedSteps(KernelBuilder &b, const MatrixUnit &unit,
                          Index depth) {
  return b.mul(b.ceilDiv(depth, 4 * unit.group), 4);
}

int64_t sme::padLanes(const MatrixUnit &unit, int64_t lanes) {
  int64_t words = unit.getExpectedWords();
  return lanes < words && 2 * lanes >= words ? words : lanes;
}

Operand Panel::describeCopy(Pointer scratch, Index laneStride, Axes runs,
                            Index kStride) const {
  Operand packed;
  packed.base = scratch;
  packed.isUnsigned = operand.isUnsigned;
  if (isLeft)
    packed.mAxes = Axes(laneStride);
  else
    packed.nStride = laneStride;
  packed.outerKAxes = std::move(runs);
  packed.kStride = kStride;
  return packed;
}

Operand sme::describeStrips(KernelBuilder &b, const MatrixUnit &unit,
                            const Panel &panel, Pointer scratch) {
  Index runLength = b.mul(getPaddedSteps(b, unit, panel.depth), unit.group);
  return panel.describeCopy(scratch, b.mul(runLength, panel.runs),
                            Axes(b.mul(runLength, unit.words)), unit.words);
}

void sme::packStrips(KernelBuilder &b, const MatrixUnit &unit,
                     const Panel &panel, Pointer scratch,
                     const PixelTable *table) {
  const Operand &operand = panel.operand;
  Operand packed = describeStrips(b, unit, panel, scratch);
  Transposer transposer(b, unit);
  using Chunk = Transposer::Chunk;
  auto store = [&](Index lane, Index run, const Chunk &chunk) {
    Position at{lane, lane, run, b.mul(chunk.first, unit.group)};
    transposer.storeStrip(chunk, packed.getAddress(b, at));
  };
  Chunks strips{panel.lanes, unit.words, panel.lastLanes};

  if (!table) {
    Index apart = panel.isLeft ? operand.mAxes.getStride() : operand.nStride;
    Stride stride(b, b.mul(apart, getByteSize(operand.getElementType())));
    return b.loop(0, panel.runs, 1, [&](Index run) {
      transposer.forEachChunk(panel.depth, [&](const Chunk &chunk) {
        b.loop(0, panel.lanes, unit.words, [&](Index lane) {
          Pointer source = asBytes(b, operand.getAddress(b, {lane, lane, run}));
          source = b.advance(source, chunk.offset);
          strips.withSize(b, lane, [&](Index lanes) {
            transposer.loadRows(source, stride, lanes, chunk.mask);
          });
          store(lane, run, chunk);
        });
      });
    });
  }

  b.loop(0, panel.lanes, unit.words, [&](Index lane) {
    PixelTable::Strip strip = table->getStrip(
        b, operand.mAxes, lane, b.min(b.sub(panel.lanes, lane), unit.words));
    // A tile's worth of offsets stays in registers.
    Values offsets;
    if (unit.words.getConstantOr(Transposer::unroll + 1) <= Transposer::unroll)
      for (int64_t row : llvm::seq(unit.words.getConstant()))
        offsets.push_back(b.load(b.advance(strip.offsets, row)));

    b.loop(0, panel.runs, 1, [&](Index run) {
      Pointer origin =
          b.advance(operand.base,
                    b.add(strip.origin, operand.outerKAxes.getOffset(b, run)));
      transposer.forEachChunk(panel.depth, [&](const Chunk &chunk) {
        Pointer source = b.opaque(b.advance(asBytes(b, origin), chunk.offset));
        auto loadRow = [&](Index row, Index vector, Pointer) {
          Value offset = row.isConstant() && !offsets.empty()
                             ? offsets[row.getConstant()]
                             : b.load(b.advance(strip.offsets, row));
          unit.loadRow(b, vector, b.advance(source, offset), chunk.mask);
        };
        strips.withSize(b, lane, [&](Index lanes) {
          forEachRow(b, unit, {lanes}, Transposer::unroll, loadRow);
        });
        store(lane, run, chunk);
      });
    });
  });
}

void sme::negatePadding(KernelBuilder &b, const MatrixUnit &unit,
                        const Panel &panel, Pointer scratch) {
  Operand packed = describeStrips(b, unit, panel, scratch);
  const VectorUnit &vectors = unit.getVectors();
  VectorType words = vectors.getVectorType(b.getI32Type());
  b.ifThen(b.less(0, b.rem(panel.depth, unit.group)), [&] {
    Value sign =
        splat(b, words, arith::ConstantIntOp::create(b, INT32_MIN, 32));
    b.loop(0, panel.runs, 1, [&](Index run) {
      b.loop(0, panel.lanes, unit.words, [&](Index lane) {
        Pointer last =
            packed.getAddress(b, {lane, lane, run, b.sub(panel.depth, 1)});
        last.element = words.getElementType();
        vectors.store(
            b, arith::OrIOp::create(b, vectors.load(b, words, last), sign),
            last);
      });
    });
  });
}

Operand sme::describeRows(KernelBuilder &b, const MatrixUnit &unit,
                          const Panel &panel, Pointer scratch) {
  Index lanes = panel.lanes.isConstant()
                    ? padLanes(unit, panel.lanes.getConstant())
                    : panel.lanes;
  Index runLength = b.roundUp(panel.depth, unit.group);
  return panel.describeCopy(scratch, unit.group, Axes(b.mul(runLength, lanes)),
                            lanes);
}

void sme::packRows(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
                   Pointer scratch) {
  Operand packed = describeRows(b, unit, panel, scratch);
  Stride stride(b, b.mul(packed.kStride, unit.group), 4);
  Walk walk(b, unit, Layout::SplitRows, panel.operand);
  walk.padsWithNegativeZero = !panel.isLeft;

  // Interleaves the lanes from `lane` on that fit in `vectors` vectors.
  auto interleave = [&](Index lane, unsigned vectors) {
    Index lanes = b.sub(panel.lanes, lane);
    Stream source{walk, {{lane, lanes, vectors}}};
    unsigned size = std::min(llvm::bit_ceil(vectors), 4U);
    SmallVector<GroupMask> masks;
    for (unsigned first = 0; first < vectors; first += size)
      masks.push_back(unit.getMask(
          b, unit.operandType, size,
          b.mul(b.sub(lanes, b.mul(unit.words, first)), unit.group)));
    b.loop(0, panel.runs, 1, [&](Index run) {
      Pointer first = packed.getAddress(b, {lane, lane, run});
      unsigned unroll = !unit.isTuned() ? 1 : vectors > 4 ? 4 : 8;
      std::optional<Cursor> rows;
      forEachStep(
          b, unit, source, run, panel.depth, unroll, [&](const Step &step) {
            Values words = step.get(0, 0);
            if (step.inTrip == 0)
              rows.emplace(
                  b, b.advance(first, b.mul(step.number, stride.elements)),
                  stride);
            Pointer row = masks.size() > 1 ? rows->leave(step.inTrip)
                                           : rows->get(step.inTrip);
            for (auto [i, mask] : llvm::enumerate(masks))
              unit.store(b, ArrayRef(words).slice(i * size, size),
                         b.advance(row, unit.getDistance(b, unit.operandType,
                                                         int64_t(i) * size)),
                         mask);
          });
    });
  };

  // Four vectors of each depth make a step's worth of `widest`.
  unsigned widest = unit.isTuned() ? 4 * unit.group : 4;
  if (unit.isTuned() && panel.lanes.isConstant())
    return Chunks{panel.lanes, b.mul(unit.words, widest)}.forEach(
        b, [&](Index lane, Index lanes) {
          unsigned vectors = b.ceilDiv(lanes, unit.words).getConstant();
          interleave(lane, vectors > 4 ? llvm::alignTo(vectors, 4)
                                       : llvm::bit_ceil(vectors));
        });
  Index narrow = b.mul(unit.words, 4), wide = b.mul(unit.words, widest);
  Index wideEnd = 0;
  if (widest > 4)
    wideEnd = b.roundDown(b.add(panel.lanes, b.div(b.sub(wide, 1), 2)), wide);
  b.loop(0, wideEnd, wide, [&](Index lane) { interleave(lane, widest); });
  b.loop(wideEnd, panel.lanes, narrow,
         [&](Index lane) { interleave(lane, 4); });
}
