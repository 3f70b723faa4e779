// What assertions and slices say of the sizes that come from data.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_SIZEFACTS_H
#define ARMATURE_LIB_BUFFERIZE_SIZEFACTS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace armature {

/// Whether `value` is computed from memory, or from the result of a call.
bool dependsOnData(Value value);

/// Each dynamic size of `view`, with the dimension of its source that it cannot
/// exceed.
SmallVector<std::pair<Value, unsigned>> findSlicedSizes(memref::SubViewOp view);

/// The part of `range` that `value` can be in once `at` is reached. This leaves
/// alone what follows from the arguments, for which a workspace is sized
/// exactly.
ConstantIntRanges narrowByFacts(Value value, const ConstantIntRanges &range,
                                Operation *at);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_SIZEFACTS_H
