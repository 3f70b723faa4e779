// Passes on the `mve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_TD
#define ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_TD
