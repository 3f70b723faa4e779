// Estimates the cycles of a schedule, by following the loops that it emits.
//
// The estimate is built from the inside out: a trip of the innermost loop, the
// vector loop of a block of rows, and then all blocks. A trip takes as long as
// its busiest pipe, or as its wait for an accumulator. For a dot product of
// 1,000 floats on four pipes, with 8 vectors and 8 partial sums a trip, that is
// 31 trips of 16 loads at three a cycle, a short trip, and the final sum: about
// 190 cycles. With one partial sum, each trip would wait 8 x 3 cycles instead.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Schedule.h"

using namespace armature;

namespace {
/// A stretch of code: what it does, and how long it takes if run alone.
struct Span {
  Work work;
  double cycles = 0;

  Span operator+(const Span &next) const {
    return {work + next.work, cycles + next.cycles};
  }
  Span operator*(double times) const { return {work * times, cycles * times}; }
};

class Estimator {
public:
  Estimator(const Schedule &schedule, ArrayRef<int64_t> sizes)
      : schedule(schedule), nest(*schedule.nest), sizes(sizes),
        unit(*schedule.unit), model(unit.getCostModel()),
        count(sizes[schedule.vectorLoop]),
        lanes(unit.getExpectedLanes(schedule.shape)) {}

  Estimate estimate() const;

private:
  /// A core does not keep its busiest pipe quite fed while scalar instructions
  /// pass. That is what makes unrolling worth its code.
  Span price(const Work &work, double latency = 0) const {
    double scalars = work[Task::Scalar] + work[Task::Branch];
    bool isExposed = model.getCpu().isOutOfOrder && !schedule.usesZA();
    return {work, std::max(model.getCycles(work), latency) +
                      isExposed * scalars / model.getCpu().dispatchWidth / 3};
  }
  /// Repeats a span that does not wait for its last run.
  Span overlap(const Span &one, double times) const {
    if (times < 1 || one.work.countInstructions() == 0 ||
        !model.getCpu().isOutOfOrder)
      return one * times;
    double each =
        price(one.work, model.getOverlappedLatency(one.work, one.cycles))
            .cycles;
    return {one.work * times, one.cycles + (times - 1) * each};
  }
  /// From a first load to the first result.
  double getFirstLatency() const {
    return model.getLatency(Task::VectorLoad) +
           model.getLatency(Task::VectorFloat);
  }
  /// The trips of the parallel or the reduction loops that are not scheduled.
  double countTrips(bool reduction) const {
    double trips = 1;
    for (unsigned loop : nest.getLoops(reduction, schedule.vectorLoop))
      if (loop != schedule.blockLoop)
        trips *= sizes[loop];
    return trips;
  }
  /// Adds up `block` for each block of rows, and each row that is left over.
  Span coverBlockLoop(function_ref<Span(unsigned, double)> block) const {
    int64_t size = sizes[*schedule.blockLoop], rows = schedule.blockSize;
    if (size % rows == 0 ||
        schedule.overlapsLastStep(*schedule.blockLoop, rows))
      return block(rows, llvm::divideCeil(size, rows));
    auto [whole, rest] = std::div(size, rows);
    return block(rows, whole) + block(1, rest);
  }
  Work getAccessWork(const Access &access, unsigned rows, int64_t active) const;
  double addReductions(Work &arithmetic, unsigned vectors) const;
  Span getTrip(unsigned rows, unsigned vectors, int64_t active) const;
  Span getStrip(unsigned rows, unsigned vectors, int64_t active) const;
  Span getVectorLoop(unsigned rows) const;
  Span getRows(unsigned rows) const;
  Span getMatrixRows(unsigned rows) const;
  Work getMatrixAccess(const Access &access, int64_t elements) const;

  const Schedule &schedule;
  const LoopNest &nest;
  ArrayRef<int64_t> sizes;
  const VectorUnit &unit;
  CostModel model;
  /// The size of the vector loop, and the lanes at the usual vector length.
  int64_t count, lanes;
};
} // namespace

/// For one vector in each of `rows`, of which `active` lanes take part.
Work Estimator::getAccessWork(const Access &access, unsigned rows,
                              int64_t active) const {
  Route route = schedule.getRoute(access);
  if (!access.base.address || route == Route::Uniform)
    return {};
  bool isWhole = active == lanes || unit.getTraits().predicated;
  if (route > Route::Strided && (rows < schedule.blockSize || !isWhole))
    route = Route::Strided;
  double registers = schedule.countRegisters(8 * access.getBytes());
  // NEON moves part of a vector in a piece for each binary digit of its length.
  double pieces = isWhole ? 0 : llvm::popcount<uint64_t>(active);
  double shuffles = route == Route::Transposed ? llvm::Log2_32(lanes)
                                               : route == Route::Interleaved;
  // On Arm's cores with SVE, a store also takes a vector pipe for its data, and
  // a load pipe for its address. NEON's pairs make the latter negligible.
  bool storesShare = unit.getTarget().has("sve") && !unit.getTraits().streaming;
  auto getWork = [&](bool isLoad) -> Work {
    if (route == Route::Strided)
      return unit.getStridedWork(access.strides[schedule.vectorLoop],
                                 isWhole ? lanes : active, isLoad);
    double shared = !isLoad && storesShare ? registers : 0;
    return {{isLoad ? Task::VectorLoad : Task::VectorStore,
             isWhole ? registers : pieces},
            {Task::VectorShuffle, registers * shuffles + pieces + shared},
            {Task::Scalar, pieces},
            {Task::ScalarLoad, unit.getTraits().scalable * shared}};
  };
  Work work = getWork(true) * access.isRead + getWork(false) * access.isOutput;
  return work * (rows > 1 && access.movesAlong(*schedule.blockLoop) ? rows : 1);
}

/// Adds what joins one vector of terms to the partial results. Returns how long
/// a trip of so many `vectors` waits for them.
double Estimator::addReductions(Work &arithmetic, unsigned vectors) const {
  double registers = schedule.countRegisters(schedule.summary.widestBits);
  double wait = 0;
  for (const Reduction &reduction : schedule.reductions) {
    Task step = reduction.getStepTask();
    double steps = reduction.isOrdered ? lanes : reduction.dot ? 1 : registers;
    if (reduction.dot && isa<FloatType>(reduction.type))
      steps = 2;
    // A product fuses with the sum that it joins.
    Value term = schedule.body->back().getOperand(reduction.output);
    if (step == Task::VectorFloat && !reduction.isOrdered &&
        term.getDefiningOp<arith::MulFOp>())
      step = Task::VectorMultiply;
    else
      arithmetic[step] += steps;
    arithmetic[Task::VectorMultiply] += reduction.watchesNaN;
    wait = std::max(wait, model.getLatency(step) * vectors / schedule.slots *
                              (reduction.isOrdered ? lanes : 1));
  }
  return wait;
}

/// A trip of the innermost loop.
Span Estimator::getTrip(unsigned rows, unsigned vectors, int64_t active) const {
  double registers = schedule.countRegisters(schedule.summary.widestBits);
  Work memory, arithmetic = schedule.summary.work * registers,
               overhead = {{Task::Scalar, 1}, {Task::Branch, 1}};
  // How long the next trip waits for an accumulator.
  double wait = 0;
  for (auto [access, argument] :
       llvm::zip(nest.operands, schedule.body->getArguments())) {
    if (!access.isAccumulator) {
      memory += getAccessWork(access, rows, active);
      // SVE's immediate offsets reach eight vectors.
      overhead[Task::Scalar] +=
          schedule.countPointers(access, rows) *
          (schedule.shape.isScalable() && vectors > 8 ? 3 : 1);
      // NEON's multiply-add overwrites its addend, so each row copies a shared
      // one.
      if (rows > 1 && !schedule.shape.isScalable() &&
          !access.movesAlong(*schedule.blockLoop) &&
          llvm::any_of(argument.getUsers(), llvm::IsaPred<arith::AddFOp>))
        arithmetic[Task::VectorInteger] += arithmetic[Task::VectorMultiply] > 0;
    } else if (!schedule.isAlongReduction()) {
      wait = model.getLatency(Task::VectorFloat) *
             (access.movesAlong(schedule.blockLoop.value_or(0)) ? 1 : rows);
    }
  }
  wait = std::max(wait, addReductions(arithmetic, vectors));
  if (schedule.searchBody) {
    // The second pass computes the keys again, and tests for the best.
    memory = memory * 2;
    arithmetic += arithmetic + Work{{Task::VectorInteger, 2}};
    overhead += overhead + Work{{Task::VectorReduce, 1}, {Task::Branch, 1}};
  }
  arithmetic = arithmetic * rows;
  Work work = (memory + arithmetic) * vectors;
  if (model.getCpu().isOutOfOrder)
    return price(work + overhead, wait);
  // In order, other trips cover none of this one's waits.
  if (!unit.getTraits().hardwareLoops)
    return price(work + overhead) + price({}, getFirstLatency() + wait);
  // MVE overlaps a vector's arithmetic only with the accesses on either side of
  // it, by a cycle each. The other vectors of a trip can go between.
  double apart = model.getCycles(memory) + model.getCycles(arithmetic);
  Span trip = price(work, (apart - 4 * rows) * vectors + 2);
  // What uses a gather waits for its last lane. Nothing waits for a scatter.
  trip.cycles += llvm::any_of(nest.operands, [&](const Access &access) {
    return access.isRead && schedule.getRoute(access) == Route::Strided;
  });
  // A hardware loop is free, but LLVM does not interleave the sums of two rows.
  if (schedule.summary.laneWise && !schedule.searchBody)
    return trip + price({}, schedule.isAlongReduction() ? rows - 1 : 0);
  return trip + price(overhead);
}

/// A trip of the vector loop. With lanes along a parallel loop, it holds the
/// reduction loops, and loads and stores the accumulators around them.
Span Estimator::getStrip(unsigned rows, unsigned vectors,
                         int64_t active) const {
  if (schedule.isAlongReduction() || !nest.hasReduction())
    return getTrip(rows, vectors, active);
  Work around = {{Task::Scalar, 4}, {Task::Branch, 1}};
  for (const Access &output : nest.getOutputs())
    if (output.isAccumulator)
      around += getAccessWork(output, rows, active) * vectors;
  auto repeat = [&](unsigned block, double times) {
    return getTrip(block, vectors, active) * times;
  };
  bool blocksReduction =
      schedule.blockLoop && nest.loops[*schedule.blockLoop].isReduction;
  return price(around, model.getLatency(Task::VectorLoad)) +
         (blocksReduction ? coverBlockLoop(repeat) : repeat(rows, 1)) *
             countTrips(/*reduction=*/true);
}

/// The whole vector loop of a block of rows; see VectorUnit::stripMine.
Span Estimator::getVectorLoop(unsigned rows) const {
  const VectorUnit::Traits &traits = unit.getTraits();
  bool isStatic = nest.loops[schedule.vectorLoop].size.isConstant();
  int64_t unroll = schedule.strip.unroll, left = count / lanes;
  // Pointers to set up, and a hardware loop's count and first instruction.
  Span span = price(
      {{Task::Scalar, nest.operands.size() +
                          (traits.hardwareLoops && left > unroll ? 6 : 0)}});
  // A loop whose trips are not known has to work them out, and may be skipped.
  Span test = price({{Task::Scalar, 3}, {Task::Branch, 1}}) *
              (!isStatic || traits.scalable);
  auto addLoop = [&](int64_t vectors, int64_t trips, int64_t active) {
    span = span + test;
    if (trips == 0)
      return;
    Span strip = getStrip(rows, vectors, active);
    span = span + (schedule.isAlongReduction() ? strip * trips
                                               : overlap(strip, trips));
    left -= vectors * trips;
  };
  if (!isStatic || left >= unroll)
    addLoop(unroll, left / unroll, lanes);
  int64_t tail = count % lanes;
  if (traits.scalable) {
    // Both loops set up their pointers, and each predicated trip its predicate.
    int64_t trips = left + (tail > 0);
    addLoop(1, trips, lanes);
    span = span + Span{{{Task::Scalar, 1}, {Task::Predicate, 1}}} * trips +
           price({{Task::Scalar, rows * nest.operands.size()}},
                 model.getLatency(Task::Predicate));
  } else {
    if (isStatic ? left > 0 : unroll >= 16)
      addLoop(isStatic ? left : unroll / 4, isStatic ? 1 : left * 4 / unroll,
              lanes);
    if (unroll > 1)
      addLoop(1, left, lanes);
    bool overlaps = schedule.overlapsLastStep(schedule.vectorLoop, lanes);
    addLoop(1, tail > 0, overlaps ? lanes : tail);
    if (tail > 0 && !traits.predicated)
      span = span + test * nest.operands.size();
  }
  return span;
}

/// All work on a block of rows.
Span Estimator::getRows(unsigned rows) const {
  Span span = getVectorLoop(rows);
  double latency = getFirstLatency();
  if (!schedule.isAlongReduction())
    return span + price({}, latency);

  // The partial results are combined pairwise, and then their lanes.
  Work finish;
  for (const Reduction &reduction : schedule.reductions)
    finish += {{reduction.getStepTask(), 2 * schedule.slots},
               {Task::VectorReduce, !reduction.isOrdered},
               {Task::ScalarLoad, 1},
               {Task::ScalarStore, 1}};
  // They wait for the pieces of a last vector, which come one after another.
  if (!unit.getTraits().predicated)
    latency *= 1 + llvm::popcount<uint64_t>(count % lanes);
  // A search runs its scalar body on a strip that holds the best key.
  if (Block *body = schedule.searchBody) {
    Span element = price({{Task::Scalar, body->getOperations().size() + 2}},
                         getFirstLatency() / 2);
    span = span + element * std::min(count, schedule.strip.unroll * lanes);
  }
  latency +=
      model.getLatency(Task::VectorReduce) +
      llvm::Log2_32(schedule.slots) * model.getLatency(Task::VectorFloat);
  return span * countTrips(/*reduction=*/true) + price(finish * rows, latency);
}

/// The SME unit's access to contiguous `elements`. It moves whole vectors of
/// memory, so one that straddles two costs both.
Work Estimator::getMatrixAccess(const Access &access, int64_t elements) const {
  int64_t vector = unit.getTraits().expectedBits / 8;
  int64_t bytes = elements * access.getBytes();
  int64_t boundary = std::min<int64_t>(llvm::bit_ceil<uint64_t>(bytes), vector);
  bool isAligned = llvm::all_of(access.strides, [&](Index stride) {
    return stride.is(1) ||
           stride.getConstantOr(1) * access.getBytes() % boundary == 0;
  });
  double vectors = double(bytes) / vector;
  vectors = isAligned ? std::ceil(vectors) : vectors + 1;
  // A load takes two vectors' time, even for less.
  if (!access.isOutput)
    return {{Task::VectorLoad, std::max(vectors, 2.0)}, {Task::Scalar, 2}};
  return {{Task::VectorStore, vectors}, {Task::Scalar, 3}, {Task::Branch, 1}};
}

/// The whole vector loop of a block of rows, on the SME unit.
Span Estimator::getMatrixRows(unsigned rows) const {
  const Access &input = nest.operands.front(), &output = nest.operands.back();
  auto cover = [&](int64_t step, function_ref<Span(int64_t)> chunk) {
    auto [whole, rest] = std::div(count, step);
    return chunk(step) * whole + chunk(rest) * (rest > 0);
  };
  int64_t group = Schedule::groupSize * lanes;
  if (schedule.kernel == LoopKernel::MatrixCopy)
    return cover(group, [&](int64_t length) {
      return price(getMatrixAccess(input, length) +
                   getMatrixAccess(output, length) + Work{{Task::Scalar, 4}});
    });
  if (schedule.zipsRows())
    return cover(lanes, [&](int64_t width) {
      return price(getMatrixAccess(input, width) * rows +
                   getMatrixAccess(output, width * rows) +
                   Work{{Task::VectorShuffle, rows}});
    });
  // ZA is not renamed, so a tile's loads and stores wait for each other.
  if (schedule.kernel == LoopKernel::MatrixTranspose)
    return cover(lanes, [&](int64_t width) {
      return price(getMatrixAccess(input, width) * rows) +
             price(getMatrixAccess(output, rows) * width) +
             price({}, model.getLatency(Task::VectorLoad));
    });

  Task step = isa<BFloat16Type, Float16Type>(input.base.element)
                  ? Task::GroupFloatDot
                  : Task::GroupMultiply;
  auto addTerms = [&](unsigned groups) {
    Work work = getMatrixAccess(input, group) * nest.numInputs +
                Work{{step, Schedule::groupSize}};
    return price(work * groups, model.getLatency(step));
  };
  unsigned unroll = schedule.strip.unroll;
  double depth = countTrips(/*reduction=*/true);
  double move = model.getLatency(Task::ZAMove);
  if (!schedule.isAlongReduction())
    return (addTerms(unroll) * depth + price({}, 2 * move)) *
           llvm::divideCeil(count, group * unroll);
  int64_t whole = count / (group * unroll);
  int64_t rest = llvm::divideCeil(count % (group * unroll), group);
  Work finish = {{Task::ZAMove, 2 * unroll},
                 {Task::VectorFloat, Schedule::groupSize},
                 {Task::VectorReduce, 1}};
  return (addTerms(rows * unroll) * whole + addTerms(rows) * rest) * depth +
         price(finish * rows, 2 * move + model.getLatency(Task::VectorReduce)) +
         price({}, move);
}

Estimate Estimator::estimate() const {
  double trips = countTrips(/*reduction=*/false);
  auto repeat = [&](unsigned rows, double times) {
    return schedule.usesZA() ? getMatrixRows(rows) * (times * trips)
                             : overlap(getRows(rows), times * trips);
  };
  Span span;
  if (schedule.kernel == LoopKernel::MatrixTranspose) {
    auto [whole, rest] = std::div(sizes[*schedule.blockLoop], lanes);
    span = repeat(lanes, whole) + repeat(rest, rest > 0);
  } else if (schedule.blockLoop &&
             !nest.loops[*schedule.blockLoop].isReduction) {
    span = coverBlockLoop(repeat) + price({{Task::Scalar, 4}}) * trips;
  } else {
    span = repeat(1, 1);
  }
  // Joined rows first copy their per-column operand an element at a time, and
  // leave some rows over.
  if (nest.joinedRows > 1)
    span = span + price({{Task::ScalarStore, count}, {Task::Scalar, count}}) +
           getRows(1);

  double bytes = 0;
  for (const Access &access : nest.operands) {
    double elements = 1;
    for (auto [loop, size] : llvm::enumerate(sizes))
      elements *= access.movesAlong(loop) ? size : 1;
    bytes += access.base.address ? elements * access.getBytes() : 0;
  }
  return {span.cycles, model.getCycles(model.getTraffic(bytes, bytes))};
}

Estimate armature::estimate(const Schedule &schedule, ArrayRef<int64_t> sizes) {
  return Estimator(schedule, sizes).estimate();
}
