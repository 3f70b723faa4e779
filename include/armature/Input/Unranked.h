// Takes apart a tensor whose rank is known only at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_UNRANKED_H
#define ARMATURE_INPUT_UNRANKED_H

#include "armature/Namespace.h"
#include "mlir/IR/Builders.h"

namespace armature {

/// Its sizes, as a `tensor<?xindex>`.
Value getShapeOfUnranked(ImplicitLocOpBuilder &b, Value tensor);

/// Its elements, in one dimension.
Value getElementsOfUnranked(ImplicitLocOpBuilder &b, Value tensor);

} // namespace armature

#endif // ARMATURE_INPUT_UNRANKED_H
