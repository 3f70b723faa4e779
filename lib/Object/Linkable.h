// Refuses a module whose object would be useless, or would link wrongly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_LINKABLE_H
#define ARMATURE_LIB_OBJECT_LINKABLE_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace armature {

/// Fails if `source` defines nothing, has more data than its code can reach, or
/// stands in the way of a library call that the passes made.
LogicalResult checkLinkable(ModuleOp source);

/// Fails if the code generator would call a library function whose name
/// `module`, the optimised translation of `source`, exports.
LogicalResult checkRuntimeCalls(ModuleOp source, const llvm::Module &module,
                                llvm::TargetMachine &machine);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_LINKABLE_H
