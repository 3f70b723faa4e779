// Marks code that is to become a function of its own.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LAYERS_H
#define ARMATURE_LIB_EMIT_LAYERS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Wraps `op`, which has no results, for `--armature-outline-layers`; unless
/// its function has SME state, which a call would have to pass on.
void markAsLayer(Operation *op);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LAYERS_H
