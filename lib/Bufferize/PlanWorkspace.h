// Lays out an entry's workspace.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_PLANWORKSPACE_H
#define ARMATURE_LIB_BUFFERIZE_PLANWORKSPACE_H

#include "Buffer.h"

namespace armature {

/// On a `memref.alloc` that stays on the heap because the entry's arguments do
/// not tell its size.
constexpr StringLiteral dataDependentAttrName = "armature.data_dependent";

/// Turns the affine loops and branches that allocate temporaries of unbounded
/// size into `scf`, through which sizes can be followed.
void lowerAffineAroundTemporaries(func::FuncOp entry);

/// Moves `group` to the workspace, but for those buffers whose size depends on
/// data. If the entry has dynamic sizes, adds its size function.
void planWorkspace(func::FuncOp entry, FunctionBuffers &buffers,
                   SmallVectorImpl<Buffer *> &group, const Target &target);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_PLANWORKSPACE_H
