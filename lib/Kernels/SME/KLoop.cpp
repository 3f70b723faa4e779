// The inner loop of the SME micro-kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KLoop.h"

#include "armature/Dialect/SVE/IR/MemoryOps.h"

#include <map>

using namespace armature;
using namespace armature::sme;

Walk::Walk(KernelBuilder &b, const MatrixUnit &unit, Layout layout,
           const Operand &operand, unsigned reach)
    : layout(layout), operand(operand) {
  if (layout == Layout::Strips)
    stepsPerLoad = 4;
  else if (layout == Layout::Quads)
    stepsPerLoad = 16 / unit.wordBytes;
  else if (layout == Layout::SplitRows)
    loadsPerStep = unit.group;
  Index elements =
      b.mul(operand.kStride, unit.group * stepsPerLoad / loadsPerStep);
  if (layout == Layout::Strips)
    stride = getVectorStride(b, unit, unit.operandType, stepsPerLoad);
  else if (layout == Layout::Quads)
    stride = Stride::getImmediate(b, elements);
  else
    stride = Stride(b, elements, reach);
}

namespace {
/// Loads one stream.
class Reader : Walk {
public:
  Reader(KernelBuilder &b, const MatrixUnit &unit, const Stream &stream)
      : Walk(stream.walk), b(b), unit(unit), parts(stream.parts) {
    for (const Stream::Part &part : parts)
      masks.push_back(getMask(part, part.lanes));
  }

  void appendPointers(Index run, Values &pointers) const {
    for (const Stream::Part &part : parts)
      pointers.push_back(
          operand.getAddress(b, {part.firstLane, part.firstLane, run}).address);
  }

  /// Starts a trip of `steps` steps at the first of `pointers`. If `depth` is
  /// set, the trip is a single step with only that many depths.
  void begin(ValueRange &pointers, unsigned steps, std::optional<Index> depth) {
    tripSteps = steps;
    lastDepth = depth;
    loaded.clear();
    cursors.clear();
    for (Value address : pointers.take_front(parts.size()))
      cursors.emplace_back(b, Pointer{address, operand.getElementType()},
                           stride);
    pointers = pointers.drop_front(parts.size());
  }

  Values get(unsigned part, unsigned step) {
    auto [entry, isNew] = loaded.try_emplace({part, step / stepsPerLoad});
    if (isNew)
      entry->second = load(part, step / stepsPerLoad);
    if (layout == Layout::Strips)
      return {entry->second[step % stepsPerLoad]};
    return entry->second;
  }

  void appendNextPointers(Values &pointers) const {
    unsigned loads = tripSteps * loadsPerStep / stepsPerLoad;
    Index rest =
        b.mul(operand.kStride, unit.group * (tripSteps % stepsPerLoad));
    for (const Cursor &cursor : cursors)
      pointers.push_back(b.advance(cursor.leave(loads), rest).address);
  }

private:
  GroupMask getMask(const Stream::Part &part, Index lanes) const {
    if (layout == Layout::Rows)
      return unit.getMask(b, unit.operandType, part.vectors,
                          b.mul(lanes, unit.group));
    if (layout == Layout::SplitRows)
      return unit.getMask(
          b, unit.operandType,
          llvm::bit_ceil(llvm::divideCeil(part.vectors, unit.group)), lanes);
    return unit.getMask(b, unit.operandType, 4);
  }

  Values load(unsigned part, unsigned number) {
    if (layout == Layout::SplitRows)
      return loadInterleaved(part, number);
    Pointer address = cursors[part].get(number);
    unsigned steps = std::min(tripSteps - number * stepsPerLoad, stepsPerLoad);
    if (layout == Layout::Quads) {
      Value mask;
      if (steps < stepsPerLoad || lastDepth)
        mask = unit.getVectors()
                   .getFirstLanes(b, unit.operandType,
                                  lastDepth.value_or(steps * unit.group))
                   .mask;
      Value memory = b.view(address);
      return {
          sve::LoadQuadOp::create(b, unit.operandType, memory, b.get(0), mask)};
    }
    if (layout == Layout::Strips && steps < stepsPerLoad) {
      std::optional<Index> count;
      if (!llvm::has_single_bit(steps))
        count = b.mul(unit.words, steps * unit.group);
      return unit.load(
          b, address,
          unit.getMask(b, unit.operandType, llvm::bit_ceil(steps), count));
    }
    return unit.load(b, address, masks[part]);
  }

  Values loadInterleaved(unsigned part, unsigned step) {
    const Stream::Part &lanes = parts[part];
    SmallVector<Values, 4> depths;
    for (unsigned i = 0; i < loadsPerStep; ++i) {
      GroupMask mask = masks[part];
      // A word holds two floats, so the second of a last one is missing.
      if (lastDepth && i > 0 && padsWithNegativeZero &&
          unit.hasSignedPadding(*lastDepth)) {
        depths.emplace_back(mask.vectors, getNegativeZero(b, unit.operandType));
        continue;
      }
      if (lastDepth && i > 0)
        mask = getMask(lanes, b.select(b.less(i, *lastDepth), lanes.lanes, 0));
      depths.push_back(
          unit.load(b, cursors[part].get(step * loadsPerStep + i), mask));
    }
    Values words;
    for (size_t i = 0; i < depths.front().size(); ++i)
      llvm::append_range(words, unit.zip(b, llvm::map_to_vector(
                                                depths, [&](const Values &row) {
                                                  return row[i];
                                                })));
    words.truncate(lanes.vectors);
    return words;
  }

  KernelBuilder &b;
  const MatrixUnit &unit;
  ArrayRef<Stream::Part> parts;
  SmallVector<GroupMask, 4> masks;

  unsigned tripSteps = 0;
  std::optional<Index> lastDepth;
  std::vector<Cursor> cursors;
  std::map<std::pair<unsigned, unsigned>, Values> loaded;
};
} // namespace

void sme::forEachStep(KernelBuilder &b, const MatrixUnit &unit,
                      ArrayRef<Stream> streams, Index run, Index depth,
                      unsigned unroll, function_ref<void(const Step &)> body) {
  std::vector<Reader> readers;
  Values pointers;
  for (const Stream &stream : streams)
    readers.emplace_back(b, unit, stream).appendPointers(run, pointers);

  auto emitTrip = [&](ValueRange from, Index first, unsigned steps,
                      std::optional<Index> lastDepth = std::nullopt) {
    for (Reader &reader : readers)
      reader.begin(from, steps, lastDepth);
    for (unsigned step = 0; step < steps; ++step) {
      auto get = [&](unsigned stream, unsigned part) {
        return readers[stream].get(part, step);
      };
      body({get, step % unsigned(16 / unit.wordBytes), b.add(first, step),
            step});
    }
    Values next;
    for (const Reader &reader : readers)
      reader.appendNextPointers(next);
    return next;
  };

  // Packed words end in zeros, but an operand in place may end within a word.
  bool endsExactly = llvm::any_of(streams, [](const Stream &stream) {
    return stream.walk.layout == Layout::SplitRows ||
           stream.walk.layout == Layout::Quads;
  });
  Index steps =
      endsExactly ? b.div(depth, unit.group) : b.ceilDiv(depth, unit.group);
  Index done = 0;
  auto emitLoop = [&](unsigned count) {
    Index trips = b.div(b.sub(steps, done), count);
    pointers = b.loop(0, trips, 1, pointers, [&](Index trip, ValueRange from) {
      return emitTrip(from, b.add(done, b.mul(trip, count)), count);
    });
    done = b.add(done, b.mul(trips, count));
  };

  // For a count that is at least half of what can be left.
  auto emitIfLeft = [&](unsigned count) {
    Index bit = Value(arith::AndIOp::create(b, b.get(steps), b.get(count)));
    pointers = b.ifElse(
        b.equal(bit, 0), [&] { return pointers; },
        [&] { return emitTrip(pointers, done, count); });
    done = b.add(done, bit);
  };

  emitLoop(unroll);
  auto emitRest = [&] {
    if (!steps.isConstant()) {
      unsigned shortestLoop = unroll;
      if (unroll > 8) {
        shortestLoop = 4;
        emitLoop(shortestLoop);
      }
      for (unsigned count = shortestLoop / 2; count > 0; count /= 2)
        emitIfLeft(count);
    } else if (unsigned rest = steps.getConstant() % unroll) {
      pointers = emitTrip(pointers, done, rest);
    }
    Index lastDepth = b.rem(depth, unit.group);
    if (endsExactly)
      b.ifThen(b.less(0, lastDepth),
               [&] { emitTrip(pointers, steps, 1, lastDepth); });
  };
  b.ifThen(b.less(b.mul(done, unit.group), depth), emitRest);
}
