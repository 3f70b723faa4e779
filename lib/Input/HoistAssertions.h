// Moves the checks of sizes ahead of the work, and out of loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_HOISTASSERTIONS_H
#define ARMATURE_LIB_INPUT_HOISTASSERTIONS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Whether `expr` is a sum of multiples of its variables, and a constant.
bool isLinear(AffineExpr expr);

/// Moves each check of sizes to where its operands are first known. It leaves a
/// loop if the first and last trips decide it for all.
void hoistSizeAssertions(Operation *root);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_HOISTASSERTIONS_H
