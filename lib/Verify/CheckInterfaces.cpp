// Checks that functions and calls keep to their modes and ZA interfaces.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Forwarding.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Verify/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace armature {
#define GEN_PASS_DEF_CHECKINTERFACESPASS
#include "armature/Verify/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace armature::sme;

namespace {
/// ZA or ZT0, whose rules are alike.
struct Storage {
  StringLiteral name;
  StringLiteral suffix;
  Sharing FunctionState::*sharing;
  bool StorageUse::*use;
};
} // namespace

constexpr Storage storages[] = {
    {"ZA", "za", &FunctionState::za, &StorageUse::za},
    {"ZT0", "zt0", &FunctionState::zt0, &StorageUse::zt0}};

static StringRef describe(Mode mode) {
  if (mode == Mode::Compatible)
    return "streaming-compatible";
  return mode == Mode::Streaming ? "streaming" : "non-streaming";
}

static LogicalResult checkSignature(FunctionOpInterface function,
                                    const FunctionState &state) {
  auto error = [&] {
    return emitError(function.getLoc())
           << "function '" << function.getName() << "' ";
  };
  if (llvm::any_of(function.getArgumentTypes(), isHandle) ||
      llvm::any_of(function.getResultTypes(), isHandle))
    return error() << "cannot take or return a handle to ZA, since each "
                      "instruction names its tile; mark it arm_inout_za, and "
                      "use sme.get_array and sme.tile_view on both sides";
  if (state.locallyStreaming && state.interface != Mode::Streaming &&
      hasScalableSignature(function))
    return error() << "is locally streaming, so its scalable arguments and "
                      "results would cross a change of vector length; mark it "
                      "arm_streaming instead";
  return success();
}

using Handles = llvm::SetVector<Value>;

/// The handles that may be tiles that allocation cannot move out of the way.
static Handles findPinned(FunctionOpInterface function) {
  Handles pinned;
  function.walk([&](Operation *op) {
    auto tile = dyn_cast<AllocTileOp>(op);
    if ((isa<GetArrayOp>(op) || (tile && tile.getNumber())) &&
        !op->hasAttr(borrowedAttrName))
      pinned.insert(op->getResult(0));
  });
  if (pinned.empty())
    return pinned;
  DenseMap<OpOperand *, SmallVector<Value, 2>> merges;
  for (const Forwarding &edge : collectForwardings(function, isHandle))
    merges[edge.operand].push_back(edge.input);
  for (size_t i = 0; i < pinned.size(); ++i) {
    for (OpOperand &use : pinned[i].getUses()) {
      pinned.insert_range(merges.lookup(&use));
      if (isa<TileViewOp, SelectLikeOpInterface>(use.getOwner()))
        pinned.insert(use.getOwner()->getResult(0));
    }
  }
  return pinned;
}

static bool overwrites(Operation *op, const Storage &storage,
                       const Handles &pinned) {
  if (!isa<HardwareOpInterface>(op)) {
    std::string name = getIntrinsicName(op);
    StringRef verb = StringRef(name).drop_front(strlen("llvm.aarch64.sme."));
    bool onlyReads = verb.starts_with("st") || verb.starts_with("luti") ||
                     (verb.starts_with("read") && !verb.starts_with("readz"));
    return !onlyReads;
  }
  if (storage.use == &StorageUse::zt0)
    return isa<ZeroTableOp, LoadTableOp>(op);
  return llvm::any_of(op->getOperands(), [&](Value handle) {
    return isHandle(handle.getType()) &&
           hasEffect<MemoryEffects::Write>(op, handle) &&
           pinned.contains(handle);
  });
}

static LogicalResult checkStorageUse(Operation *op, const FunctionState &state,
                                     const Handles &pinned) {
  if (isAbiStep(op) && state.hasStorage() && !state.expanded)
    return op->emitOpError("manages ZA by hand in a function whose attributes "
                           "leave that to the compiler; mark the function ")
           << expandedZAAttrName << " instead";

  StorageUse use = getStorageUse(op);
  // Tile-shaped vectors become private tiles.
  bool named = isa<HardwareOpInterface>(op) || !getIntrinsicName(op).empty();
  for (const Storage &storage : storages) {
    if (!(use.*storage.use))
      continue;
    Sharing sharing = state.*storage.sharing;
    if (sharing == Sharing::None)
      return op->emitOpError("uses ")
             << storage.name << ", which the function lacks; mark it arm_new_"
             << storage.suffix << " or arm_inout_" << storage.suffix
             << (state.agnostic ? " in place of arm_agnostic_za" : "");
    if (returnsUnchanged(sharing) && named && overwrites(op, storage, pinned))
      return op->emitOpError("changes ")
             << storage.name << ", which the function must return unchanged; "
             << "mark it arm_inout_" << storage.suffix;
  }
  return success();
}

static LogicalResult checkCall(CallOpInterface call,
                               const FunctionState &caller,
                               const FunctionState &callee) {
  if (hasScalableValues(call) && callee.interface != Mode::Compatible &&
      callee.interface != caller.getBodyMode())
    return call->emitOpError("passes a scalable value between ")
           << describe(caller.getBodyMode()) << " code and a "
           << describe(callee.interface)
           << " function, whose vector length may differ; give both one mode, "
              "or mark the callee arm_streaming_compatible";

  for (const Storage &storage : storages) {
    Sharing own = caller.*storage.sharing, wanted = callee.*storage.sharing;
    if (!isShared(wanted))
      continue;
    if (own == Sharing::None)
      return call->emitOpError("calls a function that shares ")
             << storage.name
             << " from one that has none; mark the caller arm_new_"
             << storage.suffix << " or arm_inout_" << storage.suffix;
    if (returnsUnchanged(own) && !returnsUnchanged(wanted))
      return call->emitOpError("calls a function that changes ")
             << storage.name << " from one that must return it unchanged; mark "
             << "the caller arm_inout_" << storage.suffix;
  }

  bool llvmOwnsZA = caller.sharesStorage() || isa<LLVM::InvokeOp>(call);
  if (llvmOwnsZA && caller.za != Sharing::None && callee.sharesStorage() &&
      !isShared(callee.za))
    return call->emitOpError(
        "calls a function that shares only ZT0, and so may "
        "overwrite the caller's ZA; mark the callee "
        "arm_preserves_za");
  return success();
}

/// A streaming region has storage of its own. Refuses the ops in it that would
/// be taken to reach the storage of the function around it.
static LogicalResult checkOwnStorage(StreamingOp region,
                                     const FunctionState &outer) {
  Operation *array = nullptr, *tableReader = nullptr;
  bool fillsTable = false;
  walkOwnOps(region.getRegion(), [&](Operation *op) {
    if (!array && isa<GetArrayOp>(op))
      array = op;
    if (!tableReader && isa<StoreTableOp, Luti2Op, Luti4Op>(op))
      tableReader = op;
    fillsTable |= isa<ZeroTableOp, LoadTableOp>(op);
  });
  auto refuse = [](Operation *op, StringRef storage, StringRef ownWay) {
    return op->emitOpError("would not reach the function's ")
           << storage << ", since sme.streaming has its own; mark the function "
           << "arm_locally_streaming in place of the region, or " << ownWay;
  };
  if (array && outer.za != Sharing::None)
    return refuse(array, "ZA", "use sme.alloc_array");
  if (tableReader && !fillsTable && outer.zt0 != Sharing::None)
    return refuse(tableReader, "ZT0", "load the table inside it");
  return success();
}

namespace {
class Checker {
public:
  explicit Checker(ModuleOp module) {
    module.walk([&](Operation *op) {
      FunctionOpInterface function;
      if (auto address = dyn_cast<func::ConstantOp>(op))
        function = lookup(op, address.getValueAttr());
      if (auto address = dyn_cast<LLVM::AddressOfOp>(op))
        function = lookup(op, address.getGlobalNameAttr());
      if (!function)
        return;
      FunctionState state = getFunctionState(function);
      if (state.interface == Mode::Streaming || state.sharesStorage())
        unreachable.insert(function);
    });
  }

  LogicalResult check(FunctionOpInterface function) {
    if (failed(verifyFunctionState(function)))
      return failure();
    FunctionState state = getFunctionState(function);
    pinned = returnsUnchanged(state.za) ? findPinned(function) : Handles();
    return success(succeeded(checkSignature(function, state)) &&
                   succeeded(check(function.getFunctionBody(), state)));
  }

private:
  FunctionOpInterface lookup(Operation *from, SymbolRefAttr name) {
    return symbols.lookupNearestSymbolFrom<FunctionOpInterface>(from, name);
  }

  LogicalResult check(Region &region, const FunctionState &state) {
    LogicalResult result = success();
    walkOwnOps(region, [&](Operation *op) {
      if (succeeded(result))
        result = check(op, state);
    });
    return result;
  }

  LogicalResult check(Operation *op, const FunctionState &state) {
    if (auto streaming = dyn_cast<StreamingOp>(op)) {
      if (failed(checkOwnStorage(streaming, state)))
        return failure();
      return check(streaming.getRegion(),
                   getOwnState(streaming.getRegion(), Mode::Streaming));
    }
    auto call = dyn_cast<CallOpInterface>(op);
    if (!call || !getIntrinsicName(op).empty())
      return checkStorageUse(op, state, pinned);
    if (isa<Value>(call.getCallableForCallee()) && failed(checkIndirect(call)))
      return failure();
    return checkCall(call, state, getCalleeState(call, symbols));
  }

  /// A function's type does not carry its interface.
  LogicalResult checkIndirect(CallOpInterface call) {
    for (FunctionOpInterface function : unreachable) {
      if (!llvm::equal(function.getArgumentTypes(),
                       call.getArgOperands().getTypes()))
        continue;
      return call->emitOpError(
                 "is indirect, so it is made in non-streaming mode "
                 "with private ZA, but may reach '")
             << function.getName()
             << "', which is streaming or shares ZA; call that directly";
    }
    return success();
  }

  /// Those of the function being checked, if it must return ZA unchanged.
  Handles pinned;
  SymbolTableCollection symbols;
  /// Functions whose address is taken, and that no indirect call may reach.
  llvm::SetVector<FunctionOpInterface> unreachable;
};

struct CheckInterfaces
    : armature::impl::CheckInterfacesPassBase<CheckInterfaces> {
  void runOnOperation() override {
    markAllAnalysesPreserved();
    Checker checker(getOperation());
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      if (failed(checker.check(function)))
        signalPassFailure();
  }
};
} // namespace
