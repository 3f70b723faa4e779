// Compiles a module to an object, or to one of the forms on the way.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_OBJECT_COMPILE_H
#define ARMATURE_OBJECT_COMPILE_H

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Object/Entry.h"

namespace armature {

enum class OutputKind { Object, Assembly, LLVMIR, MLIR };

/// Sets the module's target and runs every stage on it, in place.
LogicalResult lowerToLLVMDialect(ModuleOp module, const TargetRequest &target,
                                 const Options &options);

/// Optimises and emits a module that has been through every stage. If
/// `entries` is given, it receives the final description of each entry.
FailureOr<std::string> emitOutput(ModuleOp module, OutputKind kind,
                                  std::vector<Entry> *entries = nullptr);

} // namespace armature

#endif // ARMATURE_OBJECT_COMPILE_H
