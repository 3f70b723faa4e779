// Questions about linalg ops, and edits of them, that several stages share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_LINALGUTILS_H
#define ARMATURE_DIALECT_LINALGUTILS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {

/// Whether `op`, which may be null, collapses or expands a tensor's shape.
inline bool isReshape(Operation *op) {
  return isa_and_present<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op);
}

/// Gives `op` one more input, read through `map`. Returns the argument of the
/// body that stands for it.
BlockArgument appendInput(RewriterBase &rewriter, linalg::GenericOp op,
                          Value input, AffineMap map);

/// Whether its owner visits all of `operand`, and each element by plain loops.
bool isCovered(OpOperand &operand);

/// Gives a loop of one trip to each dimension of an output that `op` indexes
/// with 0, as PyTorch's reductions do: (i, j) -> (i, 0) becomes
/// (i, j, u) -> (i, u). Upstream fuses only such producers. Each operand that
/// changes must be covered.
void giveUnitDimensionsLoops(linalg::GenericOp op, bool ofInputsToo = false);

/// Whether `op` sums the products of two tensors of floats, which it may first
/// convert.
bool isSumOfProducts(linalg::LinalgOp op);

/// Whether a reshape has several dynamic sizes of the `expanded` type in one
/// of its `groups`.
inline bool joinsDynamicSizes(ShapedType expanded,
                              ArrayRef<ReassociationIndices> groups) {
  return llvm::any_of(groups, [&](const ReassociationIndices &group) {
    return llvm::count_if(
               group, [&](int64_t d) { return expanded.isDynamicDim(d); }) > 1;
  });
}

/// The loops that the output of `op` does not name. A contraction counts all of
/// them as reduced, even a parallel one of size 1.
inline SmallVector<unsigned> getReducedLoops(linalg::LinalgOp op) {
  AffineMap output = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  return llvm::to_vector_of<unsigned>(
      getUnusedDimsBitVector(output).set_bits());
}

} // namespace armature

#endif // ARMATURE_DIALECT_LINALGUTILS_H
