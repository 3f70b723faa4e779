// Registers Armature with MLIR.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_PIPELINE_REGISTRATION_H
#define ARMATURE_PIPELINE_REGISTRATION_H

#include "armature/Namespace.h"
#include "mlir/IR/OpDefinition.h"

namespace armature {

/// Adds Armature's own dialects, and their implementations of interfaces.
/// The default argument shows whether the caller was built so that it agrees
/// with MLIR's library on op traits; if it was not, that is a fatal error.
void registerDialects(
    DialectRegistry &registry,
    TypeID callersTrait = TypeID::get<OpTrait::IsTerminator>());

/// Adds those, every upstream dialect, and the translation to LLVM IR.
void registerEverything(
    DialectRegistry &registry,
    TypeID callersTrait = TypeID::get<OpTrait::IsTerminator>());

/// Makes Armature's passes and stages available by name.
void registerPasses();

} // namespace armature

#endif // ARMATURE_PIPELINE_REGISTRATION_H
