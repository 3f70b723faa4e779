// Lowers the reshapes on which upstream's lowering crashes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_DYNAMICEXPANSION_H
#define ARMATURE_CONVERSION_DYNAMICEXPANSION_H

#include "armature/Namespace.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/PatternMatch.h"

namespace armature {

/// Replaces an op that splits one dimension into several of dynamic size.
/// Upstream ignores its `output_shape`, and can infer only one.
LogicalResult lowerDynamicExpansion(memref::ExpandShapeOp op,
                                    PatternRewriter &rewriter);

} // namespace armature

#endif // ARMATURE_CONVERSION_DYNAMICEXPANSION_H
