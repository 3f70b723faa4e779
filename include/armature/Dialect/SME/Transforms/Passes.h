// Passes on the `sme` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_PASSES_H
#define ARMATURE_DIALECT_SME_TRANSFORMS_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature::sme {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_PASSES_H
