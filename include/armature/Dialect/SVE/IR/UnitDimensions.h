// Keeps upstream's canonicalization from dropping a dimension of `[1]`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_UNITDIMENSIONS_H
#define ARMATURE_DIALECT_SVE_IR_UNITDIMENSIONS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/PatternMatch.h"

namespace armature::sve {

/// These are among the dialect's canonicalization patterns, and outrank those
/// of `vector`.
void populateUnitDimensionPatterns(RewritePatternSet &patterns);

/// Once the source of `op` turns out to be a broadcast, upstream would take any
/// position along `[1]` for 0. That is a fold, which no pattern outranks, so
/// this must run before anything folds.
void keepUnitPositions(vector::ExtractOp op);

/// Hides a broadcast from 1 to `[1]`, which the same fold would skip as if it
/// changed nothing.
void keepUnitStretch(vector::BroadcastOp op);

} // namespace armature::sve

#endif // ARMATURE_DIALECT_SVE_IR_UNITDIMENSIONS_H
