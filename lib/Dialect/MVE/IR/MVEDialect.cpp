// Registers the `mve` dialect, and defines the type rules of its ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/AlwaysInline.h"
#include "armature/Dialect/MVE/IR/MVEBase.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include "armature/Dialect/MVE/IR/MVEBase.cpp.inc"
#include "armature/Dialect/MVE/IR/MVEDialect.cpp.inc"

using namespace armature;
using namespace armature::mve;

void MVEDialect::initialize() {
  registerArithOps();
  registerLoopOps();
  registerMemoryOps();
  registerReductionOps();
  registerResizeOps();
  addInterfaces<AlwaysInline>();
}

Operation *MVEDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                           Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

unsigned mve::getElementBits(Type type) {
  Type element = getElementTypeOrSelf(type);
  return element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 32;
}

bool mve::fillsRegister(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getRank() == 1 && !vector.isScalable() &&
         vector.getNumElements() * getElementBits(type) == registerBits;
}

Type mve::getPredicateType(Type vector) {
  auto type = dyn_cast<VectorType>(vector);
  return type ? type.clone(IntegerType::get(type.getContext(), 1)) : vector;
}

Type mve::getOffsetsType(Type vector) {
  auto type = dyn_cast<VectorType>(vector);
  if (!type)
    return vector;
  return type.clone(IntegerType::get(type.getContext(), getElementBits(type)));
}

Type mve::getWidenedType(Type vector) {
  if (!fillsRegister(vector) || getElementBits(vector) > 32)
    return vector;
  unsigned bits = 2 * getElementBits(vector);
  Builder builder(vector.getContext());
  Type element = getElementTypeOrSelf(vector).isF16()
                     ? Type(builder.getF32Type())
                     : builder.getIntegerType(bits);
  return VectorType::get(registerBits / bits, element);
}

void mve::addOptionalMask(IntrinsicCall &call, Value mask) {
  if (mask)
    call.add(mask);
}
