// Registers Armature with MLIR.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_PIPELINE_REGISTRATION_H
#define ARMATURE_PIPELINE_REGISTRATION_H

#include "armature/Namespace.h"

namespace mlir {
class DialectRegistry;
} // namespace mlir

namespace armature {

/// Adds Armature's own dialects, and their implementations of interfaces.
void registerDialects(DialectRegistry &registry);

/// Adds those, every upstream dialect, and the translation to LLVM IR.
void registerEverything(DialectRegistry &registry);

/// Makes Armature's passes and stages available by name.
void registerPasses();

} // namespace armature

#endif // ARMATURE_PIPELINE_REGISTRATION_H
