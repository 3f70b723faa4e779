// How long a buffer is in use.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_LIFETIME_H
#define ARMATURE_BUFFERIZE_LIFETIME_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/SetVector.h"

namespace armature {

struct Lifetime {
  /// The first and last ops in the buffer's own block that use it, or that hold
  /// a use. Views and pointers count as the buffer.
  Operation *firstUse = nullptr;
  Operation *lastUse = nullptr;
  /// The first that does more than make a view.
  Operation *firstAccess = nullptr;
  /// Set if the buffer may be used after its block has ended.
  bool escapes = false;
  /// Set if a callee sees it, and so could keep or free it.
  bool reachesCall = false;
  SmallVector<Operation *> deallocs;
};

Lifetime findLifetime(Value buffer);

/// Where a temporary goes, also after it has left its block.
struct Flow {
  /// The views of it and pointers into it, and the results and arguments of
  /// loops and branches that may be it.
  SetVector<Value> aliases;
  /// The ops that may touch its contents, or pass it on.
  SmallVector<Operation *> users;
  SmallVector<Operation *> deallocs;
  /// Set if it is returned or stored, or is otherwise lost from sight.
  bool escapes = false;
};

Flow findFlow(Value temporary);

/// The results and regions' arguments that a loop or a branch makes of `use`,
/// which is an operand of it or of a terminator in it.
SmallVector<Value> getForwardedValues(OpOperand &use);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_LIFETIME_H
