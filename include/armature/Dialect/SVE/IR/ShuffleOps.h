// Ops that move elements between lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SHUFFLEOPS_H
#define ARMATURE_DIALECT_SVE_IR_SHUFFLEOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/ShuffleOps.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_SHUFFLEOPS_H
