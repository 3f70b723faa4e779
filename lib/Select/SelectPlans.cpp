// Chooses a plan for each op of a module, by the modelled cycles of them all.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Loops/Scheduler.h"

#include "armature/Select/Passes.h"
#include "armature/Select/Planner.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>

namespace armature {
#define GEN_PASS_DEF_SELECTPLANSPASS
#include "armature/Select/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Where the innermost strides of `op` are known only at run time, they are
/// nearly always 1. Gives that case a copy of the op, and leaves all others to
/// the portable kernel.
static void specializeUnitStrides(ContractionOp op) {
  auto open = llvm::filter_to_vector(op->getOperands(), hasOpenInnerStride);
  if (getRequestedPlan(op) || open.empty())
    return;
  KernelBuilder b(op);
  auto emitContiguous = [&] {
    IRMapping mapping;
    for (Value operand : open) {
      auto type = cast<MemRefType>(operand.getType());
      auto [strides, offset] = type.getStridesAndOffset();
      strides.back() = 1;
      type = MemRefType::Builder(type).setLayout(
          b.getAttr<StridedLayoutAttr>(offset, strides));
      mapping.map(operand, memref::CastOp::create(b, type, operand));
    }
    b.clone(*op, mapping);
  };
  b.ifThen(hasUnitInnerStrides(b, op), emitContiguous, [&] {
    cast<ContractionOp>(b.clone(*op)).setKernel(portableKernelName);
  });
  op.erase();
}

/// How often the loops around `op` run it.
static double countRuns(Operation *op) {
  constexpr uint64_t assumedTrips = 8;
  double runs = 1;
  while (auto loop = op->getParentOfType<scf::ForOp>()) {
    std::optional<APInt> trips = loop.getStaticTripCount();
    runs *= double(trips ? std::max<uint64_t>(trips->getLimitedValue(), 1)
                         : assumedTrips);
    op = loop;
  }
  return runs;
}

/// The bytes that `producer` writes and `consumer` then touches in all their
/// runs, as far as they can still be in the core's cache.
static double countSharedBytes(Operation *producer, Operation *consumer,
                               const Target &target) {
  auto getRoot = [](Value view) -> Value {
    auto buffer = dyn_cast<MemrefValue>(view);
    return buffer ? memref::skipViewLikeOps(buffer) : nullptr;
  };
  double bytes = 0;
  for (Value output : cast<DestinationStyleOpInterface>(producer).getDpsInits())
    if (llvm::is_contained(llvm::map_range(consumer->getOperands(), getRoot),
                           getRoot(output))) {
      auto type = cast<MemRefType>(output.getType());
      double own = type.getElementType().isIntOrFloat()
                       ? double(getByteSize(type.getElementType()))
                       : 8;
      for (int64_t size : type.getShape())
        own *= double(ShapedType::isDynamic(size) ? assumedSize : size);
      bytes += own;
    }
  double turns = std::min(countRuns(producer), countRuns(consumer));
  return std::min(bytes * countRuns(producer),
                  turns * target.getTuning().l1Bytes);
}

/// What it costs that `bytes` change hands between two candidates.
static double getCrossingCycles(const Candidate &from, const Candidate &to,
                                double bytes, const CostModel &model) {
  if (from.writesOnMatrixUnit == to.readsOnMatrixUnit)
    return 0;
  return model.getCycles(
      {{to.readsOnMatrixUnit ? Task::ByteToMatrixUnit : Task::ByteFromL2,
        bytes}});
}

/// What `candidate` of `choice` pays to take data from the `settled` ops before
/// it, or to give data to those after it. They often share one buffer, so only
/// the dearest counts.
static double getSettledCycles(const Choice &choice, const Candidate &candidate,
                               ArrayRef<Choice> settled, const Target &target) {
  double cycles = 0;
  for (const Choice &other : settled) {
    const Candidate *from = &candidate, *to = &other.candidates.front();
    Operation *producer = choice.op, *consumer = other.op;
    if (&other < &choice) {
      std::swap(from, to);
      std::swap(producer, consumer);
    }
    double bytes = countSharedBytes(producer, consumer, target);
    cycles = std::max(cycles,
                      getCrossingCycles(*from, *to, bytes, CostModel(target)));
  }
  return cycles;
}

/// The candidate of each choice that makes the whole run of them fastest. This
/// is Viterbi's algorithm: each candidate remembers the best way to reach it.
/// An op with one candidate is *settled*. It is no step, so that a fill between
/// two products does not hide them from each other.
static SmallVector<size_t> findFastestRun(ArrayRef<Choice> choices,
                                          const Target &target) {
  struct Path {
    double cycles = INFINITY;
    size_t previous = 0;
  };
  auto isSettled = [](const Choice &each) {
    return each.candidates.size() == 1;
  };
  CostModel model(target);
  SmallVector<const Choice *> steps;
  SmallVector<SmallVector<Path>> paths;
  for (auto [place, choice] : llvm::enumerate(choices)) {
    if (isSettled(choice))
      continue;
    const Choice *last = steps.empty() ? nullptr : steps.back();
    ArrayRef<Choice> before(last ? last + 1 : choices.begin(), &choice);
    ArrayRef<Choice> after =
        choices.drop_front(place + 1).take_while(isSettled);
    SmallVector<Path> reached(choice.candidates.size());
    double bytes = last ? countSharedBytes(last->op, choice.op, target) : 0;
    for (auto [candidate, path] : llvm::zip_equal(choice.candidates, reached)) {
      if (!candidate.isRequested)
        continue;
      if (!last)
        path.cycles = 0;
      for (size_t i = 0; last && i < paths.back().size(); ++i) {
        double cycles =
            paths.back()[i].cycles +
            getCrossingCycles(last->candidates[i], candidate, bytes, model);
        if (cycles < path.cycles)
          path = {cycles, i};
      }
      path.cycles += choice.estimateCycles(candidate) * countRuns(choice.op) +
                     getSettledCycles(choice, candidate, before, target) +
                     getSettledCycles(choice, candidate, after, target);
    }
    steps.push_back(&choice);
    paths.push_back(reached);
  }

  SmallVector<size_t> chosen(choices.size());
  size_t taken = 0;
  for (size_t step = steps.size(); step-- > 0;) {
    auto *fastest = llvm::min_element(
        paths[step], [](Path x, Path y) { return x.cycles < y.cycles; });
    taken = step + 1 == steps.size() ? fastest - paths[step].begin()
                                     : paths[step + 1][taken].previous;
    chosen[steps[step] - choices.begin()] = taken;
  }
  return chosen;
}

/// Keeps the ops that share weights to one layout of them, if they all have one
/// in common: that with which they lose least, each in proportion to its time.
static void shareWeights(MutableArrayRef<Choice> choices) {
  llvm::MapVector<const char *, SmallVector<Choice *>> readers;
  for (Choice &choice : choices)
    if (choice.weights)
      readers[choice.weights].push_back(&choice);
  for (auto &[weights, sharing] : readers) {
    if (sharing.size() == 1)
      continue;
    std::map<SmallVector<int64_t>, SmallVector<double>> costs;
    for (auto [i, choice] : llvm::enumerate(sharing))
      for (const Candidate &candidate : choice->candidates)
        if (candidate.isRequested) {
          double &cost =
              costs
                  .try_emplace(candidate.weightLayout, sharing.size(), INFINITY)
                  .first->second[i];
          cost = std::min(cost, std::log1p(choice->estimateCycles(candidate)));
        }
    auto best = llvm::min_element(costs, [](auto &x, auto &y) {
      return llvm::sum_of(x.second) < llvm::sum_of(y.second);
    });
    if (std::isinf(llvm::sum_of(best->second)))
      continue;
    for (Choice *choice : sharing)
      for (Candidate &candidate : choice->candidates)
        candidate.isRequested &= candidate.weightLayout == best->first;
  }
}

/// ", with ...; about 900 cycles, against 1200 for NAME".
static std::string describe(const Choice &choice, const Candidate &main) {
  std::string text = llvm::formatv("{0}; about {1:F0} cycles", main.details,
                                   choice.estimateCycles(main));
  if (!choice.isStatic())
    text += llvm::formatv(" where each dynamic size is {0}", assumedSize);
  const Candidate *second = nullptr;
  for (const Candidate &other : choice.candidates)
    if (other.name != main.name &&
        (!second ||
         choice.estimateCycles(other) < choice.estimateCycles(*second)))
      second = &other;
  if (second)
    text += llvm::formatv(", against {0:F0} for {1}",
                          choice.estimateCycles(*second), second->name);
  return text;
}

static LogicalResult selectPlans(ModuleOp module, const Target &target) {
  module.walk(specializeUnitStrides);
  ConstantPacker constants(module);
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    if (structured
            ? needsSchedule(structured)
            : isa<ContractionOp>(op) && !isa<PlannedOp>(op->getParentOp()))
      ops.push_back(op);
  });
  // The candidates price themselves with what their planners and schedulers
  // found. A scheduler's sizes and pointers go to a block that is thrown away.
  Block scratch;
  std::deque<Planner> planners;
  std::deque<Scheduler> schedulers;
  SmallVector<Choice, 0> choices;
  bool hasFailed = false;
  for (Operation *op : ops) {
    KernelBuilder b(op);
    b.setInsertionPointToEnd(&scratch);
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    FailureOr<Choice> choice =
        structured
            ? schedulers.emplace_back(b, structured, target).offerSchedules()
            : planners.emplace_back(cast<ContractionOp>(op), constants)
                  .offerPlans();
    if (succeeded(choice) && !choice->candidates.empty())
      choices.push_back(std::move(*choice));
    hasFailed |= failed(choice);
  }
  if (hasFailed)
    return failure();
  shareWeights(choices);

  for (auto [choice, chosen] :
       llvm::zip_equal(choices, findFastestRun(choices, target))) {
    bool remarks = getOptions(module).remarks && !choice.subject.empty();
    Location location = choice.op->getLoc();
    const Candidate &main = choice.candidates[chosen];
    // The costs read the op, which a branch replaces.
    std::string details = remarks ? describe(choice, main) : "";
    llvm::SetVector<StringRef> names;
    names.insert(main.name);
    for (size_t used : applyChoice(choice, chosen))
      names.insert(choice.candidates[used].name);
    if (remarks)
      emitRemark(location) << choice.subject << ' '
                           << llvm::join(names, " or, by size, ") << details;
  }
  return success();
}

namespace {
struct SelectPlans : armature::impl::SelectPlansPassBase<SelectPlans> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target) || failed(selectPlans(getOperation(), *target)))
      signalPassFailure();
  }
};
} // namespace
