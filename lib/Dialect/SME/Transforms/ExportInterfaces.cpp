// Hands each function's mode and ZA state to LLVM, in a form that its
// optimiser and code generator get right.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SupportRoutines.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/CLibrary.h"
#include "armature/Dialect/SME/IR/Inlining.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/SetVector.h"

namespace armature::sme {
#define GEN_PASS_DEF_EXPORTINTERFACESPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

/// LLVM 22 can save z8 to z23 at the non-streaming length into a frame sized by
/// the streaming one, when a locally streaming function on a CPU with SVE
/// spills a predicate. So such a function only switches mode, and calls its
/// body.
static void splitOffBody(LLVM::LLVMFuncOp function, SymbolTable &symbols) {
  FunctionState inner = getFunctionState(function);
  FunctionState outer = inner.getInterface();
  outer.locallyStreaming = true;
  inner.locallyStreaming = false;
  inner.interface = Mode::Streaming;

  LLVM::LLVMFuncOp body = function.cloneWithoutRegions();
  body->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  body.setName((function.getName() + ".body").str());
  body.setLinkage(LLVM::Linkage::Internal);
  body.setVisibility_(LLVM::Visibility::Default);
  body.removeComdatAttr();
  body.setNoInline(true);
  body.setAlwaysInline(false);
  body.getBody().takeBody(function.getBody());
  symbols.insert(body, std::next(function->getIterator()));
  setFunctionState(body, inner);
  setFunctionState(function, outer);

  // A debug subprogram belongs to one function.
  function->setLoc(UnknownLoc::get(function.getContext()));
  ImplicitLocOpBuilder builder(function.getLoc(), function.getContext());
  builder.setInsertionPointToStart(function.addEntryBlock(builder));
  auto call = LLVM::CallOp::create(builder, body, function.getArguments());
  call.setCConv(body.getCConv());
  call.setArgAttrsAttr(body.getArgAttrsAttr());
  LLVM::ReturnOp::create(builder, call.getResults());
}

/// In streaming code LLVM would call `__arm_sc_memcpy` and its kin, which older
/// libgccs lack. It switches mode around a plain call.
static void callLibcForMemory(LLVM::LLVMFuncOp function, CLibrary &library) {
  function.walk([&](Operation *op) {
    if (!isa<LLVM::MemcpyOp, LLVM::MemmoveOp, LLVM::MemsetOp>(op))
      return;
    ImplicitLocOpBuilder builder(op->getLoc(), op);
    auto widen = [&](Value value, Type type) -> Value {
      if (value.getType() == type)
        return value;
      return LLVM::ZExtOp::create(builder, type, value);
    };
    SmallVector<Value> arguments(op->getOperands().take_front(3));
    if (isa<LLVM::MemsetOp>(op))
      arguments[1] = widen(arguments[1], builder.getI32Type());
    arguments[2] = widen(arguments[2], builder.getI64Type());
    library.call(builder, op->getName().getStringRef().rsplit('.').second,
                 arguments[0].getType(), arguments);
    op->erase();
  });
}

/// LLVM would move a call that it finds free of effects out of its lazy save.
static void keepCallsInPlace(LLVM::LLVMFuncOp callee) {
  callee.removeMemoryEffectsAttr();
  if (callee.isExternal())
    return;
  auto builder =
      ImplicitLocOpBuilder::atBlockBegin(callee.getLoc(), &callee.front());
  auto name = builder.getStringAttr("llvm.sideeffect");
  auto first = dyn_cast<LLVM::CallIntrinsicOp>(callee.front().front());
  if (!first || first.getIntrinAttr() != name)
    LLVM::CallIntrinsicOp::create(builder, name, ValueRange());
}

namespace {
class Exporter {
public:
  Exporter(ModuleOp module, const Target &target)
      : module(module), target(target), library(module) {}

  void run() {
    for (LLVM::LLVMFuncOp function : getFunctions())
      normalize(function);
    for (LLVM::LLVMFuncOp function : getFunctions())
      if (!function.isExternal())
        prepareBody(function);
    for (LLVM::LLVMFuncOp callee : calledUnderLazySave)
      keepCallsInPlace(callee);
    for (LLVM::LLVMFuncOp function : getFunctions())
      exportFunctionState(function, getFunctionState(function));
    defineSupportRoutines(module, target, support);
  }

private:
  SmallVector<LLVM::LLVMFuncOp> getFunctions() {
    return llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>());
  }

  void normalize(LLVM::LLVMFuncOp function) {
    FunctionState state = getFunctionState(function);
    // A C wrapper is given all the attributes of the function that it calls.
    StringRef wrapped = function.getName();
    if (function.isExternal() ||
        (wrapped.consume_front("_mlir_ciface_") && symbols.lookup(wrapped)))
      setFunctionState(function, state.getInterface());
    else if (state.locallyStreaming && target.has("sve") &&
             !function.isVarArg())
      splitOffBody(function, symbols);
  }

  /// Guards the calls of `function`, and says whether any changes mode.
  bool guardCalls(LLVM::LLVMFuncOp function, const FunctionState &state) {
    bool changesMode = false;
    function.walk([&](CallOpInterface call) {
      auto name = dyn_cast<SymbolRefAttr>(call.getCallableForCallee());
      auto callee =
          name ? symbols.lookup<LLVM::LLVMFuncOp>(name.getLeafReference())
               : nullptr;
      if (!callee)
        return;
      Mode entered = getFunctionState(callee).interface;
      bool switches =
          entered != Mode::Compatible && entered != state.getBodyMode();
      changesMode |= switches;
      if (state.expanded)
        calledUnderLazySave.insert(callee);
      auto plain = dyn_cast<LLVM::CallOp>(*call);
      if (plain && (state.expanded || (switches && !isIndifferent(callee)))) {
        plain.setNoInline(true);
        plain.setAlwaysInline(false);
      }
    });
    return changesMode;
  }

  bool isIndifferent(LLVM::LLVMFuncOp function) {
    auto [entry, isNew] = indifferent.try_emplace(function);
    if (isNew)
      entry->second =
          isIndifferentToState(function) && !function.getAlwaysInline();
    return entry->second;
  }

  void prepareBody(LLVM::LLVMFuncOp function) {
    Builder builder(function.getContext());
    FunctionState state = getFunctionState(function);
    bool changesMode = guardCalls(function, state) || state.statesMode();

    if (state.statesMode())
      callLibcForMemory(function, library);
    // This stops loops from becoming calls of memset and memcpy.
    if (state.statesMode() || state.expanded)
      addPassthrough(function, builder.getStringAttr("no-builtins"));
    if (state.locallyStreaming || state.expanded) {
      function.setNoInline(true);
      function.setAlwaysInline(false);
    }

    bool catches = function.getPersonality().has_value();
    if (state.expanded || (changesMode && !catches))
      function.setNoUnwind(true);
    support.unwinding |= changesMode && (catches || function.getUwtableKind());
    support.agnosticSaves |= state.agnostic;
    if (state.expanded || !state.hasStorage())
      return;
    support.lazySaves = true;
    // Without a frame, LLVM 22 loses x30 in its call of __arm_tpidr2_save.
    if (state.hasPrivateZA())
      function.setFramePointerAttr(LLVM::FramePointerKindAttr::get(
          builder.getContext(), LLVM::framePointerKind::FramePointerKind::All));
  }

  ModuleOp module;
  Target target;
  CLibrary library;
  SymbolTable &symbols = library.symbols;
  SupportUse support;
  llvm::SetVector<LLVM::LLVMFuncOp> calledUnderLazySave;
  DenseMap<Operation *, bool> indifferent;
};

struct ExportInterfaces : impl::ExportInterfacesPassBase<ExportInterfaces> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    if (target->has("sme"))
      return Exporter(getOperation(), *target).run();

    // Without SME, every function is streaming-compatible and ZA-agnostic.
    for (auto function : getOperation().getOps<LLVM::LLVMFuncOp>())
      exportFunctionState(function, {});
  }
};
} // namespace
} // namespace armature::sme
