// Keeps the elements of an init that its op does not write.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_KEPTINITS_H
#define ARMATURE_BUFFERIZE_KEPTINITS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Upstream's bufferization does not copy an init that a generic's body never
/// uses. But the op may leave elements as they are: those that its map skips,
/// or all if it reduces nothing. This gives such an init a use that does
/// nothing, so no canonicalization may come between this and bufferization.
void markKeptInits(Operation *root);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_KEPTINITS_H
