// What assertions and slices say of the sizes that come from data.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_SIZEFACTS_H
#define ARMATURE_INPUT_SIZEFACTS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace armature {

/// Whether `value` is computed from memory, a tensor or the result of a call.
bool dependsOnData(Value value);

/// Each dynamic size of `view`, with the dimension of its source that it cannot
/// exceed.
SmallVector<std::pair<Value, unsigned>> findSlicedSizes(memref::SubViewOp view);

/// The range of an integer. With `at`, what comes from data is also bounded by
/// the assertions and slices before that op. What follows from the arguments is
/// not, since a workspace is sized exactly for them.
ConstantIntRanges inferRange(Value value, Operation *at);

} // namespace armature

#endif // ARMATURE_INPUT_SIZEFACTS_H
