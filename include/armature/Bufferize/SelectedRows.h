// Narrows an update that a mask of positions spells over a whole tensor.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_SELECTEDROWS_H
#define ARMATURE_BUFFERIZE_SELECTEDROWS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// Whether `op` copies its input `old` except in some rows, as
/// `where(arange(n) == position, new, old)` does.
bool selectsRows(linalg::LinalgOp op, OpOperand *old);

/// If it does, replaces it with a loop that inserts only those into `old`.
void computeSelectedRowsOnly(linalg::LinalgOp op, OpOperand *old);

} // namespace armature

#endif // ARMATURE_BUFFERIZE_SELECTEDROWS_H
