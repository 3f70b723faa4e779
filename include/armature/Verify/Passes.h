// Passes that refuse what the target cannot run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_VERIFY_PASSES_H
#define ARMATURE_VERIFY_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Verify/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_VERIFY_PASSES_H
