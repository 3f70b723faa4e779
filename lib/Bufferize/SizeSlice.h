// Copies the part of an entry that computes the sizes of its temporaries.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_SIZESLICE_H
#define ARMATURE_LIB_BUFFERIZE_SIZESLICE_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace armature {

/// An argument of the entry, or one of its dimensions.
struct SizeArgument {
  BlockArgument argument;
  std::optional<unsigned> dimension;
};

/// Stands for a value that comes from data. Any op may make one, so each is
/// kept distinct from the others.
using UnknownOp = UnrealizedConversionCastOp;
/// Stands for an allocation, and has its dynamic sizes as operands.
using MarkerOp = func::CallOp;
/// The position of the marker's allocation in the list that was sliced.
size_t getAllocationNumber(MarkerOp marker);

/// Builds a function of `arguments` that has the entry's scalar arithmetic and
/// its `scf` control flow, and a marker for each of `allocations`. Each memref
/// is replaced by its dynamic sizes, and nothing is read from memory.
OwningOpRef<func::FuncOp> sliceSizes(func::FuncOp entry,
                                     ArrayRef<SizeArgument> arguments,
                                     ArrayRef<Operation *> allocations);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_SIZESLICE_H
