// Simplifies generics that read tensors with `tensor.extract`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_GATHERS_H
#define ARMATURE_LIB_INPUT_GATHERS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// Replaces a gather's input that only counts from zero by `linalg.index`.
LogicalResult inlineCounter(linalg::GenericOp op, PatternRewriter &rewriter);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_GATHERS_H
