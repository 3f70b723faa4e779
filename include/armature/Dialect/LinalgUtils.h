// Edits of linalg ops that several stages make.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_LINALGUTILS_H
#define ARMATURE_DIALECT_LINALGUTILS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// Gives `op` one more input, read through `map`. Returns the argument of the
/// body that stands for it.
BlockArgument appendInput(RewriterBase &rewriter, linalg::GenericOp op,
                          Value input, AffineMap map);

} // namespace armature

#endif // ARMATURE_DIALECT_LINALGUTILS_H
