// The sve dialect's types and enums.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVEBASE_H
#define ARMATURE_DIALECT_SVE_IR_SVEBASE_H

#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Target/Interfaces.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace armature::sve {

/// A register holds `vscale` granules, and `vscale` is from 1 to maxVScale.
constexpr unsigned granuleBits = 128;
constexpr unsigned maxVScale = 16;

/// Whether `type` fills exactly one Z register, or is one P register.
bool isDataRegister(Type type);
bool isPredicateRegister(Type type);

/// The vector of `element` that fills one Z register.
VectorType getRegisterType(Type element);

/// `type` with i1 elements, or with integers of its elements' width. Types that
/// are not vectors of numbers are returned as they are.
Type getMaskType(Type type);
Type getIntegerVectorType(Type type);

} // namespace armature::sve

#include "armature/Dialect/SVE/IR/SVEEnums.h.inc"

#define GET_TYPEDEF_CLASSES
#include "armature/Dialect/SVE/IR/SVETypes.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_SVEBASE_H
