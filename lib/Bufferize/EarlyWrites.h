// Decides which results may be computed in the buffers that they end up in.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_EARLYWRITES_H
#define ARMATURE_LIB_BUFFERIZE_EARLYWRITES_H

#include "armature/Namespace.h"

namespace mlir {
class Operation;
} // namespace mlir

namespace armature {

/// Takes `restrict` from each `materialize_in_destination` whose buffer must
/// not be written early. Upstream's elimination of empty tensors trusts the
/// mark, and its analysis then sees none of the accesses to that buffer.
void forbidUnsafeEarlyWrites(Operation *root);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_EARLYWRITES_H
