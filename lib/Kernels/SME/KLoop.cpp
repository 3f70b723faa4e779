// The loop over K of the SME micro-kernels: four steps a trip, and then single
// steps. The core runs ahead of the SME unit, so more unrolling gains nothing.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KLoop.h"

#include "VectorGroups.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Kernels/Cursor.h"

#include <deque>

using namespace armature;
using namespace armature::sme;

/// Whether a step loads each position along K on its own.
static bool hasRows(Layout layout) {
  return layout == Layout::Rows || layout == Layout::VerticalRows;
}

/// The vectors in each load of a step.
static unsigned getLoadSize(const MatrixUnit &unit, Layout layout,
                            unsigned vectors) {
  if (layout == Layout::VerticalRows)
    return getRegroupedSize(vectors);
  return llvm::bit_ceil(layout == Layout::Rows
                            ? llvm::divideCeil(vectors, unsigned(unit.kGroup))
                            : vectors);
}

Work sme::getLoadWork(const MatrixUnit &unit, Layout layout, unsigned vectors) {
  if (layout == Layout::Strips)
    return {{Task::VectorLoad, vectors}};
  // About half of the loads straddle a cache line, which takes as long as two
  // more vectors.
  int64_t size = getLoadSize(unit, layout, vectors);
  int64_t loads = hasRows(layout) ? unit.kGroup : 1;
  return {{Task::VectorLoad, loads * (size + 1)},
          {Task::VectorShuffle, layout == Layout::Rows ? loads * size : 0}};
}

namespace {
/// Loads one stream.
class Reader {
public:
  Reader(KernelBuilder &b, const MatrixUnit &unit, const Stream &stream)
      : b(b), unit(unit), stream(stream), panel(stream.panel),
        stridesPerStep(hasRows(panel.layout) ? unit.kGroup : 1),
        stride(b, b.mul(panel.operand.kStride, unit.kGroup / stridesPerStep)),
        lanes(b.sub(panel.lanes, stream.firstLane)) {}

  /// Appends the addresses at which `run` begins: one, or one for each strip.
  void appendFirst(Index run, Values &addresses) const {
    for (unsigned i = 0; i < countCursors(); ++i) {
      // A strip past the last repeats the first.
      Index lane = b.add(stream.firstLane, b.mul(unit.words, i));
      if (i > 0)
        lane = b.select(b.less(lane, panel.lanes), lane, stream.firstLane);
      addresses.push_back(panel.getAddress(b, lane, run).address);
    }
  }

  /// Starts an iteration of `steps` steps, and removes this stream's pointers
  /// from the front of `addresses`. If `shortK` is set, there is one step,
  /// whose words have only so many elements.
  void begin(ValueRange &addresses, unsigned steps,
             std::optional<Index> shortK) {
    tripSteps = steps;
    lastK = shortK;
    cursors.clear();
    for (Value address : addresses.take_front(countCursors()))
      cursors.emplace_back(b, Pointer{address, panel.operand.getElementType()},
                           stride);
    addresses = addresses.drop_front(countCursors());
    loaded.assign(steps, {});
  }

  Values get(unsigned step) {
    if (loaded[step].empty())
      load(step);
    return loaded[step];
  }

  void appendNext(Values &addresses) const {
    for (const Cursor &cursor : cursors)
      addresses.push_back(cursor.leave(tripSteps * stridesPerStep).address);
  }

private:
  unsigned countCursors() const {
    return panel.layout == Layout::Strips ? stream.vectors : 1;
  }
  GroupMask getMask(Index elements) const {
    return unit.getMask(b, unit.operandType,
                        getLoadSize(unit, panel.layout, stream.vectors),
                        elements);
  }

  /// Fills `loaded` for `step`, and for those that share its loads.
  void load(unsigned step) {
    if (panel.layout == Layout::Words) {
      loaded[step] = unit.load(b, cursors[0].get(step),
                               getMask(b.mul(lanes, unit.kGroup)));
    } else if (panel.layout == Layout::Strips) {
      GroupMask all = unit.getMask(b, unit.operandType, tripSteps);
      for (Cursor &cursor : cursors)
        for (auto [own, vector] :
             llvm::zip_equal(loaded, unit.load(b, cursor.get(0), all)))
          own.push_back(vector);
    } else if (panel.layout == Layout::Quads) {
      Value mask, memory = b.view(cursors[0].get(step));
      if (tripSteps == 1)
        mask =
            unit.getVectors()
                .getFirstLanes(b, unit.operandType, lastK.value_or(unit.kGroup))
                .mask;
      Value quad =
          sve::LoadQuadOp::create(b, unit.operandType, memory, b.get(0), mask);
      std::fill_n(&loaded[step], std::min(tripSteps, unit.getQuadWords()),
                  Values{quad});
    } else {
      loaded[step] = loadRows(step);
    }
  }

  Values loadRows(unsigned step) {
    SmallVector<Values, 4> rows;
    for (unsigned i = 0; i < unit.kGroup; ++i) {
      Index existing = lastK ? b.select(b.less(i, *lastK), lanes, 0) : lanes;
      rows.push_back(unit.load(b, cursors[0].get(step * stridesPerStep + i),
                               getMask(existing)));
    }
    // If K is odd, the last word lacks its second f16 or bf16. A -0.0 there
    // keeps the sign of a zero sum.
    if (lastK && !panel.isLeft && unit.hasSignedPadding(*lastK))
      llvm::fill(rows.back(), getEmptySum(b, unit.operandType));

    bool zips = panel.layout == Layout::Rows;
    Values vectors;
    for (const Values &group : regroup(
             b, rows, zips ? rows[0].size() : stream.vectors, /*pins=*/!zips))
      llvm::append_range(vectors, zips ? unit.zip(b, group) : group);
    return vectors;
  }

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Stream &stream;
  const Panel &panel;
  unsigned stridesPerStep;
  /// Multi-vector loads take no offset, so the pointer moves for each of them.
  Stride stride;
  /// The lanes from `firstLane` to the end of the panel.
  Index lanes;

  // Of the current trip.
  unsigned tripSteps = 0;
  std::optional<Index> lastK;
  std::vector<Cursor> cursors;
  SmallVector<Values, stepsPerTrip> loaded;
};
} // namespace

/// Packed words end in zeros, but an operand in place may end within a word.
static bool endsExactly(ArrayRef<Stream> streams) {
  return llvm::any_of(streams, [](const Stream &stream) {
    return hasRows(stream.panel.layout) || stream.panel.layout == Layout::Quads;
  });
}

/// The steps of a run that load whole words.
static Index countWholeSteps(KernelBuilder &b, const MatrixUnit &unit,
                             ArrayRef<Stream> streams) {
  Index k = streams.front().panel.k;
  return endsExactly(streams) ? b.div(k, unit.kGroup)
                              : b.ceilDiv(k, unit.kGroup);
}

Index sme::countTrips(KernelBuilder &b, const MatrixUnit &unit,
                      ArrayRef<Stream> streams) {
  return b.mul(streams.front().panel.outerK,
               b.div(countWholeSteps(b, unit, streams), stepsPerTrip));
}

/// The unit of a `Pace`'s rate.
constexpr int64_t onePiece = int64_t(1) << 32;

Pace::Pace(KernelBuilder &b, Index count, Index trips)
    : rate(b.ceilDiv(b.mul(count, onePiece), b.max(trips, 1))) {}

void Pace::forEachDue(KernelBuilder &b, Index trip,
                      function_ref<void(Index)> body) const {
  // LLVM would give each address a counter of its own, and spill them.
  Index done = b.mul(b.opaque(trip), rate);
  b.loop(b.div(done, onePiece), b.div(b.add(done, rate), onePiece), 1,
         [&](Index piece) { body(b.opaque(piece)); });
}

void sme::forEachStep(KernelBuilder &b, const MatrixUnit &unit,
                      ArrayRef<Stream> streams,
                      function_ref<void(const Step &)> body,
                      function_ref<void(Index)> sideWork) {
  std::deque<Reader> readers;
  for (const Stream &stream : streams)
    readers.emplace_back(b, unit, stream);
  Index k = streams.front().panel.k;
  Index steps = countWholeSteps(b, unit, streams);

  b.loop(0, streams.front().panel.outerK, 1, [&](Index run) {
    auto emitTrip = [&](ValueRange addresses, Index first, unsigned count,
                        std::optional<Index> shortK = std::nullopt) {
      for (Reader &reader : readers)
        reader.begin(addresses, count, shortK);
      for (unsigned step = 0; step < count; ++step)
        body({[&](size_t stream) { return readers[stream].get(step); },
              step % unit.getQuadWords(), run,
              b.mul(b.add(first, step), unit.kGroup)});
      Values next;
      for (const Reader &reader : readers)
        reader.appendNext(next);
      return next;
    };
    Values addresses;
    for (const Reader &reader : readers)
      reader.appendFirst(run, addresses);
    Index done = 0;
    for (unsigned count : {unsigned(stepsPerTrip), 1U}) {
      Index end = b.roundDown(steps, count);
      addresses =
          b.loop(done, end, count, addresses, [&](Index first, ValueRange at) {
            Values next = emitTrip(at, first, count);
            if (sideWork && count == stepsPerTrip)
              sideWork(b.add(b.mul(run, b.div(steps, stepsPerTrip)),
                             b.div(first, stepsPerTrip)));
            return next;
          });
      done = end;
    }
    if (Index rest = b.rem(k, unit.kGroup); endsExactly(streams))
      b.ifThen(b.less(0, rest), [&] { emitTrip(addresses, steps, 1, rest); });
  });
}
