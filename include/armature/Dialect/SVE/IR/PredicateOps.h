// Ops that count lanes, and that make and inspect predicates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_PREDICATEOPS_H
#define ARMATURE_DIALECT_SVE_IR_PREDICATEOPS_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/PredicateOps.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_PREDICATEOPS_H
