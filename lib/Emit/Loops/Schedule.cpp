// Chooses which loop of a nest the lanes run along, and how far to unroll.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Schedule.h"

#include "llvm/Support/FormatVariadic.h"

using namespace armature;

/// In instructions: stepping and closing a loop, setting one up, and combining
/// a vector's lanes.
constexpr double kTripCost = 2, kLoopCost = 4, kAcrossLanesCost = 8;
/// A trip should be this many times as long as its overhead, but no longer than
/// kMaxTripCost instructions.
constexpr double kWorkPerOverhead = 32, kMaxTripCost = 256;
/// A vector of at most this many instructions is cheap to unroll further.
constexpr double kLightWork = 5;
/// Rows share their loads only in bodies up to this cost.
constexpr unsigned kMaxBlockedBodyCost = 48;
/// The reach of a load pair's immediate offset.
constexpr int64_t kNearBytes = 512;
constexpr unsigned kMaxCursors = 16;
/// A more elaborate schedule must cost less than this share of a plain one.
constexpr double kClearGain = 0.95;
/// See `pairsChains`: the costs of a body, and the vectors of a loop.
constexpr unsigned kShortestChain = 2, kLongestChain = 8;
constexpr int64_t kLongLoop = 32;
/// Bounds the size of the code.
constexpr double kMaxVectorsPerTrip = 32;
constexpr unsigned kMaxUnroll = 8, kMaxRecordFields = 4, kMaxSharedRows = 4;

Route Schedule::getRoute(const LoopNest &nest, const Access &access) const {
  Index stride = access.strides[vectorLoop];
  if (stride.is(0))
    return Route::Uniform;
  if (stride.is(1))
    return Route::Contiguous;
  if (!blockLoop || !unit->getTraits().fastShuffles ||
      !access.strides[*blockLoop].is(1) || access.isAccumulator)
    return Route::Strided;
  if (stride.is(blockSize) && blockSize <= kMaxRecordFields)
    return Route::Interleaved;
  return blockSize == shape.getNumElements() ? Route::Transposed
                                             : Route::Strided;
}

bool Schedule::transposes(const LoopNest &nest) const {
  return llvm::any_of(nest.operands, [&](const Access &access) {
    return getRoute(nest, access) == Route::Transposed;
  });
}

bool Schedule::overlapsLastStep(const LoopNest &nest, unsigned loop,
                                int64_t step) const {
  int64_t size = nest.loops[loop].size.getConstantOr(0);
  if (size < step || size % step == 0 || !transposes(nest) ||
      nest.getOutputs().size() != 1)
    return false;
  // An input that is walked as the output is may be the output.
  const Access &output = nest.operands.back();
  return !output.isAccumulator &&
         llvm::none_of(nest.operands, [&](const Access &access) {
           return access.isRead &&
                  getRoute(nest, access) == getRoute(nest, output);
         });
}

unsigned Schedule::countCursors(const LoopNest &nest, const Access &access,
                                unsigned rows) const {
  if (!access.base.address)
    return 0;
  if (rows == 1 || !stepsCursors() || !access.movesAlong(*blockLoop) ||
      getRoute(nest, access) > Route::Strided)
    return 1;
  int64_t bytes = getByteSize(access.base.element);
  int64_t apart = access.strides[*blockLoop].getConstantOr(kNearBytes);
  bool near = std::abs(apart) <= kNearBytes / bytes / rows;
  return near && !shape.isScalable() ? 1 : rows;
}

std::string Schedule::describe(const LoopNest &nest) const {
  std::string text = llvm::formatv(
      "vectorised with {0}: {1}{2} lanes along a {3} loop, {4} x {5} vectors a "
      "trip",
      unit->getTraits().name, shape.isScalable() ? "vscale x " : "",
      shape.getNumElements(),
      nest.loops[vectorLoop].isReduction ? "reduction" : "parallel", blockSize,
      strip.unroll);
  if (llvm::any_of(folds, [](const Fold &fold) { return fold.dot; }))
    text += ", with dot products";
  if (searchBody)
    text += ", as a search in two passes";
  for (auto [route, name] : {std::pair(Route::Strided, "strided"),
                             {Route::Transposed, "transposed"},
                             {Route::Interleaved, "interleaved"}})
    if (llvm::any_of(nest.operands, [&, wanted = route](const Access &access) {
          return getRoute(nest, access) == wanted;
        }))
      text += llvm::formatv(", with {0} accesses", name);
  return text;
}

namespace {
/// Completes and prices schedules that differ in their block alone.
class Scheduler {
public:
  Scheduler(const LoopNest &nest, const Schedule &base,
            const BodySummary &summary)
      : nest(nest), base(base), summary(summary),
        traits(base.unit->getTraits()),
        lanes(base.shape.getNumElements() * traits.expectedBits / 128),
        acrossLanes(nest.loops[base.vectorLoop].isReduction) {}

  Schedule withBlock(std::optional<unsigned> loop, unsigned size) const;

private:
  int64_t getSize(unsigned loop) const { return nest.loops[loop].expectedSize; }
  /// The registers that a vector of `bits`-wide elements takes.
  unsigned getParts(unsigned bits) const {
    return llvm::divideCeil(base.shape.getNumElements() * bits, 128);
  }
  double getAccessCost(const Schedule &schedule, const Access &access) const;
  double getVectorCost(const Schedule &schedule) const;
  unsigned countCursors(const Schedule &schedule) const;
  unsigned countRoom(const Schedule &schedule) const;
  bool pairsChains(const Schedule &schedule) const;
  unsigned chooseUnroll(const Schedule &schedule) const;

  const LoopNest &nest;
  const Schedule &base;
  const BodySummary &summary;
  const VectorUnit::Traits &traits;
  unsigned lanes;
  bool acrossLanes;
};
} // namespace

double Scheduler::getAccessCost(const Schedule &schedule,
                                const Access &access) const {
  if (!access.base.address)
    return 0;
  double parts = getParts(access.base.element.getIntOrFloatBitWidth());
  double cost = 0;
  switch (schedule.getRoute(nest, access)) {
  case Route::Uniform:
    cost = !acrossLanes &&
           llvm::any_of(nest.getLoops(true),
                        [&](unsigned loop) { return access.movesAlong(loop); });
    break;
  case Route::Contiguous:
    cost = parts;
    break;
  case Route::Strided:
    cost = base.unit->getStridedWork(access.strides[base.vectorLoop], lanes,
                                     !access.isOutput).countInstructions();
    break;
  case Route::Transposed:
    cost = parts * (1 + llvm::Log2_32(lanes));
    break;
  case Route::Interleaved:
    cost = 2.5 * parts;
    break;
  }
  cost *= access.isRead + access.isOutput;
  if (access.isAccumulator)
    for (unsigned loop : nest.getLoops(true))
      cost /= getSize(loop);
  else if (schedule.blockLoop && !access.movesAlong(*schedule.blockLoop))
    cost /= schedule.blockSize;
  return cost;
}

/// The instructions for one whole vector, loop overhead aside.
double Scheduler::getVectorCost(const Schedule &schedule) const {
  double cost = summary.work.countInstructions() * getParts(summary.widestBits);
  for (const Access &access : nest.operands)
    cost += getAccessCost(schedule, access);
  for (const Fold &fold : schedule.folds)
    cost += fold.isOrdered ? 2 * lanes : fold.getStateSize();
  return std::max(cost, 1.0);
}

unsigned Scheduler::countCursors(const Schedule &schedule) const {
  unsigned cursors = 0;
  for (const Access &access : nest.operands)
    if (access.movesAlong(base.vectorLoop) && !access.isAccumulator)
      cursors += schedule.countCursors(nest, access, schedule.blockSize);
  return cursors;
}

/// How many vectors of a row the registers hold at once.
unsigned Scheduler::countRoom(const Schedule &schedule) const {
  // What each vector of a trip keeps in registers. Its inputs count only where
  // all of a trip's loads come before its first store.
  bool blocksParallel =
      schedule.blockLoop && !nest.loops[*schedule.blockLoop].isReduction;
  bool loadsWait = !schedule.blockLoop &&
                   !llvm::all_of(nest.getOutputs(), [](const Access &output) {
                     return output.isAccumulator;
                   });
  unsigned live = 0;
  for (const Access &access : nest.operands)
    if (access.movesAlong(base.vectorLoop) &&
        (access.isAccumulator || (access.isRead && loadsWait)))
      live += getParts(access.base.element.getIntOrFloatBitWidth()) *
              (blocksParallel ? schedule.blockSize : 1);
  return llvm::bit_floor(
      std::max(3 * traits.registers / 4 / std::max(live, 1U), 1U));
}

/// Whether a core that runs in order gains by a second vector in each trip, so
/// that two chains of float ops fill each other's waits. That takes a tail of
/// its own, which only a long loop repays, and registers that a heavy body
/// lacks.
bool Scheduler::pairsChains(const Schedule &schedule) const {
  auto floats = llvm::count_if(*schedule.body, [](Operation &op) {
    return !op.hasTrait<OpTrait::ConstantLike>() &&
           llvm::any_of(op.getResultTypes(), llvm::IsaPred<FloatType>);
  });
  // An operand that the lanes share holds a register throughout.
  return !schedule.blockLoop &&
         llvm::all_of(nest.operands,
                      [&](const Access &access) {
                        return access.movesAlong(base.vectorLoop);
                      }) &&
         floats >= kShortestChain && summary.work.countInstructions() <= kLongestChain &&
         nest.getLoops(/*reduction=*/true).empty() &&
         nest.loops[base.vectorLoop].size.getConstantOr(0) >= kLongLoop * lanes;
}

unsigned Scheduler::chooseUnroll(const Schedule &schedule) const {
  if (traits.hardwareLoops && schedule.strip.laneWise)
    return pairsChains(schedule) ? 2 : 1;
  // With nothing carried, a trip can fill the registers a second time.
  bool refills = !traits.predicated && !schedule.blockLoop &&
                 nest.getLoops(/*reduction=*/true).empty() &&
                 nest.loops[base.vectorLoop].size.isConstant();
  double work = getVectorCost(schedule) * schedule.blockSize;
  double overhead = kTripCost + countCursors(schedule);
  // Whatever a loop of unknown length leaves over needs code, and runs slower.
  bool leavesLittle = nest.loops[base.vectorLoop].size.isConstant() ||
                      (!traits.scalable && work <= kLightWork);
  double limit = std::min<double>(
      {std::min(kWorkPerOverhead * overhead, kMaxTripCost) / work,
       countRoom(schedule) * (refills ? 2.0 : 1.0),
       kMaxVectorsPerTrip / schedule.blockSize,
       kMaxUnroll * (leavesLittle ? 2.0 : 1.0),
       static_cast<double>(getSize(base.vectorLoop)) / lanes});
  // What is left over runs a predicated vector at a time, so keep that short.
  if (traits.scalable)
    limit = std::min(limit, getSize(base.vectorLoop) / (4.0 * lanes));
  return llvm::bit_floor(static_cast<unsigned>(std::max(limit, 1.0)));
}

Schedule Scheduler::withBlock(std::optional<unsigned> loop,
                              unsigned size) const {
  Schedule schedule = base;
  schedule.blockLoop = loop;
  schedule.blockSize = size;
  schedule.strip.unroll = chooseUnroll(schedule);
  schedule.together = countRoom(schedule);
  if (countCursors(schedule) > kMaxCursors && size <= kMaxSharedRows && loop)
    return withBlock(std::nullopt, 1);
  // Enough independent sums to keep each pipe busy with a two-cycle step.
  unsigned pipes = base.unit->getTarget().getTuning().vectorPipes;
  if (llvm::none_of(base.folds, [](const Fold &f) { return f.isOrdered; }))
    schedule.slots = std::clamp(2 * pipes / size, 1U, schedule.strip.unroll);

  int64_t count = getSize(base.vectorLoop);
  double vectors = llvm::divideCeil(count, lanes);
  double row = vectors * getVectorCost(schedule);
  double overhead = vectors > 1 || traits.scalable ? kLoopCost : 0;
  if (!traits.hardwareLoops)
    overhead +=
        (kTripCost + countCursors(schedule)) * vectors / schedule.strip.unroll;
  // Each predicated trip has its own overhead, and computes its predicate.
  if (traits.scalable)
    overhead +=
        kLoopCost +
        2 * kTripCost * std::min(vectors, (schedule.strip.unroll + 1) / 2.0);
  else if (!nest.loops[base.vectorLoop].size.isConstant() &&
           !traits.hardwareLoops)
    overhead += 2 * kLoopCost + kTripCost * schedule.strip.unroll;
  if (!traits.predicated &&
      !schedule.overlapsLastStep(nest, base.vectorLoop, lanes)) {
    // The tail moves in pieces, and lane by lane where whole vectors shuffle.
    int64_t tail = count % lanes;
    row += (nest.loops[base.vectorLoop].size.isConstant() ? 1 : 3) *
           llvm::popcount<uint64_t>(tail) * nest.operands.size();
    for (const Access &access : nest.operands)
      if (schedule.getRoute(nest, access) > Route::Strided)
        row += getAccessCost(base, access) * tail / lanes;
  }
  row += overhead / size;
  if (acrossLanes) {
    double finish = base.folds.size() * (kAcrossLanesCost + 2 * schedule.slots);
    for (unsigned outer : nest.getLoops(true, base.vectorLoop))
      finish /= getSize(outer);
    row += finish;
  }
  schedule.cost = row / count;

  // The indices that fill no block take a whole one, or run one at a time.
  if (loop && schedule.overlapsLastStep(nest, *loop, size)) {
    schedule.cost *= static_cast<double>(llvm::alignTo(getSize(*loop), size)) /
                     getSize(*loop);
  } else if (loop) {
    double rest = static_cast<double>(getSize(*loop) % size) / getSize(*loop);
    schedule.cost += rest * (withBlock(std::nullopt, 1).cost - schedule.cost);
  }
  return schedule;
}

/// The width of the lanes: units that load and store across widths take the
/// widest element, and the others fill a register with the narrowest.
static unsigned chooseLaneBits(const LoopNest &nest, const Schedule &schedule,
                               const BodySummary &summary) {
  const VectorUnit &unit = *schedule.unit;
  for (const Fold &fold : schedule.folds)
    if (fold.dot)
      return fold.dot->getOperandBits();
  unsigned widest = std::max(summary.widestBits, 8U);
  if (!unit.getTraits().predicated) {
    // Filling lanes one at a time gains nothing from having more of them.
    unsigned bits = std::max({summary.narrowestBits, widest / 4, 8U});
    int64_t count = nest.loops[schedule.vectorLoop].expectedSize;
    while (bits < widest && count < 128 / bits)
      bits *= 2;
    return bits;
  }
  for (const Access &access : nest.operands)
    if (schedule.getRoute(nest, access) == Route::Strided)
      widest = std::max(
          widest, unit.getStridedLaneBits(access.strides[schedule.vectorLoop]));
  return widest;
}

/// `base` with the block that makes it cheapest, or with none.
static Schedule chooseBlock(const LoopNest &nest, const Schedule &base,
                            const BodySummary &summary) {
  const VectorUnit &unit = *base.unit;
  unsigned vectorLoop = base.vectorLoop;
  bool acrossLanes = nest.loops[vectorLoop].isReduction;
  SmallVector<unsigned> reductions = nest.getLoops(/*reduction=*/true);
  Scheduler scheduler(nest, base, summary);
  Schedule best = scheduler.withBlock(std::nullopt, 1);
  SmallVector<unsigned> blockLoops = nest.getLoops(false, vectorLoop);
  if (!acrossLanes && !reductions.empty())
    blockLoops.push_back(reductions.back());
  double toBeat = kClearGain * best.cost;
  for (unsigned loop : llvm::reverse(blockLoops)) {
    int64_t size = nest.loops[loop].expectedSize;
    SmallVector<int64_t> sizes;
    if (unit.getTraits().fastShuffles)
      sizes = {base.shape.getNumElements(),
               std::min<int64_t>(size, kMaxRecordFields)};
    if (unit.getRegisterCount() >= 4 * kMaxSharedRows)
      sizes.push_back(kMaxSharedRows);
    // With few registers, only the lightest bodies have room for two rows.
    if (2 * summary.work.countInstructions() < unit.getRegisterCount() && base.strip.laneWise)
      sizes.push_back(2);
    for (int64_t blockSize : sizes) {
      if (blockSize < 2 || blockSize > size)
        continue;
      Schedule blocked = scheduler.withBlock(loop, blockSize);
      bool shuffles = llvm::any_of(nest.operands, [&](const Access &access) {
        return blocked.getRoute(nest, access) > Route::Strided;
      });
      bool isLight = blockSize <= kMaxSharedRows &&
                     summary.work.countInstructions() * blockSize <= kMaxBlockedBodyCost;
      if ((shuffles || isLight) && blocked.cost < toBeat) {
        best = blocked;
        toBeat = best.cost;
      }
    }
  }
  return best;
}

std::optional<Schedule>
armature::scheduleAlong(const LoopNest &nest, unsigned vectorLoop,
                        const VectorUnit &unit, Block &body,
                        ArrayRef<Fold> folds, Operation *&obstacle) {
  llvm::SmallBitVector varying;
  for (const Access &access : nest.operands)
    varying.push_back(access.movesAlong(vectorLoop));
  BodySummary summary =
      summarizeBody(unit, body, varying, nest.loops[vectorLoop].dimension);
  if (summary.obstacle) {
    obstacle = summary.obstacle;
    return std::nullopt;
  }

  Schedule base;
  base.unit = &unit;
  base.body = &body;
  base.folds = folds;
  base.vectorLoop = vectorLoop;
  base.strip.laneWise =
      summary.laneWise && (nest.loops[vectorLoop].isReduction ||
                           nest.getLoops(/*reduction=*/true).empty());
  auto withLanes = [&](unsigned bits) {
    base.shape =
        unit.getVectorType(IntegerType::get(body.back().getContext(), bits));
    return chooseBlock(nest, base, summary);
  };
  unsigned bits = chooseLaneBits(nest, base, summary);
  Schedule best = withLanes(bits);
  // Half-filled registers transpose smaller tiles, and leave shorter tails.
  if (unit.getTraits().fastShuffles && bits < 32 &&
      bits == summary.narrowestBits &&
      llvm::none_of(folds, [](const Fold &fold) { return fold.dot; }))
    if (Schedule half = withLanes(2 * bits); half.cost < kClearGain * best.cost)
      best = half;
  return best;
}
