// Questions about linalg ops on tensors that the fusion passes share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_GENERICS_H
#define ARMATURE_LIB_FUSE_GENERICS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/SmallBitVector.h"

namespace armature {

/// Whether `op` works on tensors alone and may be run later than it stands.
bool isMovable(linalg::GenericOp op);

/// The loops of `op` that may run more than once.
llvm::SmallBitVector getRepeatingLoops(linalg::LinalgOp op);

/// The repeating loops along which `operand` changes.
llvm::SmallBitVector getLoopsOf(OpOperand &operand);

/// Whether its owner visits all of `operand`, and each element by plain loops.
bool isCovered(OpOperand &operand);

/// Whether its owner visits each element of `operand` exactly once.
bool isVisitedOnce(OpOperand &operand);

/// Gives a loop of one trip to each dimension of an output that `op` indexes
/// with 0, as PyTorch's reductions do: (i, j) -> (i, 0) becomes
/// (i, j, u) -> (i, u). Upstream fuses only such producers. Each output must be
/// covered.
void giveUnitDimensionsLoops(linalg::GenericOp op);

/// Whether a scalar op costs many times what an addition does.
bool isExpensive(Operation *op);

/// The input that `value`, an argument of a generic's body, stands for; or
/// null.
OpOperand *getInputOf(Value value);

/// Moves expensive work that does not depend on all of the loops of `op` into
/// smaller generics ahead of it.
void hoistBroadcastWork(RewriterBase &rewriter, linalg::GenericOp op);

/// If `op` is a step of a softmax, marks its exponential as never above 1, or
/// allows its division to use a reciprocal. Steps on 16-bit floats move to f32.
void annotateSoftmax(linalg::GenericOp op);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_GENERICS_H
