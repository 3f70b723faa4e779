// Passes on the `sve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_TD
#define ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_TD
