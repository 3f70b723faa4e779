// Mends how upstream's conversion to the LLVM dialect reads some elements from
// memory. The reference of `--check` needs the same.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_STOREDELEMENTS_H
#define ARMATURE_CONVERSION_STOREDELEMENTS_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

/// Gives a constant of rank 0, or of integers such as i48, a dense value in
/// place of a resource, which the conversion cannot take. Comes before it.
void inlineUnusualResources(ModuleOp module);

/// Loads an integer such as i4 as whole bytes, and drops the spare bits. LLVM
/// would take those for zeros, but a caller may have filled them with the sign.
/// Comes after the conversion.
void ignoreSpareBits(ModuleOp module);

} // namespace armature

#endif // ARMATURE_CONVERSION_STOREDELEMENTS_H
