// Passes that give tensors their memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_PASSES_H
#define ARMATURE_BUFFERIZE_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Pass/Pass.h"

namespace armature {

/// On a `memref.alloc` that the compiler made, until bufferization ends.
constexpr StringLiteral temporaryAttrName = "armature.temporary";
/// On a `memref.alloc` that the program made, from then on.
constexpr StringLiteral explicitAttrName = "armature.explicit";

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Bufferize/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_BUFFERIZE_PASSES_H
