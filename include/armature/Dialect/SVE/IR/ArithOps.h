// Saturating, rounding and narrowing arithmetic, and float estimates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_ARITHOPS_H
#define ARMATURE_DIALECT_SVE_IR_ARITHOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/ArithOps.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_ARITHOPS_H
