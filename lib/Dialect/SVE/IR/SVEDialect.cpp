// The sve dialect's registration, types and shared syntax.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpSupport.h"
#include "armature/Dialect/AlwaysInline.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::sve;

#include "armature/Dialect/SVE/IR/SVEDialect.cpp.inc"
#include "armature/Dialect/SVE/IR/SVEEnums.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "armature/Dialect/SVE/IR/SVETypes.cpp.inc"

void SVEDialect::initialize() {
  addTypes<CountType>();
  registerArithOps();
  registerGroupOps();
  registerMemoryOps();
  registerMultiplyOps();
  registerPredicateOps();
  registerShuffleOps();
  addInterfaces<AlwaysInline>();
}

Operation *SVEDialect::materializeConstant(OpBuilder &builder, Attribute value,
                                           Type type, Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}

/// `type` if it is a one-dimensional scalable vector, else null.
static VectorType asScalableRow(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getRank() == 1 && vector.isScalable() ? vector
                                                                : nullptr;
}

bool sve::isDataRegister(Type type) {
  VectorType vector = asScalableRow(type);
  if (!vector)
    return false;
  Type element = vector.getElementType();
  if (!element.isSignlessInteger() &&
      !isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element))
    return false;
  return llvm::is_contained({2, 4, 8, 16}, vector.getNumElements()) &&
         vector.getNumElements() * element.getIntOrFloatBitWidth() ==
             granuleBits;
}

bool sve::isPredicateRegister(Type type) {
  VectorType vector = asScalableRow(type);
  return vector && vector.getElementType().isSignlessInteger(1) &&
         llvm::is_contained({2, 4, 8, 16}, vector.getNumElements());
}

VectorType sve::getRegisterType(Type element) {
  return VectorType::get(granuleBits / element.getIntOrFloatBitWidth(), element,
                         /*scalableDims=*/true);
}

Type sve::getMaskType(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? vector.clone(IntegerType::get(type.getContext(), 1)) : type;
}

Type sve::getIntegerVectorType(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || !vector.getElementType().isIntOrFloat())
    return type;
  return vector.clone(
      IntegerType::get(type.getContext(), vector.getElementTypeBitWidth()));
}

LogicalResult sve::verifyGroup(Operation *op, TypeRange group) {
  if (group.empty() || !llvm::all_equal(group))
    return op->emitOpError("needs a group of vectors of one type");
  return success();
}

ParseResult sve::parseGroup(OpAsmParser &parser, SmallVectorImpl<Type> &types) {
  SMLoc loc = parser.getCurrentLocation();
  unsigned size = 0;
  Type type;
  if (parser.parseInteger(size) || parser.parseKeyword("x") ||
      parser.parseType(type))
    return failure();
  if (size < 2 || size > 4)
    return parser.emitError(loc, "a group has from 2 to 4 vectors");
  types.assign(size, type);
  return success();
}

void sve::printGroup(OpAsmPrinter &printer, Operation *, TypeRange types) {
  printer << types.size() << " x " << types.front();
}
