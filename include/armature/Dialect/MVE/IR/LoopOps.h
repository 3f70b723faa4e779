// Tail predicates, the tail-predicated loop, and instruction order.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_LOOPOPS_H
#define ARMATURE_DIALECT_MVE_IR_LOOPOPS_H

#include "armature/Dialect/MVE/IR/MVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/LoopOps.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_LOOPOPS_H
