// Passes that inline math functions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_MATH_PASSES_TD
#define ARMATURE_MATH_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // ARMATURE_MATH_PASSES_TD
