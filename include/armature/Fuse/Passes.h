// Passes that classify, fuse and lay out ops on tensors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_FUSE_PASSES_H
#define ARMATURE_FUSE_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Fuse/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_FUSE_PASSES_H
