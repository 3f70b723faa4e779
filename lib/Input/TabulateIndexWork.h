// Turns what a generic computes from its loops' indices into constant tables.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_TABULATEINDEXWORK_H
#define ARMATURE_LIB_INPUT_TABULATEINDEXWORK_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// Evaluation makes an attribute of every value, so it suits only small
/// tensors, such as those with a value for each channel.
constexpr int64_t maxEvaluatedElements = 8192;

/// In a generic that finishes a reduction, turns what depends only on a few of
/// the loops' indices into constant tables: the divisors of a padded average.
LogicalResult tabulateIndexWork(linalg::GenericOp op,
                                PatternRewriter &rewriter);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_TABULATEINDEXWORK_H
