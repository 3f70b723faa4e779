// Ops that multiply and accumulate: indexed, widening, dot and matrix.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_H
#define ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/MultiplyOps.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_MULTIPLYOPS_H
