// All types and ops of the `sme` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SME_H
#define ARMATURE_DIALECT_SME_IR_SME_H

#include "armature/Dialect/SME/IR/SMETypes.h"
#include "armature/Target/Interfaces.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SME/IR/SMEArrayOps.h.inc"
#define GET_OP_CLASSES
#include "armature/Dialect/SME/IR/SMEStateOps.h.inc"
#define GET_OP_CLASSES
#include "armature/Dialect/SME/IR/SMETileOps.h.inc"

#endif // ARMATURE_DIALECT_SME_IR_SME_H
