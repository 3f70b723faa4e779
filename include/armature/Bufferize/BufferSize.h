// Sizes of buffers in bytes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_BUFFERSIZE_H
#define ARMATURE_BUFFERIZE_BUFFERSIZE_H

#include "armature/Dialect/ElementBytes.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// An upper bound on the bytes that a `memref.alloc` or `alloca` takes.
std::optional<uint64_t> getMaxBytes(Operation *allocation);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_BUFFERSIZE_H
