// The pass that chooses how each structured op is computed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_PASSES_H
#define ARMATURE_SELECT_PASSES_H

#include "armature/Namespace.h"
#include "mlir/Pass/Pass.h"

namespace armature {

#define GEN_PASS_DECL
#define GEN_PASS_REGISTRATION
#include "armature/Select/Passes.h.inc"

} // namespace armature

#endif // ARMATURE_SELECT_PASSES_H
