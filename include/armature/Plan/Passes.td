// Passes that classify, fuse and lay out ops on tensors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_PLAN_PASSES_TD
#define ARMATURE_PLAN_PASSES_TD

include "mlir/Pass/PassBase.td"

#endif // ARMATURE_PLAN_PASSES_TD
