// Reorders straight-line MVE code so that the pipes overlap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_OVERLAPPIPES_H
#define ARMATURE_LIB_OBJECT_OVERLAPPIPES_H

namespace llvm {
class Pass;
} // namespace llvm

namespace armature {

/// A pass to follow LLVM's last scheduler.
llvm::Pass *createOverlapPipesPass();

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_OVERLAPPIPES_H
