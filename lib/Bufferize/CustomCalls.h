// Passes the tensors of a `tosa.custom` to its C function.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_CUSTOMCALLS_H
#define ARMATURE_LIB_BUFFERIZE_CUSTOMCALLS_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

/// Gives buffers to each call that stands for a `tosa.custom`, and a body to
/// its callee. That takes their addresses, so that the caller loses sight of
/// none.
void expandCustomCalls(ModuleOp module);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_CUSTOMCALLS_H
