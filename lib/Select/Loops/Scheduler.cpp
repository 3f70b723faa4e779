// Lists the schedules that fit a linalg op, and finds the cheapest.
//
// Each unit is tried with each form of the nest, each loop for the lanes, each
// block of rows and each unrolling. Only registers and the size of the code
// limit them here; what they are worth is for Cycles.cpp to say.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Scheduler.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Target/Requirement.h"

using namespace armature;

/// These bound the code of a trip, and the general registers that it takes.
constexpr unsigned kMaxTripInstructions = 256, kMaxTripVectors = 32,
                   kMaxPointers = 16;

/// Small visits to the SME unit take longer than modelled, and NEON's estimate
/// leaves out register copies that SVE does not need. So a move from the core
/// to SME, or from SVE to NEON, must bring the cycles down to this share.
constexpr double kShareToMove = 0.9;

/// Whether `schedule` is worth more code than the plainer `other`. On one unit
/// both have the same traffic, which must not hide the difference.
static bool isClearlyFaster(const Schedule &schedule, const Schedule &other) {
  if (schedule.usesZA() != other.usesZA())
    return schedule.time.getCycles() < kShareToMove * other.time.getCycles();
  bool leavesSVE = other.shape.isScalable() && !schedule.shape.isScalable();
  return schedule.time.busy <
         (leavesSVE ? kShareToMove : 0.995) * other.time.busy;
}

bool armature::needsSchedule(linalg::LinalgOp op) {
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  return op.hasPureBufferSemantics() && op.getNumDpsInits() > 0 &&
         !op->getParentOfType<linalg::LinalgOp>() &&
         !llvm::is_contained(sizes, 0) &&
         llvm::any_of(sizes, [](int64_t size) { return size != 1; });
}

/// Taking ZA from code that has it would save and restore all of it.
static bool canUseZA(Operation *op, const Target &target) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!target.has("sme") || !target.has(pstateSm1) || !target.has(pstateZa1) ||
      !function || op->getParentOfType<sme::StreamingOp>())
    return false;
  sme::FunctionState state = sme::getFunctionState(function);
  return !state.hasStorage() && !state.agnostic;
}

Scheduler::Scheduler(KernelBuilder &b, linalg::LinalgOp op,
                     const Target &target, bool unitInnerStrides)
    : op(op), isStreaming(sme::getMode(op) == sme::Mode::Streaming) {
  if (unitInnerStrides)
    request = op->getAttrOfType<ScheduleAttr>(scheduleAttrName);
  // Code that must run in either mode can count on no unit.
  bool strictFp = getOptions(op).strictFp;
  if (isStreaming && target.has("sme"))
    units.push_back(VectorUnit::createStreaming(target, strictFp));
  else if (sme::getMode(op) == sme::Mode::NonStreaming &&
           target.getVectorISA() != VectorISA::None)
    units.push_back(VectorUnit::create(target, strictFp));
  if (units.empty() || !(obstacle = findNestObstacle(op)).empty())
    return;
  if (!isStreaming && units.front()->getTraits().scalable && target.has("neon"))
    units.push_back(VectorUnit::createFixed(target, strictFp));

  obstacle = "its reduction cannot be reordered";
  ScalarBody body(op, *units.front());
  const LoopNest &nest = nests.emplace_back(
      buildLoopNest(b, op, body.getBlock(), unitInnerStrides));
  auto addOnUnits = [&](const LoopNest &form, Operation *source) {
    for (const std::unique_ptr<VectorUnit> &unit : units)
      addOnUnit(form, cast<linalg::LinalgOp>(source), *unit);
  };
  addOnUnits(nest, op);
  if (schedules.empty() || !unitInnerStrides)
    return;
  if (std::optional<LoopNest> joined = joinRows(b, nest))
    addOnUnits(nests.emplace_back(*joined), op);

  std::optional<LoopNest> copy = findCopy(op, nest), wide;
  // MVE's accesses must be aligned to their elements.
  if (copy && !target.isMProfile())
    wide = joinElements(b, op, *copy);
  if (wide && op->getNumOperands() == 2 &&
      op.getBlock()->without_terminator().empty()) {
    OwningOpRef<Operation *> wider(op->clone());
    for (BlockArgument argument : wider.get()->getRegion(0).getArguments())
      argument.setType(wide->operands.back().base.element);
    addOnUnits(nests.emplace_back(*wide), wider.get());
  }

  if (!canUseZA(op, target))
    return;
  streamingUnit = VectorUnit::createStreaming(target, strictFp);
  if (copy)
    addMatrixCopy(nests.emplace_back(wide ? *wide : *copy));
  else if (target.has("sme2"))
    addMatrixSum();
}

void Scheduler::addOnUnit(const LoopNest &nest, linalg::LinalgOp source,
                          const VectorUnit &unit) {
  Schedule base = {LoopKernel::Vector, &nest, &unit};
  auto addLoops = [&](ArrayRef<unsigned> loops, ReducedBody with) {
    ReducedBody &kept = bodies.emplace_back(std::move(with));
    base.body = &kept.body.getBlock();
    base.reductions = kept.reductions;
    for (unsigned loop : llvm::reverse(loops)) {
      base.vectorLoop = loop;
      addAlong(base);
    }
  };

  ScalarBody body(source, unit), plain = body.clone();
  SmallVector<unsigned> reduced = nest.getLoops(/*reduction=*/true);
  if (std::optional<ReducedBody> terms = findReductions(body, nest, unit)) {
    if (llvm::any_of(terms->reductions, [](auto &r) { return r.isOrdered; }))
      reduced = {reduced.back()};
    addLoops(reduced, std::move(*terms));
  } else if (std::optional<ReducedBody> key = findSearchKey(body, nest, unit)) {
    bodies.push_back({std::move(body), {}});
    base.searchBody = &bodies.back().body.getBlock();
    addLoops(reduced, std::move(*key));
    base.searchBody = nullptr;
  }
  plain.narrow(unit);
  addLoops(nest.getLoops(/*reduction=*/false), {std::move(plain), {}});
}

/// The widths that the lanes can have, the likeliest first.
static SmallVector<unsigned> getLaneWidths(const Schedule &schedule) {
  for (const Reduction &reduction : schedule.reductions)
    if (reduction.dot)
      return {reduction.dot->getOperandBits()};
  // A unit that extends as it loads takes lanes of the widest element.
  unsigned widest = std::max(schedule.summary.widestBits, 8U);
  if (schedule.unit->getTraits().predicated) {
    for (const Access &access : schedule.nest->operands)
      if (schedule.getRoute(access) == Route::Strided)
        widest = std::max(widest, schedule.unit->getStridedLaneBits(
                                      access.strides[schedule.vectorLoop]));
    return {widest};
  }
  // NEON fills a register with the narrowest, and spreads wider ones over up to
  // four. Half-filled registers make smaller tiles, and leave shorter tails.
  SmallVector<unsigned> widths = {
      std::max({schedule.summary.narrowestBits, widest / 4, 8U})};
  while (widths.back() < std::max(widest, std::min(2 * widths.front(), 32U)))
    widths.push_back(2 * widths.back());
  return widths;
}

void Scheduler::addAlong(Schedule base) {
  const LoopNest &nest = *base.nest;
  // Rows are joined only to fill the vectors that run along them.
  if (nest.joinedRows > 1 && base.vectorLoop != 1)
    return;
  llvm::SmallBitVector varying;
  for (const Access &access : nest.operands)
    varying.push_back(access.movesAlong(base.vectorLoop));
  base.summary = summarizeBody(*base.unit, *base.body, varying,
                               nest.loops[base.vectorLoop].indexDimension);
  if (Operation *scalar = base.summary.obstacle) {
    obstacle = scalar->hasTrait<OpTrait::IsTerminator>()
                   ? "the CPU has no vectors of its type"
                   : "the CPU has no vector form of its " +
                         scalar->getName().getStringRef().str();
    return;
  }
  base.strip.laneWise = base.summary.laneWise &&
                        (base.isAlongReduction() || !nest.hasReduction());
  for (unsigned bits : getLaneWidths(base)) {
    base.shape =
        base.unit->getVectorType(IntegerType::get(op.getContext(), bits));
    addBlocks(base);
  }
}

static unsigned countInstructions(const Schedule &schedule) {
  return schedule.summary.work.countInstructions() *
         schedule.countRegisters(schedule.summary.widestBits);
}

/// The most vectors of a row that a trip has registers and room for.
static unsigned getMostUnroll(const Schedule &schedule) {
  const LoopNest &nest = *schedule.nest;
  const VectorUnit::Traits &traits = schedule.unit->getTraits();
  bool carriesNothing = !schedule.blockLoop && !nest.hasReduction() &&
                        nest.loops[schedule.vectorLoop].size.isConstant();
  // MVE's eight registers hold several vectors only of a short body, and only
  // if no operand that the lanes share takes one throughout.
  if (traits.hardwareLoops && schedule.strip.laneWise)
    return carriesNothing && !schedule.takes(Route::Uniform)
               ? 2 * traits.registers /
                     std::max(countInstructions(schedule), 4U)
               : 1;
  unsigned each = countInstructions(schedule) +
                  llvm::count_if(nest.operands, [&](const Access &access) {
                    return access.movesAlong(schedule.vectorLoop);
                  });
  // With nothing carried, a trip can fill the registers a second time.
  bool refills = carriesNothing && !traits.predicated;
  return std::min(
      schedule.countLiveVectors() * (refills ? 2 : 1),
      std::min(kMaxTripInstructions / std::max(each, 1U), kMaxTripVectors) /
          schedule.blockSize);
}

/// Adds `base`, and each block of rows that might improve on it: a square to
/// transpose, the fields of a record, or rows that share loads and loops.
void Scheduler::addBlocks(const Schedule &base) {
  constexpr int64_t mostRows = 4;
  add(base, getMostUnroll(base));
  if (base.searchBody)
    return;
  const LoopNest &nest = *base.nest;
  unsigned registers = base.unit->getRegisterCount();
  SmallVector<unsigned> loops = nest.getLoops(false, base.vectorLoop);
  if (!base.isAlongReduction() && nest.hasReduction())
    loops.push_back(nest.getLoops(/*reduction=*/true).back());
  for (unsigned loop : llvm::reverse(loops))
    for (int64_t rows = 2; rows <= 16; ++rows) {
      Schedule blocked = base;
      blocked.blockLoop = loop;
      blocked.blockSize = rows;
      unsigned pointers = 0, values = countInstructions(base);
      for (const Access &access : nest.operands)
        if (!access.movesAlong(base.vectorLoop) && !access.isAccumulator)
          ++values;
        else if (!access.isAccumulator)
          pointers += blocked.countPointers(access, rows);
      // With few registers, only the lightest bodies have room for two rows.
      bool shares =
          (rows == 2 ? 2 * values < registers
                     : rows == mostRows && registers >= 4 * mostRows) &&
          (base.strip.laneWise || base.stepsPointers()) &&
          pointers <= kMaxPointers && getMostUnroll(blocked) > 0;
      if (rows <= nest.loops[loop].expectedSize &&
          (shares || blocked.takes(Route::Transposed) ||
           blocked.takes(Route::Interleaved)))
        add(blocked, getMostUnroll(blocked));
    }
}

void Scheduler::add(Schedule schedule, unsigned most) {
  SmallVector<int64_t> sizes =
      llvm::map_to_vector(schedule.nest->loops, [](const NestLoop &loop) {
        return loop.expectedSize;
      });
  // A vector loop is right at any unrolling, so it takes what is asked for.
  std::optional<unsigned> asked = request ? request.getUnroll() : std::nullopt;
  schedule.strip.unroll = asked.value_or(1);
  if (asked &&
      (!schedule.meets(request) || (schedule.usesZA() && asked > most)))
    asked.reset();
  uint64_t vectors = llvm::divideCeil(sizes[schedule.vectorLoop],
                                      schedule.shape.getNumElements());
  most = asked.value_or(std::min<uint64_t>(
      {std::max(most, 1U), llvm::bit_ceil(vectors), ScheduleAttr::maxUnroll}));
  // Partial results may take a quarter of the registers for each row, and half
  // in all.
  unsigned registers = schedule.unit->getRegisterCount(), mostSlots = 1;
  if (!schedule.reductions.empty() && !schedule.usesZA() &&
      llvm::none_of(schedule.reductions, [](auto &r) { return r.isOrdered; }))
    mostSlots = std::max(registers / std::max(4U, 2 * schedule.blockSize), 1U);
  Schedule &best = schedules.emplace_back();
  for (unsigned unroll = asked.value_or(1); unroll <= most; unroll *= 2)
    for (unsigned slots = 1; slots <= std::min(unroll, mostSlots); slots *= 2) {
      schedule.strip.unroll = unroll;
      schedule.slots = slots;
      schedule.time = estimateWithEntry(schedule, sizes);
      if (!best.nest || isClearlyFaster(schedule, best))
        best = schedule;
    }
}

Estimate Scheduler::estimateWithEntry(const Schedule &schedule,
                                      ArrayRef<int64_t> sizes) const {
  Estimate time = estimate(schedule, sizes);
  if (schedule.usesZA() && !isStreaming)
    time.busy += schedule.unit->getCostModel().getEntryCycles();
  return time;
}

const Schedule *
Scheduler::findBest(function_ref<bool(const Schedule &)> accepts) const {
  const Schedule *best = nullptr;
  for (const Schedule &schedule : schedules)
    if (accepts(schedule) && (!best || isClearlyFaster(schedule, *best)))
      best = &schedule;
  return best;
}

FailureOr<const Schedule *> Scheduler::choose() const {
  auto isRequested = [&](const Schedule &each) { return each.meets(request); };
  if (const Schedule *best = request ? findBest(isRequested) : nullptr)
    return best;
  // Folds may have changed an op since selection. And with no test of the
  // sizes, small ones would pay for the way to SME.
  if (!request || request.getCycles())
    return findBest([&](const Schedule &schedule) {
      return !schedule.usesZA() || isStreaming ||
             !linalg::LinalgOp(op).hasDynamicShape();
    });
  InFlightDiagnostic error = mlir::emitError(op->getLoc())
                             << request << " does not fit this op";
  if (schedules.empty())
    return error << ", which stays scalar: "
                 << (obstacle.empty() ? "no vector unit is at hand" : obstacle);
  error << "; these do:";
  std::vector<Schedule> ranked = schedules;
  llvm::sort(ranked, [](const Schedule &a, const Schedule &b) {
    return std::pair(a.time.getCycles(), a.time.busy) <
           std::pair(b.time.getCycles(), b.time.busy);
  });
  for (const Schedule &schedule : ranked)
    error.attachNote() << schedule.getAttr() << " takes about "
                       << std::llround(schedule.time.getCycles()) << " cycles";
  return error;
}

FailureOr<Choice> Scheduler::offerSchedules() const {
  FailureOr<const Schedule *> first = choose();
  if (failed(first))
    return failure();
  Choice choice = {op, scheduleAttrName, /*subject=*/"", {}};
  SmallVector<const Schedule *> offered = {*first};
  // Tests are fitted to every product of dynamic sizes, so those must be few.
  constexpr unsigned mostTestedLoops = 6;
  linalg::LinalgOp structured = op;
  if (*first && !request &&
      (!structured.hasDynamicShape() ||
       structured.getNumLoops() <= mostTestedLoops))
    offered.push_back(findBest([&](const Schedule &other) {
      return other.usesZA() != (*first)->usesZA();
    }));
  llvm::erase(offered, nullptr);

  // Only a choice between two needs to know the sizes at run time.
  KernelBuilder b(op);
  for (auto [loop, size] : llvm::enumerate(structured.getStaticLoopRanges())) {
    Value operand;
    unsigned position;
    if (ShapedType::isDynamic(size) && offered.size() > 1 &&
        succeeded(structured.mapIterationSpaceDimToOperandDim(loop, operand,
                                                              position)))
      choice.sizes.push_back(b.getSize(operand, position));
    else
      choice.sizes.push_back(ShapedType::isDynamic(size) ? assumedSize : size);
  }
  // SME pays off once the data outgrows L1, so samples must reach well past it.
  constexpr double largeNest = 1 << 18;
  auto countElements = [&] {
    return llvm::product_of(llvm::map_range(
        choice.getAssumedSizes(), [](int64_t n) { return double(n); }));
  };
  while (!choice.isStatic() && countElements() < largeNest)
    choice.sizeScale *= 2;

  for (const Schedule *schedule : offered) {
    auto estimateCycles = [this, schedule](ArrayRef<int64_t> ranges) {
      const LoopNest &nest = *schedule->nest;
      auto sizes = llvm::map_to_vector(nest.loops, [&](const NestLoop &loop) {
        double size = 1.0 / nest.joinedRows;
        for (unsigned dimension : loop.dimensions)
          size *= ranges[dimension];
        return loop.size.getConstantOr(std::clamp(size, 1.0, 1e18));
      });
      return estimateWithEntry(*schedule, sizes).getCycles() /
             (schedule->usesZA() ? kShareToMove : 1);
    };
    bool isOnUnit = schedule->usesZA() || isStreaming;
    uint64_t cycles = std::min(schedule->time.getCycles(), 1e18);
    choice.candidates.push_back({schedule->getAttr(cycles), "", "",
                                 estimateCycles, isOnUnit, isOnUnit});
  }
  return choice;
}
