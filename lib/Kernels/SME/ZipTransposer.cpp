// Transposes rows of the left operand while ZA is busy with outer products.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ZipTransposer.h"

using namespace armature;
using namespace armature::sme;

constexpr unsigned ways = 4, wordBytes = 4;
/// The zips by which the second round follows the first: time enough for their
/// stores to reach L2.
constexpr int64_t lag = 16;
constexpr int64_t ringZips = 2 * lag, zipWords = ways * ZipTransposer::side;
constexpr int64_t mostRows = ZipTransposer::mostStrips * ZipTransposer::side;
/// In a shorter loop, the second round would wait for the first.
constexpr int64_t fewestTrips = 8;

const int64_t ZipTransposer::Scratch::bytes =
    ringZips * zipWords * wordBytes + mostRows * sizeof(int64_t);

ZipTransposer::Scratch::Scratch(KernelBuilder &b)
    : ring(b.allocate(b.getI32Type(), ringZips * zipWords)),
      rowOffsets(b.allocate(b.getIndexType(), mostRows)) {}

bool ZipTransposer::fits(const MatrixUnit &unit, int64_t outerK, int64_t k,
                         unsigned strips) {
  return unit.hasGroups() && unit.wordBytes == wordBytes &&
         unit.getExpectedWords() == side && strips <= mostStrips &&
         outerK * (k / unit.kGroup / stepsPerTrip) >= fewestTrips;
}

Value ZipTransposer::canRun(KernelBuilder &b, const MatrixUnit &unit,
                            Index trips) {
  return b.both(b.equal(unit.words, side), b.lessOrEqual(fewestTrips, trips));
}

Work ZipTransposer::getWork(const MatrixUnit &unit, int64_t outerK, int64_t k) {
  // A lone load counts as two.
  Work zip{{Task::VectorLoad, 2 * ways},
           {Task::VectorShuffle, ways},
           {Task::VectorStore, ways}};
  return zip * (double(outerK) * (ways * countSteps(k, side * unit.kGroup) +
                                  countSteps(k, ways * unit.kGroup)));
}

/// The strips that `lanes` fill, from 1 to `most`.
static Index countStrips(KernelBuilder &b, Index lanes, unsigned most) {
  return most == 1 ? 1 : b.min(b.ceilDiv(lanes, ZipTransposer::side), most);
}

ZipTransposer::ZipTransposer(KernelBuilder &b, const MatrixUnit &unit,
                             const Panel &from, const Panel &to,
                             const Scratch &scratch, Index first,
                             unsigned strips, Index trips, Value isWanted)
    : b(b), unit(unit), from(from), scratch(scratch),
      target{to.getAddress(b, first, 0).address, scratch.ring.element},
      strips(strips),
      zipsPerRun(b.mul(b.ceilDiv(from.k, side * unit.kGroup), ways)),
      zips(b.mul(b.mul(zipsPerRun, from.outerK),
                 countStrips(b, b.sub(from.lanes, first), strips))),
      pace(b, b.select(isWanted, b.add(zips, lag), 0), trips) {
  b.ifThen(isWanted, [&] {
    b.loop(0, strips * side, 1, [&](Index i) {
      // Rows past the last repeat it.
      Index row = b.min(b.add(first, i), b.sub(from.lanes, 1));
      b.store(b.get(from.operand.mAxes.getOffset(b, row)),
              b.advance(scratch.rowOffsets, i));
    });
  });
}

Pointer ZipTransposer::getSlot(Index number) const {
  return b.advance(scratch.ring, b.mul(b.rem(number, ringZips), zipWords));
}

void ZipTransposer::zipRows(Index number) const {
  Index run = 0, inRun = number, row = b.rem(number, ways);
  if (strips > 1 || !from.outerK.is(1)) {
    run = b.div(number, zipsPerRun);
    inRun = b.rem(number, zipsPerRun);
  }
  if (strips > 1) {
    row = b.add(row, b.mul(b.div(run, from.outerK), side));
    run = b.rem(run, from.outerK);
  }
  Index k = b.mul(b.div(inRun, ways), side * unit.kGroup);
  Pointer square = b.opaque(b.advance(
      from.operand.base, b.add(from.operand.outerKAxes.getOffset(b, run), k)));
  // Zeros fill a last word that the run ends in.
  GroupMask mask = unit.getMask(b, unit.operandType, 1,
                                b.rem(from.k, side * unit.kGroup).is(0)
                                    ? std::nullopt
                                    : std::optional(b.sub(from.k, k)));
  Pointer offsets = b.advance(scratch.rowOffsets, row);
  Values rows;
  for (unsigned i = 0; i < ways; ++i) {
    Index offset = b.load(b.advance(offsets, i * ways));
    rows.push_back(b.createOrFold<vector::BitCastOp>(
        unit.getVectors().getVectorType(target.element),
        unit.load(b, b.advance(square, offset), mask).front()));
  }
  unit.store(b, unit.zip(b, rows), getSlot(number),
             unit.getMask(b, cast<VectorType>(rows[0].getType()), ways));
}

void ZipTransposer::zipColumns(Index number) const {
  // A run of the strip is padded to four steps, and not to whole squares.
  Index keptPerRun = b.ceilDiv(from.k, ways * unit.kGroup), kept = number;
  Value isKept = b.equal(0, 0);
  if (!(keptPerRun == zipsPerRun)) {
    Index inRun = b.rem(number, zipsPerRun);
    isKept = b.less(inRun, keptPerRun);
    kept = b.add(b.mul(b.div(number, zipsPerRun), keptPerRun), inRun);
  }
  b.ifThen(isKept, [&] {
    VectorType words = unit.getVectors().getVectorType(target.element);
    Pointer source = b.opaque(b.advance(getSlot(b.roundDown(number, ways)),
                                        b.mul(b.rem(number, ways), side)));
    Values parts;
    for (unsigned i = 0; i < ways; ++i)
      parts.push_back(unit.getVectors().load(
          b, words, b.advance(source, b.mul(unit.words, i * ways))));
    unit.store(b, unit.zip(b, parts), b.advance(target, b.mul(kept, zipWords)),
               unit.getMask(b, words, ways));
  });
}

void ZipTransposer::advance(Index trip) const {
  pace.forEachDue(b, trip, [&](Index number) {
    b.ifThen(b.less(number, zips), [&] { zipRows(number); });
    b.ifThen(b.lessOrEqual(lag, number),
             [&] { zipColumns(b.sub(number, lag)); });
  });
}
