// Builds tail-predicated loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_TRANSFORMS_LOOPS_H
#define ARMATURE_DIALECT_MVE_TRANSFORMS_LOOPS_H

#include "armature/Dialect/MVE/IR/LoopOps.h"

namespace armature::mve {

using PredicatedLoopBody = function_ref<SmallVector<Value>(
    OpBuilder &, Location, Value offset, Value mask, ValueRange carried)>;

/// Builds a loop with the meaning of `mve.loop` around any body, and returns
/// its results. It is an `scf.for` if the hardware loop cannot run the body.
SmallVector<Value> buildPredicatedLoop(OpBuilder &builder, Location loc,
                                       Value count, unsigned lanes,
                                       ValueRange inits,
                                       PredicatedLoopBody buildBody);

} // namespace armature::mve

#endif // ARMATURE_DIALECT_MVE_TRANSFORMS_LOOPS_H
