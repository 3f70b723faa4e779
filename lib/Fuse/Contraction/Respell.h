// Rewrites products that no kernel takes as they stand into ones that it does.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_CONTRACTION_RESPELL_H
#define ARMATURE_LIB_FUSE_CONTRACTION_RESPELL_H

#include "Draft.h"

namespace armature {

/// Computes factors that are expressions, such as `alpha * a`, in elementwise
/// ops of their own. Returns the op that stands for `op`, which may be itself.
/// With `movesScales`, `alpha * (a * b)` of floats is taken too, under a test
/// that `alpha` is moderate.
linalg::LinalgOp hoistFactors(linalg::LinalgOp op, const VectorUnit &unit,
                              bool movesScales);

/// Lets `op` run only if `scales` are moderate, and a copy of it otherwise.
/// Each is a scalar, or an argument of the body that stands for a whole input.
/// Fails if a constant is not moderate.
LogicalResult guardScales(linalg::LinalgOp op, ValueRange scales);

/// If the CPU has faster products of other integers from which the draft's
/// follows exactly, replaces its op, and returns the new products in order.
SmallVector<linalg::LinalgOp> changeIntegers(Draft &draft,
                                             const VectorUnit &unit);

/// Cuts the op into tiles whose zero-point sums have a bound, and returns the
/// tile's op; or null, if no tiles do.
linalg::LinalgOp boundSums(Draft &draft);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_CONTRACTION_RESPELL_H
