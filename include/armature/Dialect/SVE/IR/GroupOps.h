// SME2's arithmetic on groups of two or four vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_GROUPOPS_H
#define ARMATURE_DIALECT_SVE_IR_GROUPOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/GroupOps.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_GROUPOPS_H
