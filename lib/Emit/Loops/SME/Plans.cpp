// Says whether a nest may use ZA, and what the mode switch costs it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Plans.h"

#include "../CopyNest.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Target/Requirement.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::sme;

/// In cycles: the slowest published time for a mode switch in and out, and a
/// guess for taking ZA alone.
constexpr int64_t kSwitchCycles = 78, kTakeZACycles = 16;

/// Taking ZA from code that has it would save and restore all of it.
static bool isZAFree(Operation *op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (!function || op->getParentOfType<StreamingOp>())
    return false;
  FunctionState state = getFunctionState(function);
  return !state.hasStorage() && !state.agnostic;
}

/// Whether the nearest work in one direction is a streaming region, whose mode
/// switch `op` would share.
static bool adjoinsRegion(Operation *op, bool forwards) {
  constexpr unsigned reach = 256;
  for (unsigned step = 0; step < reach; ++step) {
    op = forwards ? op->getNextNode() : op->getPrevNode();
    if (!op || isa<StreamingOp>(op))
      return op != nullptr;
    // A copy that lies between the two will find the region as well.
    if (auto next = dyn_cast<linalg::LinalgOp>(op);
        next && findCopiedInput(next))
      continue;
    if (op->getNumRegions() > 0 || isa<CallOpInterface>(op))
      break;
  }
  return false;
}

Index sme::countTrips(KernelBuilder &b, const LoopNest &nest,
                      ArrayRef<unsigned> loops) {
  Index trips = 1;
  for (unsigned loop : loops)
    trips = b.mul(trips, nest.loops[loop].size);
  return trips;
}

std::optional<StreamingPlan> sme::planStreaming(KernelBuilder &b,
                                                linalg::LinalgOp op,
                                                const LoopNest &nest,
                                                const Target &target) {
  if (!target.has("sme") || !target.has(pstateSm1) || !target.has(pstateZa1) ||
      nest.getOutputs().size() != 1 || !isZAFree(op))
    return std::nullopt;
  bool isStreaming = getMode(op) == Mode::Streaming;
  bool switches = !isStreaming && !adjoinsRegion(op, /*forwards=*/true) &&
                  !adjoinsRegion(op, /*forwards=*/false);
  NestQuery query = {op,          nest,
                     target,      getOptions(op).strictFp,
                     isStreaming, switches ? kSwitchCycles : kTakeZACycles};
  std::optional<StreamingPlan> plan = nest.operands.back().isAccumulator
                                          ? planSum(b, query)
                                          : planCopy(b, query);
  if (plan && matchPattern(plan->pays, m_Zero()))
    return std::nullopt;
  return plan;
}
