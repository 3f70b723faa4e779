// Respells the slices and casts that upstream would canonicalize wrongly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_FOLDGUARDS_H
#define ARMATURE_DIALECT_FOLDGUARDS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"

namespace armature {

/// Groups each dimension that is not 1 with the unit dimensions before it.
SmallVector<ReassociationIndices> groupUnitDims(ArrayRef<int64_t> shape);

/// Adds patterns that outrank upstream's, for what those get wrong: a slice
/// that keeps one unit dimension and drops another, and a cast of an index to
/// fewer bits and back.
void populateFoldGuardPatterns(RewritePatternSet &patterns);

} // namespace armature

#endif // ARMATURE_DIALECT_FOLDGUARDS_H
