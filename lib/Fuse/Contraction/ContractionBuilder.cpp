// Builds up a contraction's init and epilogue, and creates the op.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ContractionBuilder.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Constants.h"
#include "armature/Kernels/Preferences.h"
#include "armature/Kernels/Product.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

ImplicitLocOpBuilder ContractionBuilder::getEpilogueBuilder() const {
  ImplicitLocOpBuilder builder(source->getLoc(), source->getContext());
  builder.setInsertionPointToEnd(epilogue.get());
  return builder;
}

double armature::estimateSize(int64_t size) {
  return double(ShapedType::isDynamic(size) ? assumedSize : size);
}

ProductSizes ContractionBuilder::estimateSizes() const {
  ProductSizes totals;
  for (auto [d, size] :
       llvm::enumerate(linalg::LinalgOp(source).getStaticLoopRanges()))
    (!output.map.isFunctionOfDim(d) ? totals.k
     : !rhs.map.isFunctionOfDim(d)  ? totals.m
     : !lhs.map.isFunctionOfDim(d)  ? totals.n
                                    : totals.batch) *= estimateSize(size);
  return totals;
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

Value ContractionBuilder::createTemporary(ArrayRef<OpFoldResult> shape,
                                          Type element) {
  ImplicitLocOpBuilder builder(source.getLoc(), source);
  if (isOnTensors())
    return tensor::EmptyOp::create(builder, shape, element);
  return temporaries.emplace_back(
      memref::AllocOp::create(builder, shape, element));
}

void ContractionBuilder::freeTemporaries(OpBuilder &builder) {
  for (Value temporary : std::exchange(temporaries, {}))
    memref::DeallocOp::create(builder, source.getLoc(), temporary);
}

Value ContractionBuilder::computeElementwise(ArrayRef<Mapped> inputs,
                                             Value into,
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

Value ContractionBuilder::computeElementwise(Value like,
                                             ArrayRef<Mapped> inputs,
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

Value ContractionBuilder::cloneIntoEpilogue(Value value) {
  if (value.getParentBlock() != source.getBlock())
    return value;
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    OpOperand *input = source.getMatchingOpOperand(argument);
    return readInEpilogue({input->get(), source.getMatchingIndexingMap(input)});
  }
  Operation *op = value.getDefiningOp();
  IRMapping mapping;
  for (Value operand : op->getOperands())
    mapping.map(operand, cloneIntoEpilogue(operand));
  Values folded;
  ImplicitLocOpBuilder builder = getEpilogueBuilder();
  Operation *clone = builder.clone(*op, mapping);
  if (failed(builder.tryFold(clone, folded)) || folded.empty())
    return clone->getResult(0);
  return folded.front();
}

Value ContractionBuilder::readInEpilogue(const Mapped &operand) {
  auto type = dyn_cast<ShapedType>(operand.value.getType());
  if (!type)
    return operand.value;
  extras.push_back(operand);
  return epilogue->addArgument(type.getElementType(), source->getLoc());
}

/// `init + term` as one constant, if both are integer constants that `term`'s
/// map can describe.
static Value foldSum(const Mapped &init, const Mapped &term) {
  DenseElementsAttr terms = getDenseConstant(term.value);
  if (!terms || !terms.getElementType().isInteger())
    return {};
  DenseElementsAttr inits = getDenseConstant(init.value);
  if (IntegerAttr scalar; matchPattern(init.value, m_Constant(&scalar)))
    inits = DenseElementsAttr::get(terms.getType(), scalar);
  else if (!inits || init.map != term.map || inits.getType() != terms.getType())
    return {};

  SmallVector<APInt> sums;
  for (auto [a, b] :
       llvm::zip_equal(inits.getValues<APInt>(), terms.getValues<APInt>()))
    sums.push_back(a + b);
  OpBuilder builder(term.value.getDefiningOp());
  return arith::ConstantOp::create(
      builder, term.value.getLoc(),
      DenseElementsAttr::get(terms.getType(), sums));
}

void ContractionBuilder::addToSum(const Mapped &term) {
  if (init && (matchPattern(init.value, m_Zero()) ||
               matchPattern(init.value, m_AnyZeroFloat()))) {
    init = term;
    return;
  }
  if (Value folded = init ? foldSum(init, term) : Value()) {
    init = {folded, term.map};
    return;
  }
  ImplicitLocOpBuilder builder = getEpilogueBuilder();
  yielded = vector::makeArithReduction(builder, builder.getLoc(), kind, yielded,
                                       readInEpilogue(term));
}

Mapped ContractionBuilder::initWithZero() {
  Mapped old = init ? init : output;
  ImplicitLocOpBuilder builder(source.getLoc(), source);
  Value zero = arith::ConstantOp::create(
      builder, builder.getZeroAttr(getAccumulatorType()));
  // Once scaled, the init must add -0.0, unless `old` is surely not that.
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
  init = {zero, output.map.getSubMap({})};
  return old;
}

void ContractionBuilder::scaleAndAddTo(const Mapped &old) {
  bool isFloat = isa<FloatType>(yielded.getType());
  for (Value scale : scales) {
    Value factor = cloneIntoEpilogue(scale);
    ImplicitLocOpBuilder builder = getEpilogueBuilder();
    yielded = vector::makeArithReduction(
        builder, builder.getLoc(), vector::CombiningKind::MUL, yielded,
        resizeFloat(builder, factor, yielded.getType()));
  }
  ImplicitLocOpBuilder builder = getEpilogueBuilder();
  Value element = resizeFloat(builder, readInEpilogue(old), yielded.getType());
  if (!subtracts)
    yielded = vector::makeArithReduction(builder, builder.getLoc(), kind,
                                         yielded, element);
  else if (isFloat)
    yielded = arith::SubFOp::create(builder, element, yielded);
  else
    yielded = arith::SubIOp::create(builder, element, yielded);
}

void ContractionBuilder::sumInInteger(Type wide) {
  ImplicitLocOpBuilder builder = getEpilogueBuilder();
  Type narrow = getAccumulatorType();
  yielded.setType(wide);
  yielded = arith::TruncIOp::create(builder, narrow, yielded);
  builder.setInsertionPoint(source);
  init.value = arith::ConstantOp::create(builder, builder.getZeroAttr(wide));
}

void ContractionBuilder::sumInF32(const Mapped &old) {
  ImplicitLocOpBuilder builder = getEpilogueBuilder();
  Type narrow = getAccumulatorType(), wide = builder.getF32Type();
  yielded.setType(wide);
  if (old)
    scaleAndAddTo(old);
  yielded = arith::TruncFOp::create(builder, narrow, yielded);
  if (!init)
    init = output;
  builder.setInsertionPoint(source);
  if (!isa<ShapedType>(init.value.getType()))
    init.value = builder.createOrFold<arith::ExtFOp>(wide, init.value);
}

void ContractionBuilder::create(RewriterBase &rewriter) {
  if (init.value == output.value && init.map == output.map &&
      getElementTypeOrSelf(output.value) == getAccumulatorType())
    init = {};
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
  if (init)
    maps.push_back(init.map);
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
      init.value, extraValues, output.value, padding, dynamicSizes, staticSizes,
      rewriter.getAffineMapArrayAttr(maps), kind, lhs.isUnsigned,
      rhs.isUnsigned,
      padding ? rewriter.getDenseI64ArrayAttr(lowPadding) : nullptr,
      source->getAttrOfType<StringAttr>(kernelAttrName),
      decoding && decoding->highFirst);
  if (auto plan = source->getAttrOfType<PlanAttr>(kernelAttrName))
    op->setAttr(planAttrName, plan);
  if (hasNarrowStretches)
    op->setAttr(narrowStretchesAttrName, rewriter.getUnitAttr());
  if (hasNibbles)
    op->setAttr(nibblesAttrName, rewriter.getUnitAttr());
  if (decoding)
    op.getDecode().push_back(decoding->body.release());
  Operation *writer = op;
  if (destination)
    writer = linalg::TransposeOp::create(
        rewriter, op.getLoc(), isOnTensors() ? op.getResult() : output.value,
        destination, destinationOrder);
  freeTemporaries(rewriter);
  ImplicitLocOpBuilder builder = getEpilogueBuilder();
  YieldOp::create(builder, yielded);
  op.getFinish().push_back(epilogue.release());

  rewriter.replaceOp(replaced.pop_back_val(), writer);
  for (Operation *absorbed : llvm::reverse(replaced))
    rewriter.eraseOp(absorbed);
}
