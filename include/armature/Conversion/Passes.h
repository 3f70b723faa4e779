// Passes that convert between dialects.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_PASSES_H
#define ARMATURE_CONVERSION_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Conversion/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_CONVERSION_PASSES_H
