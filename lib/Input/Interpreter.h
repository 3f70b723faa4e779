// Runs linalg ops on constant tensors at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_INTERPRETER_H
#define ARMATURE_LIB_INPUT_INTERPRETER_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// The elements of `tensor`, or null if one cannot be computed. It must come
/// from constants, through reshapes and linalg ops, all of static shape.
DenseElementsAttr interpret(Value tensor);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_INTERPRETER_H
