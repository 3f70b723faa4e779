// Makes MLIR's names, and the LLVM names that MLIR adopts, visible in ours.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_NAMESPACE_H
#define ARMATURE_NAMESPACE_H

#include "mlir/Support/LLVM.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace armature {
using namespace mlir;
} // namespace armature

#endif // ARMATURE_NAMESPACE_H
