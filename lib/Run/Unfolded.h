// Upstream's lowerings, driven without its folds. The compiler relies on those,
// so a reference that folded would share their faults.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_UNFOLDED_H
#define ARMATURE_RUN_UNFOLDED_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/PatternMatch.h"

namespace armature::run::unfolded {

using Populate = function_ref<void(RewritePatternSet &)>;

/// Rewrites until no pattern applies, and erases the ops that are dead.
void rewrite(ModuleOp module, Populate populate);
/// The same for the ops that `isChosen` picks, and those that they turn into.
void rewrite(ModuleOp module, function_ref<bool(Operation *)> isChosen,
             Populate populate);

void decomposeTosa(ModuleOp module);
LogicalResult lowerTosa(ModuleOp module);
/// Lowers linalg ops on memrefs, and complex arithmetic.
LogicalResult lowerToLoops(ModuleOp module);
/// Turns masked ops, reductions and transfers into ones of one dimension.
void lowerVectorsToLoops(ModuleOp module);
LogicalResult lowerToLLVM(ModuleOp module);

} // namespace armature::run::unfolded

#endif // ARMATURE_RUN_UNFOLDED_H
