// Ops with which kernels step through memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_POINTEROPS_H
#define ARMATURE_DIALECT_ARMATURE_IR_POINTEROPS_H

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_OP_CLASSES
#include "armature/Dialect/Armature/IR/PointerOps.h.inc"

#endif // ARMATURE_DIALECT_ARMATURE_IR_POINTEROPS_H
