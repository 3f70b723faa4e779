// Runs linalg ops on constant tensors at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_INTERPRETER_H
#define ARMATURE_INPUT_INTERPRETER_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// The elements of `tensor`, or null if one cannot be computed from constants,
/// through reshapes and linalg ops. All of those must have static shapes.
DenseElementsAttr interpret(Value tensor);

} // namespace armature

#endif // ARMATURE_INPUT_INTERPRETER_H
