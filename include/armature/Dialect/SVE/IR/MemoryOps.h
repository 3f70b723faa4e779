// Loads and stores that have no counterpart in the vector dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_MEMORYOPS_H
#define ARMATURE_DIALECT_SVE_IR_MEMORYOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/MemoryOps.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_MEMORYOPS_H
