// Gives functions the mode and ZA state that their ops need.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace armature::sme {
#define GEN_PASS_DEF_INFERINTERFACESPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

static bool needsStreaming(FunctionOpInterface function, const Target &target) {
  auto isOnlyMetStreaming = [&](const Need &need) {
    return !isMet(need, target, Mode::NonStreaming) &&
           isMet(need, target, Mode::Streaming);
  };
  bool found =
      hasScalableSignature(function) && isOnlyMetStreaming(getScalableNeed());
  walkOwnOps(function.getFunctionBody(), [&](Operation *op) {
    found = found || llvm::any_of(getNeeds(op), isOnlyMetStreaming);
  });
  return found;
}

namespace {
/// Functions that exchange scalable values, and so must run in one mode.
class ModeGroups {
public:
  ModeGroups(ArrayRef<FunctionOpInterface> functions, const Target &target) {
    SymbolTableCollection symbols;
    SmallVector<Operation *> seeds;
    for (FunctionOpInterface function : functions) {
      groups.insert(function);
      Mode mode = getFunctionState(function).getBodyMode();
      if (mode == Mode::Streaming ||
          (mode == Mode::NonStreaming && needsStreaming(function, target)))
        seeds.push_back(function);

      walkOwnOps(function.getFunctionBody(), [&](Operation *op) {
        auto call = dyn_cast<CallOpInterface>(op);
        if (!call || !hasScalableValues(op))
          return;
        auto callee = dyn_cast_if_present<FunctionOpInterface>(
            call.resolveCallableInTable(&symbols));
        if (!callee)
          return;
        FunctionState state = getFunctionState(callee);
        if (state.interface == Mode::Streaming)
          seeds.push_back(function);
        else if (!state.statesMode() && !callee.isExternal())
          groups.unionSets(function, callee);
      });
    }
    for (Operation *seed : seeds)
      streaming.insert(groups.getLeaderValue(seed));
  }

  bool isStreaming(Operation *function) const {
    return streaming.contains(groups.getLeaderValue(function));
  }

private:
  llvm::EquivalenceClasses<Operation *> groups;
  DenseSet<Operation *> streaming;
};

struct InferInterfaces : impl::InferInterfacesPassBase<InferInterfaces> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();

    SmallVector<FunctionOpInterface> definitions;
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      if (failed(verifyFunctionState(function)))
        return signalPassFailure();
      if (!function.isExternal())
        definitions.push_back(function);
    }
    if (!target->has("sme"))
      return;

    ModeGroups groups(definitions, *target);
    for (FunctionOpInterface function : definitions) {
      FunctionState state = getFunctionState(function);
      if (!state.statesMode() && groups.isStreaming(function)) {
        if (hasScalableSignature(function))
          state.interface = Mode::Streaming;
        else
          state.locallyStreaming = true;
      }
      StorageUse use = getStorageUse(function.getFunctionBody());
      if (use.za && state.za == Sharing::None && !state.agnostic)
        state.za = Sharing::New;
      if (use.zt0 && state.zt0 == Sharing::None && !state.agnostic)
        state.zt0 = Sharing::New;
      setFunctionState(function, state);

      // This holds back upstream's inliner too, which knows nothing of either.
      if (state.locallyStreaming || state.hasStorage())
        function->setAttr("no_inline", UnitAttr::get(&getContext()));
    }
  }
};
} // namespace
} // namespace armature::sme
