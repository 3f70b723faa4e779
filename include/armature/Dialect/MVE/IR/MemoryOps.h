// Contiguous, gathering and interleaving loads and stores.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MEMORYOPS_H
#define ARMATURE_DIALECT_MVE_IR_MEMORYOPS_H

#include "armature/Dialect/MVE/IR/MVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/MemoryOps.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_MEMORYOPS_H
