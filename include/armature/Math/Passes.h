// Passes that inline math functions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_MATH_PASSES_H
#define ARMATURE_MATH_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Math/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_MATH_PASSES_H
