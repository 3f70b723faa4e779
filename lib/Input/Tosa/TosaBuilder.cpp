// What the lowerings of TOSA ops have in common.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Generate.h"
#include "Lowering.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace armature;

SmallVector<Index> TosaBuilder::getShape(Value tensor) {
  return llvm::to_vector_of<Index>(
      tensor::getMixedSizes(*this, getLoc(), tensor));
}

SmallVector<OpFoldResult> TosaBuilder::fold(ArrayRef<Index> sizes) {
  return llvm::map_to_vector(sizes, [&](Index size) -> OpFoldResult {
    if (size.isConstant())
      return getIndexAttr(size.getConstant());
    return get(size);
  });
}

Value TosaBuilder::empty(ArrayRef<Index> shape, Type element) {
  return tensor::EmptyOp::create(*this, fold(shape), element);
}

Value TosaBuilder::fill(ArrayRef<Index> shape, Value scalar) {
  return linalg::FillOp::create(*this, scalar, empty(shape, scalar.getType()))
      .getResult(0);
}

Value TosaBuilder::getOnlyElement(Value tensor) {
  return tensor::ExtractOp::create(*this, tensor, get(0));
}

Value TosaBuilder::integer(int64_t number, Type type) {
  return arith::ConstantOp::create(*this, getIntegerAttr(type, number));
}

Value TosaBuilder::convert(Value number, Type type, bool isUnsigned) {
  if (number.getType().isUnsignedInteger())
    number =
        UnrealizedConversionCastOp::create(
            *this, getIntegerType(number.getType().getIntOrFloatBitWidth()),
            number)
            .getResult(0);
  return convertScalarToDtype(*this, getLoc(), number, type, isUnsigned);
}

Value TosaBuilder::saturate(Value word, Type type, bool isUnsigned) {
  unsigned bits = type.getIntOrFloatBitWidth();
  int64_t least = isUnsigned ? 0 : llvm::minIntN(bits);
  int64_t most = llvm::maxIntN(bits + isUnsigned);
  word = arith::MaxSIOp::create(*this, word, integer(least, word.getType()));
  word = arith::MinSIOp::create(*this, word, integer(most, word.getType()));
  Value narrow = convert(word, getIntegerType(bits));
  if (narrow.getType() == type)
    return narrow;
  return UnrealizedConversionCastOp::create(*this, type, narrow).getResult(0);
}

Value TosaBuilder::generate(ArrayRef<Index> shape, Type type,
                            function_ref<Value(ValueRange)> element,
                            ValueRange inputs) {
  return armature::generate(
      *this, getLoc(), empty(shape, type),
      [&](OpBuilder &, ValueRange known) { return element(known); }, inputs);
}

void TosaBuilder::replace(Operation *op, Value result) {
  auto type = cast<TensorType>(op->getResult(0).getType());
  // Upstream lowers only ops on ranked tensors.
  if (!type.hasRank())
    op->getResult(0).replaceUsesWithIf(result, [&](OpOperand &use) {
      return use.getOwner()->getDialect() == op->getDialect() &&
             !use.getOwner()->hasTrait<OpTrait::IsTerminator>();
    });
  op->getResult(0).replaceAllUsesWith(
      createOrFold<tensor::CastOp>(type, result));
  op->erase();
}
