// Moves code into a private function beside the one that holds it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_TRANSFORMS_OUTLINING_H
#define ARMATURE_LIB_DIALECT_SME_TRANSFORMS_OUTLINING_H

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace armature::sme {

/// Adds a function without a body after the one that holds `op`, named like it
/// with `suffix`. It is never inlined, and the object does not export it.
func::FuncOp createHelper(Operation *op, StringRef suffix, TypeRange arguments,
                          const FunctionState &state, SymbolTable &symbols);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_TRANSFORMS_OUTLINING_H
