// Searches of the IR that MLIR's `walk` makes long-winded.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_WALK_H
#define ARMATURE_WALK_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// Whether `root` or an op inside it passes `test`. As with `walk`, the type of
/// its argument chooses the ops that are tried.
template <typename Test>
bool containsOp(Operation *root, Test test) {
  using Op = typename llvm::function_traits<Test>::template arg_t<0>;
  return root
      ->walk([&](Op op) {
        return test(op) ? WalkResult::interrupt() : WalkResult::advance();
      })
      .wasInterrupted();
}

} // namespace armature

#endif // ARMATURE_WALK_H
