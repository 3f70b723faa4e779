// The ops into which a planned contraction is lowered, step by step.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_PLANNEDOPS_H
#define ARMATURE_DIALECT_ARMATURE_IR_PLANNEDOPS_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#define GET_TYPEDEF_CLASSES
#include "armature/Dialect/Armature/IR/PlannedTypes.h.inc"

#define GET_OP_CLASSES
#include "armature/Dialect/Armature/IR/PlannedOps.h.inc"

#endif // ARMATURE_DIALECT_ARMATURE_IR_PLANNEDOPS_H
