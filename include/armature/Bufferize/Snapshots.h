// Gives `to_tensor` without `restrict` its meaning: a snapshot of the buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_SNAPSHOTS_H
#define ARMATURE_BUFFERIZE_SNAPSHOTS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Bufferization accepts only tensors that nothing else can change. So any
/// other view of a buffer becomes a view of a copy.
LogicalResult takeSnapshots(Operation *root);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_SNAPSHOTS_H
