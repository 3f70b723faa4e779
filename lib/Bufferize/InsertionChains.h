// Keeps long chains of insertions away from bufferization's analysis.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_INSERTIONCHAINS_H
#define ARMATURE_LIB_BUFFERIZE_INSERTIONCHAINS_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Turns each long chain of `tensor.insert_slice`, as a concatenation of many
/// tensors leaves, into copies to one buffer. Upstream's analysis takes more
/// than cubic time in the number of tensors that share a buffer.
void bufferizeLongInsertionChains(Operation *root);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_INSERTIONCHAINS_H
