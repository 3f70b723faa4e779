// Rewrites products that no kernel takes as they stand into ones that it does.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_CONTRACTION_NORMALIZE_H
#define ARMATURE_LIB_FUSE_CONTRACTION_NORMALIZE_H

#include "ContractionBuilder.h"

namespace armature {

/// Computes operands that are expressions, such as `alpha * a`, in elementwise
/// ops of their own. Returns the op that stands for `op`, which may be itself.
/// With `movesScales`, `alpha * (a * b)` of floats is taken too, under a test
/// that `alpha` is moderate.
linalg::LinalgOp hoistOperands(linalg::LinalgOp op, const VectorUnit &unit,
                               bool movesScales);

/// Lets `op` run only if `scales` are moderate, and a copy of it otherwise.
/// Each is a scalar, or an argument of the body that stands for a whole input.
/// Fails if a constant is not moderate.
LogicalResult guardScales(linalg::LinalgOp op, ValueRange scales);

/// `array`, indexed by as many loops as it has dimensions.
Mapped getWhole(Value array);

/// Zeros of type `element`, in the shape of the contraction's output.
Value createZeros(ContractionBuilder &contraction, Type element);

/// Whether the two operands and the output give the bounds of all loops.
bool hasOwnBounds(const ContractionBuilder &contraction);

/// Adds the products of `lhs` and `rhs` to `sums`, in the loops of the
/// contraction.
linalg::LinalgOp addProducts(const ContractionBuilder &contraction,
                             const ProductOperand &lhs,
                             const ProductOperand &rhs, Value &sums);

/// Gives each constant of four bits or fewer that `op` multiplies as an integer
/// a byte, if the kernels of `unit` pack such bytes in pairs. Returns whether
/// there was one.
bool widenNibbles(linalg::LinalgOp op, const VectorUnit &unit);

/// If the CPU has faster products of other integers from which the
/// contraction's follows exactly, replaces its op, and returns the new products
/// in order.
SmallVector<linalg::LinalgOp> changeIntegers(ContractionBuilder &contraction,
                                             const VectorUnit &unit);

/// Cuts an op of dynamic size into tiles, so that the sums which correct for
/// its zero points need temporaries of bounded size, and returns the
/// tile's op; or null, if no tiles do.
linalg::LinalgOp boundSums(ContractionBuilder &contraction);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_CONTRACTION_NORMALIZE_H
