// Keeps upstream's canonicalization from dropping a dimension of `[1]`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_UNITDIMENSIONS_H
#define ARMATURE_DIALECT_SVE_IR_UNITDIMENSIONS_H

#include "armature/Namespace.h"
#include "mlir/IR/PatternMatch.h"

namespace armature::sve {

/// These are among the dialect's canonicalization patterns, and outrank those
/// of `vector`.
void populateUnitDimensionPatterns(RewritePatternSet &patterns);

} // namespace armature::sve

#endif // ARMATURE_DIALECT_SVE_IR_UNITDIMENSIONS_H
