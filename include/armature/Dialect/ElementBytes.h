// The size of an element in memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ELEMENTBYTES_H
#define ARMATURE_DIALECT_ELEMENTBYTES_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

/// The distance between neighbouring elements of a memref in the module that
/// holds `op`, at the longest vector length.
uint64_t getElementBytes(Type element, Operation *op);

} // namespace armature

#endif // ARMATURE_DIALECT_ELEMENTBYTES_H
