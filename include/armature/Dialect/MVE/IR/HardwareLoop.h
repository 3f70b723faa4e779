// What the body of a tail-predicated hardware loop can hold.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_HARDWARELOOP_H
#define ARMATURE_DIALECT_MVE_IR_HARDWARELOOP_H

#include "armature/Namespace.h"
#include "mlir/IR/Block.h"

namespace armature::mve {

/// An op that the hardware loop cannot run.
struct Obstacle {
  Operation *op;
  /// Completes a sentence that starts with the op's name.
  StringRef reason;
};

/// Finds the first op in `body` that either keeps LLVM from forming `letp`, or
/// would give another result once every instruction is predicated on `mask`.
std::optional<Obstacle> findObstacle(Block &body, Value mask);

/// Whether `predicate` is plainly off in every lane in which `mask` is.
bool isWithinMask(Value predicate, Value mask);

} // namespace armature::mve

#endif // ARMATURE_DIALECT_MVE_IR_HARDWARELOOP_H
