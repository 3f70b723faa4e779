// Checks each op against the CPU's features and its function's PSTATE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Verify/Passes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace armature {
#define GEN_PASS_DEF_CHECKOPSPASS
#include "armature/Verify/Passes.h.inc"
} // namespace armature

using namespace armature;
using sme::Mode;

namespace {
/// Where an op runs.
struct Place {
  Target target;
  Mode mode;
  bool zaOn;

  bool meets(const sme::Need &need) const {
    return sme::isMet(need, target, mode, zaOn);
  }
};
} // namespace

static std::string describe(ArrayRef<StringRef> conditions) {
  return llvm::join(conditions, " + ");
}

static std::string getRemedy(StringRef condition, const Place &place) {
  if (!place.target.has(condition)) {
    bool isPState = condition.starts_with("pstate-");
    bool otherProfile = place.target.isMProfile()
                            ? isPState || condition == "neon" ||
                                  condition.starts_with("sve") ||
                                  condition.starts_with("sme")
                            : condition.starts_with("mve");
    if (otherProfile)
      return llvm::formatv("CPUs like '{0}' cannot have {1}: choose another "
                           "with --mcpu",
                           place.target.cpu, condition);
    if (isPState)
      return llvm::formatv("--mattr has turned {0} off", condition);
    return llvm::formatv("CPU '{0}' lacks {1}: choose one that has it, or add "
                         "--mattr=+{1}",
                         place.target.cpu, condition);
  }
  if (condition == pstateZa1)
    return "the function has no ZA: mark it arm_new_za or arm_inout_za";
  StringRef now = place.mode == Mode::Compatible
                      ? "a streaming-compatible function may run in either mode"
                  : place.mode == Mode::Streaming
                      ? "the function runs in streaming mode"
                      : "the function is not in streaming mode";
  if (condition == pstateSm1)
    return llvm::formatv("{0}: mark it arm_streaming or arm_locally_streaming, "
                         "or put the op in sme.streaming",
                         now);
  return llvm::formatv("{0}: move the op to a non-streaming function, or use "
                       "--mattr=+sme-fa64 if the CPU has it",
                       now);
}

/// The conditions that fail in the alternative that is nearest to holding.
static SmallVector<StringRef> findMissing(const sme::Need &need,
                                          const Place &place) {
  bool streaming =
      place.mode == Mode::Compatible
          ? sme::isMet(need, place.target, Mode::NonStreaming, place.zaOn)
          : place.mode == Mode::Streaming;
  auto alternatives = need.requirement.getAlternatives();
  for (SmallVector<StringRef> &conditions : alternatives)
    llvm::erase_if(conditions, [&](StringRef condition) {
      return sme::holds(condition, place.target, streaming, place.zaOn);
    });
  // A change of mode is easier to come by than a feature.
  auto getDistance = [&](ArrayRef<StringRef> missing) {
    auto lacking = llvm::count_if(missing, [&](StringRef condition) {
      return !place.target.has(condition);
    });
    return std::pair(lacking, missing.size());
  };
  return *llvm::min_element(alternatives, [&](auto &a, auto &b) {
    return getDistance(a) < getDistance(b);
  });
}

static LogicalResult report(Location loc, const Twine &subject,
                            const sme::Need &need, const Place &place) {
  InFlightDiagnostic error =
      emitError(loc) << subject << " needs "
                     << llvm::join(
                            llvm::map_range(need.requirement.getAlternatives(),
                                            describe),
                            ", or ");
  if (!need.reason.empty())
    error << ", " << need.reason;
  SmallVector<StringRef> missing = findMissing(need, place);
  // Without the feature, nothing that is said of PSTATE helps.
  if (!place.target.has(missing.front()))
    missing.truncate(1);
  for (StringRef condition : missing)
    error << "; " << getRemedy(condition, place);
  return error;
}

static std::string getSubject(Operation *op) {
  std::string intrinsic = sme::getIntrinsicName(op);
  if (!intrinsic.empty() && op->getName().getDialectNamespace() == "llvm")
    return "intrinsic '" + intrinsic + "'";
  return ("'" + op->getName().getStringRef() + "' op").str();
}

/// Checks what the function's attributes and signature need.
static LogicalResult checkFunction(FunctionOpInterface function,
                                   const sme::FunctionState &state,
                                   const Target &target) {
  SmallVector<sme::Need> needs;
  if (state.getBodyMode() == Mode::Streaming)
    needs.push_back({Requirement("sme"), "for streaming mode"});
  if (state.za != sme::Sharing::None)
    needs.push_back({Requirement("sme"), "for ZA"});
  if (state.zt0 != sme::Sharing::None)
    needs.push_back({Requirement("sme2"), "for ZT0"});
  if (!function.isExternal() && sme::hasScalableSignature(function))
    needs.push_back(sme::getScalableNeed());

  Place place{target, state.getBodyMode(), state.hasStorage()};
  for (const sme::Need &need : needs)
    if (!place.meets(need))
      return report(function.getLoc(), "function '" + function.getName() + "'",
                    need, place);
  return success();
}

namespace {
struct CheckOps : armature::impl::CheckOpsPassBase<CheckOps> {
  using CheckOpsPassBase::CheckOpsPassBase;

  void runOnOperation() override {
    markAllAnalysesPreserved();
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      sme::FunctionState state = sme::getFunctionState(function);
      if (failed(checkFunction(function, state, *target)) ||
          failed(
              checkRegion(function.getFunctionBody(),
                          {*target, state.getBodyMode(), state.hasStorage()})))
        signalPassFailure();
    }
  }

  LogicalResult checkRegion(Region &region, const Place &place) {
    LogicalResult result = success();
    sme::walkOwnOps(region, [&](Operation *op) {
      if (succeeded(result))
        result = checkOp(op, place);
    });
    return result;
  }

  LogicalResult checkOp(Operation *op, const Place &place) {
    for (const sme::Need &need : sme::getNeeds(op))
      if (!(beforeLegalization && need.mayBeRewritten) && !place.meets(need))
        return report(op->getLoc(), getSubject(op), need, place);
    if (auto streaming = dyn_cast<sme::StreamingOp>(op))
      return checkRegion(streaming.getRegion(),
                         {place.target, Mode::Streaming, /*zaOn=*/true});
    return sme::verifyIntrinsicTileNumber(op);
  }
};
} // namespace
