// Holds a program to the limits of what can be compiled.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_CHECKLIMITS_H
#define ARMATURE_LIB_INPUT_CHECKLIMITS_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

LogicalResult checkLimits(ModuleOp module);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_CHECKLIMITS_H
