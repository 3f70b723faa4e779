// The results that `--state` writes over arguments.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_STATEPAIRS_H
#define ARMATURE_INPUT_STATEPAIRS_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

/// Notes the pairs of `text`, "[FUNCTION:]ARGUMENT:RESULT,...", on the results
/// of the functions that they apply to.
LogicalResult markStatePairs(ModuleOp module, StringRef text);

} // namespace armature

#endif // ARMATURE_INPUT_STATEPAIRS_H
