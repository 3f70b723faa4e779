// The element types that contractions take, and conversions between them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/MicroKernel.h"

using namespace armature;

bool armature::canHoldInVectors(const VectorUnit &unit, TypeRange elements) {
  // Memory gives an i1 a byte, but a vector gives it a bit.
  return llvm::all_of(elements, [&](Type element) {
    return unit.supports(element) && !element.isInteger(1);
  });
}

bool armature::canContract(const VectorUnit &unit, TypeRange operands,
                           Type accumulator) {
  return canHoldInVectors(unit, accumulator) &&
         llvm::all_of(operands, [&](Type operand) {
           bool shiftsIntoPlace = operand.isBF16() && accumulator.isF32();
           bool converts =
               isa<IntegerType>(operand)
                   ? getByteSize(operand) <= getByteSize(accumulator)
                   : operand == accumulator ||
                         (isa<FloatType>(accumulator) &&
                          getByteSize(operand) < getByteSize(accumulator));
           return (shiftsIntoPlace || canHoldInVectors(unit, operand)) &&
                  converts;
         });
}

bool armature::canDecode(const VectorUnit &unit, Block &body) {
  return canHoldInVectors(unit, body.getArgumentTypes()) &&
         canVectorizeBody(unit, body);
}

Value armature::convertElements(KernelBuilder &b, Value vector, Type element,
                                bool isUnsigned) {
  auto from = cast<VectorType>(vector.getType());
  VectorType to = from.clone(element);
  if (from == to)
    return vector;
  Type source = from.getElementType();
  if (isa<IntegerType>(element) && isa<IntegerType>(source))
    return resizeInteger(b, vector, element, isUnsigned);
  if (isa<FloatType>(source))
    return arith::ExtFOp::create(b, to, vector);
  if (isUnsigned)
    return arith::UIToFPOp::create(b, to, vector);
  return arith::SIToFPOp::create(b, to, vector);
}
