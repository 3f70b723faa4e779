// Passes that turn structured ops into loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_EMIT_PASSES_TD
#define ARMATURE_EMIT_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // ARMATURE_EMIT_PASSES_TD
