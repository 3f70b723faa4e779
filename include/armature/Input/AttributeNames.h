// The `armature.*` attributes that users write.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_ATTRIBUTENAMES_H
#define ARMATURE_INPUT_ATTRIBUTENAMES_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// On a module: the workarounds for LLVM to leave out, separated by commas.
constexpr StringLiteral skippedWorkaroundsAttrName =
    "armature.skipped_workarounds";

/// On a function: the shapes with which `armature run` calls it.
constexpr StringLiteral shapesAttrName = "armature.shapes";

/// Warns of each attribute under `root` that seems meant for Armature, but
/// would have no effect.
void warnOfIgnoredAttributes(Operation *root);

} // namespace armature

#endif // ARMATURE_INPUT_ATTRIBUTENAMES_H
