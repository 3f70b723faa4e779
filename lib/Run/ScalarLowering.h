// Lowers a module for the reference, with none of Armature's planning or
// kernels.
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
/// memrefs with the identity layout. `widens` applies widenFloats on the way,
/// and `blurs` blurConvolutions.
LogicalResult lowerToScalarLoops(ModuleOp module, bool widens,
                                 bool blurs = false);

} // namespace armature::run

#endif // ARMATURE_RUN_SCALARLOWERING_H
