// Passes that turn what front ends emit into linalg.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_PASSES_H
#define ARMATURE_INPUT_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Input/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_INPUT_PASSES_H
