// Ops that multiply and accumulate: indexed, widening, dot and matrix.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_H
#define ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/MultiplyOps.h.inc"

namespace armature::sve {

inline Signedness getSignedness(bool firstUnsigned, bool secondUnsigned) {
  if (firstUnsigned)
    return secondUnsigned ? Signedness::Unsigned : Signedness::UnsignedBySigned;
  return secondUnsigned ? Signedness::SignedByUnsigned : Signedness::Signed;
}

} // namespace armature::sve

#endif // ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_H
