// Passes on the `mve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_H
#define ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature::mve {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Dialect/MVE/Transforms/Passes.h.inc"

} // namespace armature::mve

#endif // ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_H
