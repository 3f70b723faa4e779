// Moves the contents of nested modules into the outermost one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "armature/Input/Source.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature {
#define GEN_PASS_DEF_FLATTENMODULESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Whether `op` only declares the function that `other` declares or exports.
static bool declares(Operation *op, Operation *other) {
  auto declaration = dyn_cast<FunctionOpInterface>(op);
  auto function = dyn_cast<FunctionOpInterface>(other);
  return declaration && function && declaration.isExternal() &&
         (function.isExternal() || function.isPublic()) &&
         declaration.getFunctionType() == function.getFunctionType();
}

static bool isLocal(Operation *op) {
  auto symbol = cast<SymbolOpInterface>(op);
  return !symbol.isPublic() && !symbol.isDeclaration();
}

/// Merges or renames symbols until `inner` and `outer` share no name.
static LogicalResult separateNames(ModuleOp inner, SymbolTable &outer) {
  SymbolTable symbols(inner);
  for (auto symbol : llvm::to_vector(inner.getOps<SymbolOpInterface>())) {
    Operation *rival = outer.lookup(symbol.getNameAttr());
    if (!rival)
      continue;
    LogicalResult renamed = success();
    if (declares(symbol, rival))
      symbols.erase(symbol);
    else if (declares(rival, symbol))
      outer.erase(rival);
    else if (isLocal(symbol))
      renamed = symbols.renameToUnique(symbol, {&outer});
    else if (isLocal(rival))
      renamed = outer.renameToUnique(rival, {&symbols});
    else
      renamed = failure();
    if (failed(renamed)) {
      InFlightDiagnostic error = emitError(symbol.getLoc())
                                 << "two modules export the name '"
                                 << symbol.getName() << "'; rename one";
      error.attachNote(rival->getLoc()) << "the other is here";
      return error;
    }
  }
  return success();
}

LogicalResult armature::flattenModules(ModuleOp module) {
  auto nested = llvm::to_vector(module.getOps<ModuleOp>());
  if (nested.empty())
    return success();
  for (ModuleOp inner : nested)
    inner.removeSymNameAttr();
  SymbolTable symbols(module);
  for (ModuleOp inner : nested) {
    if (failed(flattenModules(inner)) || failed(separateNames(inner, symbols)))
      return failure();
    for (Operation &op : llvm::make_early_inc_range(inner.getOps())) {
      // A schedule for upstream's transform interpreter is not code.
      if (op.getName().getDialectNamespace() == "transform")
        continue;
      op.moveBefore(inner);
      if (isa<SymbolOpInterface>(op))
        symbols.insert(&op);
    }
    inner.erase();
  }
  return success();
}

namespace {
struct FlattenModules : armature::impl::FlattenModulesPassBase<FlattenModules> {
  void runOnOperation() override {
    if (failed(flattenModules(getOperation())))
      signalPassFailure();
  }
};
} // namespace
