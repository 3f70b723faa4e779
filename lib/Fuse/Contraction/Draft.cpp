// Builds up a contraction's finish, and creates the op.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"

#include "armature/Dialect/Accuracy.h"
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

void Draft::freeTemporaries(OpBuilder &builder) {
  for (Value temporary : std::exchange(temporaries, {}))
    memref::DeallocOp::create(builder, source.getLoc(), temporary);
}

Value Draft::computeElementwise(ArrayRef<Mapped> inputs, Value into,
                                ElementBody body) const {
  ImplicitLocOpBuilder builder(source->getLoc(), source);
  auto rank = cast<ShapedType>(into.getType()).getRank();
  Values values;
  SmallVector<AffineMap> maps;
  for (const Mapped &input : inputs) {
    values.push_back(input.value);
    maps.push_back(input.map);
  }
  maps.push_back(builder.getMultiDimIdentityMap(rank));
  auto op = linalg::GenericOp::create(
      builder, SmallVector<Type>(isOnTensors(), into.getType()), values, into,
      maps,
      SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
      [&](OpBuilder &inside, Location loc, ValueRange elements) {
        ImplicitLocOpBuilder b(loc, inside);
        linalg::YieldOp::create(b, body(b, elements));
      });
  return isOnTensors() ? op.getResult(0) : into;
}

Value Draft::computeElementwise(Value like, ArrayRef<Mapped> inputs,
                                Type element, ElementBody body) {
  OpBuilder builder(source);
  SmallVector<OpFoldResult> shape;
  for (int64_t d : llvm::seq(cast<ShapedType>(like.getType()).getRank()))
    shape.push_back(
        linalg::createFoldedDimOp(builder, source.getLoc(), like, d));
  return computeElementwise(inputs, createTemporary(shape, element), body);
}

Value armature::cloneExpression(OpBuilder &builder, linalg::LinalgOp op,
                                Value value, IRMapping &mapping) {
  if (mapping.contains(value) || value.getParentBlock() != op.getBlock())
    return mapping.lookupOrDefault(value);
  Operation *inner = value.getDefiningOp();
  for (Value operand : inner->getOperands())
    cloneExpression(builder, op, operand, mapping);
  builder.clone(*inner, mapping);
  return mapping.lookup(value);
}

Value Draft::cloneIntoFinish(Value value) {
  if (value.getParentBlock() != source.getBlock())
    return value;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    OpOperand *input = source.getMatchingOpOperand(argument);
    return readInFinish({input->get(), source.getMatchingIndexingMap(input)});
  }
  Operation *op = value.getDefiningOp();
  IRMapping mapping;
  for (Value operand : op->getOperands())
    mapping.map(operand, cloneIntoFinish(operand));
  Values folded;
  ImplicitLocOpBuilder builder = getFinishBuilder();
  Operation *clone = builder.clone(*op, mapping);
  if (failed(builder.tryFold(clone, folded)) || folded.empty())
    return clone->getResult(0);
  return folded.front();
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
  Value zero = arith::ConstantOp::create(
      builder, builder.getZeroAttr(getAccumulatorType()));
  // Once scaled, the start must add -0.0, unless `old` is surely not that.
  if (isa<FloatType>(zero.getType()) &&
      (!matchPattern(old.value, m_Constant()) ||
       isa<ShapedType>(old.value.getType()) ||
       matchPattern(old.value, m_NegZeroFloat()))) {
    if (!subtracts)
      zero = builder.createOrFold<arith::NegFOp>(zero);
    for (Value scale : scales) {
      scale = getOutside(source, scale);
      if (TypedAttr number; matchPattern(scale, m_Constant(&number)))
        scale = arith::ConstantOp::create(builder, number);
      zero = builder.createOrFold<arith::MulFOp>(zero, scale);
    }
  }
  start = {zero, output.map.getSubMap({})};
  return old;
}

void Draft::update(const Mapped &old) {
  bool isFloat = isa<FloatType>(finished.getType());
  for (Value scale : scales) {
    Value factor = cloneIntoFinish(scale);
    ImplicitLocOpBuilder builder = getFinishBuilder();
    finished = vector::makeArithReduction(
        builder, builder.getLoc(), vector::CombiningKind::MUL, finished,
        resizeFloat(builder, factor, finished.getType()));
  }
  ImplicitLocOpBuilder builder = getFinishBuilder();
  Value element = resizeFloat(builder, readInFinish(old), finished.getType());
  if (!subtracts)
    finished = vector::makeArithReduction(builder, builder.getLoc(), kind,
                                          finished, element);
  else if (isFloat)
    finished = arith::SubFOp::create(builder, element, finished);
  else
    finished = arith::SubIOp::create(builder, element, finished);
}

void Draft::sumInInteger(Type wide) {
  ImplicitLocOpBuilder builder = getFinishBuilder();
  Type narrow = getAccumulatorType();
  finished.setType(wide);
  finished = arith::TruncIOp::create(builder, narrow, finished);
  builder.setInsertionPoint(source);
  start.value = arith::ConstantOp::create(builder, builder.getZeroAttr(wide));
}

void Draft::sumInF32(const Mapped &old) {
  ImplicitLocOpBuilder builder = getFinishBuilder();
  Type narrow = getAccumulatorType(), wide = builder.getF32Type();
  finished.setType(wide);
  if (old)
    update(old);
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
  if (hasNarrowStretches)
    op->setAttr(narrowStretchesAttrName, rewriter.getUnitAttr());
  if (decoding)
    op.getDecode().push_back(decoding->body.release());
  Operation *writer = op;
  if (destination)
    writer = linalg::TransposeOp::create(
        rewriter, op.getLoc(), isOnTensors() ? op.getResult() : output.value,
        destination, destinationOrder);
  freeTemporaries(rewriter);
  ImplicitLocOpBuilder builder = getFinishBuilder();
  YieldOp::create(builder, finished);
  op.getFinish().push_back(finish.release());

  rewriter.replaceOp(replaced.pop_back_val(), writer);
  for (Operation *absorbed : llvm::reverse(replaced))
    rewriter.eraseOp(absorbed);
}
