// Recognises structured ops that only move elements.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_VIEWS_H
#define ARMATURE_LIB_INPUT_VIEWS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// If `op` copies, transposes or broadcasts its one input tensor, the map from
/// an index of its result to that of the input.
AffineMap getViewMap(linalg::LinalgOp op);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_VIEWS_H
