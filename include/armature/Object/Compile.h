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

/// Installs a handler of LLVM's fatal errors that calls `abandonCompilation`.
/// A process has only one such handler, so the library leaves this to its host.
void recoverFromFatalErrors();

/// For a handler of fatal errors. If this thread is in `emitOutput`, does not
/// return, and makes that fail with a diagnostic. LLVM's state for the module
/// is leaked.
void abandonCompilation(const char *reason);

} // namespace armature

#endif // ARMATURE_OBJECT_COMPILE_H
