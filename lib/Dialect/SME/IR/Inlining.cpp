// Keeps MLIR's inliner from moving code to another mode or another ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/Inlining.h"

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Walk.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/InliningUtils.h"

using namespace armature;
using namespace armature::sme;

static bool dependsOnMode(Operation *op) {
  if (auto step = dyn_cast<LLVM::GEPOp>(op);
      step && dependsOnVectorLength(step.getElemType()))
    return true;
  return isa<HardwareOpInterface, LLVM::CallIntrinsicOp, LLVM::InlineAsmOp>(
             op) ||
         op->getName().stripDialect().ends_with("vscale") ||
         op->getName().getDialectNamespace().starts_with("arm_") ||
         llvm::any_of(op->getOperandTypes(), dependsOnVectorLength) ||
         llvm::any_of(op->getResultTypes(), dependsOnVectorLength);
}

static bool usesTiles(Operation *op) {
  return llvm::any_of(op->getResultTypes(), [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return isHandle(type) || (vector && vector.getNumScalableDims() > 1);
  });
}

bool sme::isIndifferentToState(Operation *callee) {
  FunctionState state = getFunctionState(callee);
  return !state.statesMode() && !state.hasStorage() && !state.agnostic &&
         !containsOp(callee, dependsOnMode);
}

static bool canInline(Operation *call, Operation *callee) {
  if (isIndifferentToState(callee))
    return true;
  FunctionState state = getFunctionState(callee);
  if (state.hasStorage() || state.agnostic || containsOp(callee, usesTiles))
    return false;
  if (state.getBodyMode() == Mode::Compatible)
    return true;
  if (state.getBodyMode() != getMode(call))
    return false;
  // A caller with tiles and no mode will be made streaming.
  auto caller = call->getParentOfType<FunctionOpInterface>();
  return state.statesMode() || !caller || !containsOp(caller, usesTiles);
}

namespace {
struct StateAwareInliner : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *call, Operation *callee, bool) const final {
    return !call->hasAttr("no_inline") && !callee->hasAttr("no_inline") &&
           canInline(call, callee);
  }
  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
  bool isLegalToInline(Region *, Region *, bool, IRMapping &) const final {
    return true;
  }

  void handleTerminator(Operation *op, Block *continuation) const final {
    if (!isa<func::ReturnOp>(op))
      return;
    IRRewriter rewriter(op);
    rewriter.replaceOpWithNewOp<cf::BranchOp>(op, continuation,
                                              op->getOperands());
  }
  void handleTerminator(Operation *op, ValueRange results) const final {
    for (auto [result, value] : llvm::zip_equal(results, op->getOperands()))
      result.replaceAllUsesWith(value);
  }
};
} // namespace

void sme::registerStateAwareInliner(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, func::FuncDialect *dialect) {
    context->getOrLoadDialect<cf::ControlFlowDialect>();
    dialect->addInterfaces<StateAwareInliner>();
  });
}
