// Passes on the `sve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_H
#define ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature::sve {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Dialect/SVE/Transforms/Passes.h.inc"

} // namespace armature::sve

#endif // ARMATURE_DIALECT_SVE_TRANSFORMS_PASSES_H
