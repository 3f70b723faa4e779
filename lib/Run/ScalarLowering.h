// Lowers a module for the reference. None of Armature's passes take part.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_SCALARLOWERING_H
#define ARMATURE_RUN_SCALARLOWERING_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature::run {

bool usesScalableVectors(ModuleOp module);

/// Gives scalable vectors the fixed length that they have at `vscale`.
void fixVectorLength(ModuleOp module, unsigned vscale);

/// Lowers to the LLVM dialect through plain loops. Tensors in signatures become
/// memrefs with the identity layout.
LogicalResult lowerToScalarLoops(ModuleOp module);

} // namespace armature::run

#endif // ARMATURE_RUN_SCALARLOWERING_H
