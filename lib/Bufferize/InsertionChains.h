// Chains of ops that each update the tensor of the one before.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_INSERTIONCHAINS_H
#define ARMATURE_LIB_BUFFERIZE_INSERTIONCHAINS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {

/// Whether `op` writes all of `init`, and reads none of it.
bool overwrites(linalg::LinalgOp op, OpOperand *init);

/// `tensor`, and then each one that the last is an update or a reshape of. It
/// ends with the first init that is overwritten.
SmallVector<Value> findUpdateChain(Value tensor);

/// The part of `buffer` that `op` would write, were that its destination.
Value createInsertedView(ImplicitLocOpBuilder &b, tensor::InsertSliceOp op,
                         Value buffer);

/// Turns each long chain of `tensor.insert_slice`, as a concatenation of many
/// tensors leaves, into copies to one buffer. Upstream's analysis takes more
/// than cubic time in the number of tensors that share a buffer.
void bufferizeLongInsertionChains(Operation *root);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_INSERTIONCHAINS_H
