// Passes that turn structured ops into loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_EMIT_PASSES_H
#define ARMATURE_EMIT_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Emit/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_EMIT_PASSES_H
