// Passes that give tensors their memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_PASSES_TD
#define ARMATURE_BUFFERIZE_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // ARMATURE_BUFFERIZE_PASSES_TD
