// Inlines functions on tensors, so that fusion and memory planning see a whole
// model.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/IRMapping.h"
#include "llvm/ADT/SCCIterator.h"

namespace armature {
#define GEN_PASS_DEF_INLINETENSORFUNCTIONSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Larger functions stay calls, or nested ones could grow without bound.
constexpr size_t maxInlinedOps = 20000;

static bool isInlinable(func::FuncOp function) {
  if (!function.getBody().hasOneBlock() || function.getNoInline() ||
      !hasTensors(function.getFunctionType()) ||
      !isa<func::ReturnOp>(function.front().getTerminator()))
    return false;
  // A mode or a ZA interface belongs to its function.
  if (llvm::any_of(function->getDiscardableAttrs(), [](NamedAttribute attr) {
        return attr.getName().strref().contains("arm_");
      }))
    return false;
  size_t ops = 0;
  function.walk([&](Operation *) { ++ops; });
  return ops <= maxInlinedOps;
}

static void inlineCall(func::CallOp call, func::FuncOp callee) {
  IRRewriter rewriter(call);
  IRMapping mapping;
  mapping.map(callee.getArguments(), call.getOperands());
  for (Operation &op : callee.front().without_terminator())
    rewriter.clone(op, mapping);
  rewriter.replaceOp(
      call,
      llvm::map_to_vector(callee.front().getTerminator()->getOperands(),
                          [&](Value value) { return mapping.lookup(value); }));
}

namespace {
struct InlineTensorFunctions
    : armature::impl::InlineTensorFunctionsPassBase<InlineTensorFunctions> {
  void runOnOperation() override {
    const CallGraph &graph = getAnalysis<CallGraph>();
    DenseMap<StringAttr, func::FuncOp> inlinable;
    // Callees come before their callers.
    for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
      for (const CallGraphNode *node : *group) {
        auto function = node->isExternal()
                            ? nullptr
                            : dyn_cast<func::FuncOp>(
                                  node->getCallableRegion()->getParentOp());
        if (!function || function->getParentOp() != getOperation())
          continue;
        function.walk([&](func::CallOp call) {
          if (func::FuncOp callee =
                  inlinable.lookup(call.getCalleeAttr().getAttr()))
            inlineCall(call, callee);
        });
        if (!group.hasCycle() && isInlinable(function))
          inlinable[function.getNameAttr()] = function;
      }
    }
  }
};
} // namespace
