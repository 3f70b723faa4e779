// How long a buffer is in use.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_LIFETIME_H
#define ARMATURE_BUFFERIZE_LIFETIME_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

struct Lifetime {
  /// The first and last ops in the buffer's own block that use it, or that hold
  /// a use. Views and pointers count as the buffer.
  Operation *firstUse = nullptr;
  Operation *lastUse = nullptr;
  /// Set if the buffer may be used after its block has ended.
  bool escapes = false;
  /// Set if a callee sees it, and so could keep or free it.
  bool reachesCall = false;
  SmallVector<Operation *> deallocs;
};

Lifetime findLifetime(Operation *allocation);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_LIFETIME_H
