// Keeps loops from carrying a new buffer from each trip to the next.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_LOOPBUFFERS_H
#define ARMATURE_LIB_BUFFERIZE_LOOPBUFFERS_H

#include "armature/Namespace.h"
#include "mlir/IR/Builders.h"

namespace armature {

using Allocator =
    function_ref<Value(OpBuilder &, Location, MemRefType, ValueRange)>;

bool hasLoopCarriedBuffers(Operation *root);

/// Makes each loop that carried tensors of static shape copy its next values
/// into the buffers it began with, so that it needs no heap. The loops must own
/// those buffers, as they do after bufferization.
void keepLoopBuffersInPlace(Operation *root, Allocator allocate);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_LOOPBUFFERS_H
