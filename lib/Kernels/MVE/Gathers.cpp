// Copies that rearrange narrow elements with few of MVE's slow gathers. A
// gather takes a cycle for every two lanes, whatever their width.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Gathers.h"

#include "armature/Dialect/MVE/IR/MemoryOps.h"

using namespace armature;
using namespace armature::mve;

/// VST4 interleaves this many lines. Their elements at one place make a *word*.
constexpr int64_t fields = 4;

/// The integers as wide as the elements that a copy keeps, if they are narrow.
static Type getNarrowType(const VectorUnit &unit, Pointer from, Pointer to) {
  unsigned bits = from.element.getIntOrFloatBitWidth();
  if (unit.getTarget().getVectorISA() != VectorISA::MVE ||
      from.element != to.element || (bits != 8 && bits != 16))
    return {};
  return IntegerType::get(from.element.getContext(), bits);
}

/// Builds a vector of constants in place. LLVM would otherwise hoist it, and
/// spill a kernel's vectors to keep it in a register.
static Value getOffsets(KernelBuilder &b, VectorType type,
                        function_ref<int64_t(int64_t)> ofLane) {
  constexpr unsigned registerBits = 128, wordBits = 32;
  unsigned laneBits = type.getElementTypeBitWidth();
  APInt bits(registerBits, 0);
  for (int64_t lane : llvm::seq(type.getNumElements()))
    bits.insertBits(ofLane(lane), lane * laneBits, laneBits);
  Values words;
  for (unsigned first = 0; first < registerBits; first += wordBits) {
    Index word = b.opaque(bits.extractBits(wordBits, first).getSExtValue());
    words.push_back(resizeInteger(b, b.get(word), b.getI32Type()));
  }
  Value vector = vector::FromElementsOp::create(
      b, VectorType::get(registerBits / wordBits, b.getI32Type()), words);
  return b.createOrFold<vector::BitCastOp>(type, vector);
}

/// Interleaves `lines` lines, four at a time, into `words`. The last four may
/// repeat a line.
static void interleaveLines(KernelBuilder &b, const VectorUnit &unit,
                            const Line &from, Index lines,
                            const ActiveLanes &active, Pointer words) {
  VectorType type = unit.getVectorType(from.first.element);
  auto interleave = [&](ValueRange addresses, Index existing) -> Values {
    Pointer line{addresses[0], words.element}, to{addresses[1], words.element};
    Values loaded;
    for (int64_t i = 1; i <= fields; ++i) {
      loaded.push_back(unit.load(b, type, line, active));
      if (i < fields || existing.is(fields))
        line = b.advance(line,
                         existing.is(fields)
                             ? from.stride
                             : b.select(b.less(i, existing), from.stride, 0));
    }
    Value memory = b.view(to);
    Store4Op::create(b, loaded[0], loaded[1], loaded[2], loaded[3], memory,
                     b.get(0));
    return {line.address,
            b.advance(to, fields * type.getNumElements()).address};
  };
  Values last = b.repeat(
      b.div(lines, fields), {from.first.address, words.address},
      [&](ValueRange addresses) { return interleave(addresses, fields); });
  Index left = b.rem(lines, fields);
  b.ifThen(b.less(0, left), [&] { interleave(last, left); });
}

bool mve::transpose(KernelBuilder &b, const VectorUnit &unit, const Line &from,
                    const Line &to, Index lines, Index count) {
  Type element = getNarrowType(unit, from.first, to.first);
  if (!element || estimate(lines) < fields || estimate(count) < fields)
    return false;
  // A gather of halves is as fast as the two steps here, if it reaches.
  if (element.isInteger(16) && unit.getStridedLaneBits(from.stride) <= 16)
    return false;

  VectorType type = unit.getVectorType(element);
  int64_t side = type.getNumElements();
  VectorType wordType = unit.getVectorType(
      b.getIntegerType(fields * element.getIntOrFloatBitWidth()));
  Pointer words = b.allocate(element, side * side);
  Value offsets =
      getOffsets(b, wordType, [&](int64_t lane) { return lane * side; });
  auto transposeSquare = [&](Index line, Index height, Index place,
                             Index width) {
    Pointer source = b.advance({from.first.address, element},
                               b.add(b.mul(line, from.stride), place));
    interleaveLines(b, unit, {source, from.stride}, height,
                    unit.getFirstLanes(b, type, width), words);

    ActiveLanes active = unit.getFirstLanes(b, type, height);
    Pointer target = b.advance({to.first.address, element},
                               b.add(b.mul(place, to.stride), line));
    b.repeat(width, {words.address, target.address},
             [&](ValueRange addresses) -> Values {
               Pointer word{addresses[0], wordType.getElementType()};
               Pointer next{addresses[1], element};
               Value memory = b.view(word);
               Value gathered = GatherOp::create(b, wordType, memory, b.get(0),
                                                 offsets, Value(),
                                                 /*is_unsigned=*/true);
               unit.store(b, vector::BitCastOp::create(b, type, gathered), next,
                          active);
               return {b.advance(word, 1).address,
                       b.advance(next, to.stride).address};
             });
  };
  // Predicates of bytes are slow to make, so whole squares go without.
  Index wholeLines = b.roundDown(lines, side);
  Index wholeCount = b.roundDown(count, side);
  b.loop(0, wholeLines, side, [&](Index line) {
    b.loop(0, wholeCount, side,
           [&](Index place) { transposeSquare(line, side, place, side); });
  });
  if (wholeLines == lines && wholeCount == count)
    return true;
  b.loop(wholeCount == count ? wholeLines : 0, lines, side, [&](Index line) {
    Index height = b.min(b.sub(lines, line), side);
    b.loop(b.select(b.less(line, wholeLines), wholeCount, 0), count, side,
           [&](Index place) {
             transposeSquare(line, height, place,
                             b.min(b.sub(count, place), side));
           });
  });
  return true;
}

/// Copies a few runs that each fit a vector, with no loop over them.
static bool copyShortRuns(KernelBuilder &b, const VectorUnit &unit,
                          const Operand &source, const Operand &copy,
                          Index lanes, int64_t runs, int64_t length) {
  constexpr int64_t mostRuns = 16, fewestLanes = 4;
  VectorType type = unit.getVectorType(source.getElementType());
  if (runs == 1 || runs > mostRuns || length > type.getNumElements())
    return false;
  // A shorter vector may need no predicate.
  type = VectorType::get(
      std::max<int64_t>(llvm::PowerOf2Ceil(length), fewestLanes),
      type.getElementType());
  ActiveLanes active = unit.getFirstLanes(
      b, type, length == type.getNumElements() ? length : b.opaque(length));
  b.loop(0, lanes, 1, [&](Index lane) {
    Operand from = source.slice(b, {lane, lane}),
            to = copy.slice(b, {lane, lane});
    for (int64_t run : llvm::seq(runs))
      unit.store(b, unit.load(b, type, from.getAddress(b, {0, 0, run}), active),
                 to.getAddress(b, {0, 0, run}), active);
  });
  return true;
}

bool mve::joinShortRuns(KernelBuilder &b, const VectorUnit &unit,
                        const Operand &source, const Operand &copy, Index lanes,
                        Index runs, Index k) {
  Type element = getNarrowType(unit, source.base, copy.base);
  int64_t length = k.getConstantOr(0), count = runs.getConstantOr(0);
  int64_t runStride = source.outerKAxes.getStride().getConstantOr(-1);
  int64_t kStride = source.kStride.getConstantOr(-1);
  if (!element || length == 0 || count == 0 || runStride < 0 || kStride < 0)
    return false;

  // The runs of one vector are evenly spaced, and within its offsets' reach.
  VectorType type = unit.getVectorType(element);
  bool isLinear = source.outerKAxes.isLinear();
  int64_t period =
      isLinear ? count
               : source.outerKAxes.getAxes().back().size.getConstantOr(1);
  auto getOffset = [&](int64_t lane) {
    return lane / length * runStride + lane % length * kStride;
  };
  int64_t together = std::min(type.getNumElements() / length, period);
  while (together > 1 &&
         (!llvm::isUIntN(type.getElementTypeBitWidth(),
                         getOffset(together * length - 1)) ||
          (!isLinear && (period % together != 0 || count % together != 0))))
    --together;
  // Two contiguous loads are faster than a gather.
  if (together < (kStride == 1 ? 3 : 2))
    return kStride == 1 &&
           copyShortRuns(b, unit, source, copy, lanes, count, length);

  Value offsets = getOffsets(b, type, [&](int64_t lane) {
    return lane < together * length ? getOffset(lane) : 0;
  });
  auto copyRuns = [&](Index lane, Index run, const ActiveLanes &active) {
    Value from = source.getAddress(b, {lane, lane, run}).address;
    Value to = copy.getAddress(b, {lane, lane, run}).address;
    unit.store(b, unit.gather(b, {from, element}, 0, offsets, active),
               {to, element}, active);
  };
  // An axis whose addresses take a division goes outside.
  auto copyAll = [&](Index begin, Index end, int64_t each) {
    // LLVM would set a constant predicate afresh in each trip.
    Index used = each * length;
    ActiveLanes active = unit.getFirstLanes(
        b, type, used.is(type.getNumElements()) ? used : b.opaque(used));
    if (source.mAxes.isLinear())
      return b.loop(begin, end, each, [&](Index run) {
        b.loop(0, lanes, 1, [&](Index lane) { copyRuns(lane, run, active); });
      });
    b.loop(0, lanes, 1, [&](Index lane) {
      b.loop(begin, end, each, [&](Index run) { copyRuns(lane, run, active); });
    });
  };
  int64_t left = count % together;
  copyAll(0, count - left, together);
  if (left)
    copyAll(count - left, count, left);
  return true;
}
