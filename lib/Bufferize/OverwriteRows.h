// Lets a loop over blocks of rows work in the tensor that it reads.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_OVERWRITEROWS_H
#define ARMATURE_LIB_BUFFERIZE_OVERWRITEROWS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {

/// If the loops around `insertion` turn one product's result into another's
/// operand, as a softmax of scores does, makes each block replace the rows that
/// it has read. That may cost a copy of each block, so only tensors of dynamic
/// size, which take their largest size in a workspace, are worth it.
void overwriteRows(tensor::InsertSliceOp insertion);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_OVERWRITEROWS_H
