// The back end's way out to stock tools.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_BACKEND_H
#define ARMATURE_LIB_OBJECT_BACKEND_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

/// Takes a lowered module through LLVM's optimiser and the workarounds, and
/// back into the LLVM dialect. Gives null once it has reported an error.
OwningOpRef<ModuleOp> optimizeForStockTools(ModuleOp module);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_BACKEND_H
