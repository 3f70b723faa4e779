// How a layer's number travels: in locations, and then in a line table.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_LAYERTAGS_H
#define ARMATURE_RUN_LAYERTAGS_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature::run {

/// The name of the line table's file.
constexpr StringLiteral layersFileName = "armature-layers";

/// Tags the location of `op`, and of all inside it. Diagnostics are unchanged.
void tagLayer(Operation *op, unsigned number);

/// Returns 0 if the op has no tag.
unsigned getLayer(Operation *op);

/// The functions that run on behalf of more than one caller. Their cost belongs
/// to whichever layer calls them.
DenseSet<Operation *> findSharedFunctions(ModuleOp module);

/// Turns the tags of a module in the LLVM dialect into debug locations.
void convertTagsToLines(ModuleOp module);

} // namespace armature::run

#endif // ARMATURE_RUN_LAYERTAGS_H
