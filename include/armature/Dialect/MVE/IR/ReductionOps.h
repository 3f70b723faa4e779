// Reductions and multiply-accumulates across lanes, into a scalar register.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_REDUCTIONOPS_H
#define ARMATURE_DIALECT_MVE_IR_REDUCTIONOPS_H

#include "armature/Dialect/MVE/IR/MVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/ReductionOps.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_REDUCTIONOPS_H
