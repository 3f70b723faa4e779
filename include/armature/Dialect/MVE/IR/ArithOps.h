// Saturating, doubling and rounding arithmetic that keeps the lanes' width.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_ARITHOPS_H
#define ARMATURE_DIALECT_MVE_IR_ARITHOPS_H

#include "armature/Dialect/MVE/IR/MVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/ArithOps.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_ARITHOPS_H
