// Builds up a contraction's finish, and creates the op.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

ImplicitLocOpBuilder Draft::getFinishBuilder() const {
  ImplicitLocOpBuilder builder(source->getLoc(), source->getContext());
  builder.setInsertionPointToEnd(finish.get());
  return builder;
}

AffineExpr armature::getInnermost(const Mapped &operand) {
  auto type = dyn_cast<ShapedType>(operand.value.getType());
  if (!type)
    return {};
  for (auto [index, size] :
       llvm::reverse(llvm::zip(operand.map.getResults(), type.getShape())))
    if (size != 1)
      return index;
  return {};
}

Value Draft::createTemporary(ArrayRef<OpFoldResult> shape, Type element) {
  ImplicitLocOpBuilder builder(source.getLoc(), source);
  if (isOnTensors())
    return tensor::EmptyOp::create(builder, shape, element);
  return temporaries.emplace_back(
      memref::AllocOp::create(builder, shape, element));
}

Value Draft::readInFinish(const Mapped &operand) {
  auto type = dyn_cast<ShapedType>(operand.value.getType());
  if (!type)
    return operand.value;
  extras.push_back(operand);
  return finish->addArgument(type.getElementType(), source->getLoc());
}

/// `start + term` as one constant, if both are integer constants that `term`'s
/// map can describe.
static Value foldSum(const Mapped &start, const Mapped &term) {
  DenseElementsAttr terms = getDenseConstant(term.value);
  if (!terms || !terms.getElementType().isInteger())
    return {};
  DenseElementsAttr starts = getDenseConstant(start.value);
  if (IntegerAttr scalar; matchPattern(start.value, m_Constant(&scalar)))
    starts = DenseElementsAttr::get(terms.getType(), scalar);
  else if (!starts || start.map != term.map)
    return {};

  SmallVector<APInt> sums;
  for (auto [a, b] :
       llvm::zip_equal(starts.getValues<APInt>(), terms.getValues<APInt>()))
    sums.push_back(a + b);
  OpBuilder builder(term.value.getDefiningOp());
  return arith::ConstantOp::create(
      builder, term.value.getLoc(),
      DenseElementsAttr::get(terms.getType(), sums));
}

void Draft::addToSum(const Mapped &term) {
  if (start && (matchPattern(start.value, m_Zero()) ||
                matchPattern(start.value, m_AnyZeroFloat()))) {
    start = term;
    return;
  }
  if (Value folded = start ? foldSum(start, term) : Value()) {
    start = {folded, term.map};
    return;
  }
  ImplicitLocOpBuilder builder = getFinishBuilder();
  finished = vector::makeArithReduction(builder, builder.getLoc(), kind,
                                        finished, readInFinish(term));
}

Mapped Draft::startAtZero() {
  Mapped old = start ? start : output;
  ImplicitLocOpBuilder builder(source.getLoc(), source);
  start = {arith::ConstantOp::create(builder,
                                     builder.getZeroAttr(getAccumulatorType())),
           output.map.getSubMap({})};
  return old;
}

void Draft::subtractFrom(const Mapped &minuend) {
  ImplicitLocOpBuilder builder = getFinishBuilder();
  Value element = readInFinish(minuend);
  if (isa<FloatType>(element.getType()))
    finished = arith::SubFOp::create(builder, element, finished);
  else
    finished = arith::SubIOp::create(builder, element, finished);
}

void Draft::sumInF32() {
  ImplicitLocOpBuilder builder = getFinishBuilder();
  Type narrow = getAccumulatorType(), wide = builder.getF32Type();
  finished.setType(wide);
  finished = arith::TruncFOp::create(builder, narrow, finished);
  if (!start)
    start = output;
  builder.setInsertionPoint(source);
  if (!isa<ShapedType>(start.value.getType()))
    start.value = builder.createOrFold<arith::ExtFOp>(wide, start.value);
}

void Draft::create(RewriterBase &rewriter) {
  if (start.value == output.value && start.map == output.map &&
      getElementTypeOrSelf(output.value) == getAccumulatorType())
    start = {};
  SmallVector<AffineMap> maps;
  for (const Mapped &operand : {Mapped(lhs), Mapped(rhs)})
    if (operand)
      maps.push_back(operand.map);
  Values parameters;
  for (const EncodedInput &parameter :
       decoding ? ArrayRef(decoding->parameters) : ArrayRef<EncodedInput>()) {
    parameters.push_back(parameter.value);
    maps.push_back(parameter.map);
  }
  if (start)
    maps.push_back(start.map);
  Values extraValues;
  for (const Mapped &extra : extras) {
    extraValues.push_back(extra.value);
    maps.push_back(extra.map);
  }
  maps.push_back(output.map);
  auto [staticSizes, dynamicSizes] = decomposeMixedValues(sizes);

  Operation *last = replaced.back();
  rewriter.setInsertionPoint(last);
  SmallVector<Type> results(isOnTensors(), output.value.getType());
  auto op = ContractionOp::create(
      rewriter, source.getLoc(), results, lhs.value, rhs.value, parameters,
      start.value, extraValues, output.value, padding, dynamicSizes,
      staticSizes, rewriter.getAffineMapArrayAttr(maps), kind, lhs.isUnsigned,
      rhs.isUnsigned,
      padding ? rewriter.getDenseI64ArrayAttr(lowPadding) : nullptr,
      source->getAttrOfType<StringAttr>(kernelAttrName),
      decoding && decoding->highFirst);
  if (decoding)
    op.getDecode().push_back(decoding->body.release());
  Operation *writer = op;
  if (destination)
    writer = linalg::TransposeOp::create(
        rewriter, op.getLoc(), isOnTensors() ? op.getResult() : output.value,
        destination, destinationOrder);
  for (Value temporary : temporaries)
    memref::DeallocOp::create(rewriter, op.getLoc(), temporary);
  ImplicitLocOpBuilder builder = getFinishBuilder();
  YieldOp::create(builder, finished);
  op.getFinish().push_back(finish.release());

  rewriter.replaceOp(replaced.pop_back_val(), writer);
  for (Operation *absorbed : llvm::reverse(replaced))
    rewriter.eraseOp(absorbed);
}
