// Traces a tensor back to its codes, scale and zero point.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantization.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using linalg::GenericOp;

/// Keeps each search linear in the size of the program.
constexpr unsigned kMaxDepth = 8;

static bool isByte(const APFloat &number) {
  return number.isInteger() && number.convertToDouble() >= INT8_MIN &&
         number.convertToDouble() <= UINT8_MAX;
}
static bool isByte(const APInt &number) {
  return number.sge(INT8_MIN) && number.sle(UINT8_MAX);
}

bool armature::holdsBytes(Value value, unsigned depth) {
  auto isEach = [](const auto &number) { return isByte(number); };
  Type element = getElementTypeOrSelf(value);
  if (element.isInteger(8))
    return true;
  if (depth == kMaxDepth || !(element.isSignlessInteger() || element.isF32()) ||
      element.getIntOrFloatBitWidth() < 8)
    return false;
  if (OpOperand *input = getInputOf(value))
    return holdsBytes(input->get(), depth + 1);
  if (APInt number; matchPattern(value, m_ConstantInt(&number)))
    return isByte(number);
  if (APFloat number(0.0); matchPattern(value, m_ConstantFloat(&number)))
    return isByte(number);
  if (DenseElementsAttr all = getDenseConstant(value))
    return element.isF32() ? llvm::all_of(all.getValues<APFloat>(), isEach)
                           : llvm::all_of(all.getValues<APInt>(), isEach);
  Operation *op = value.getDefiningOp();
  if (isa_and_present<arith::ExtUIOp, arith::UIToFPOp>(op))
    return op->getOperand(0).getType().isInteger(8);
  if (isa_and_present<arith::ExtSIOp, arith::SIToFPOp, tensor::CollapseShapeOp,
                      tensor::ExpandShapeOp>(op))
    return holdsBytes(op->getOperand(0), depth + 1);
  auto generic = dyn_cast_if_present<GenericOp>(op);
  return generic && generic.getNumResults() == 1 &&
         isVisitedOnce(*generic.getDpsInitOperand(0)) &&
         holdsBytes(generic.getBody()->back().getOperand(0), depth + 1);
}

bool armature::isElementwise(GenericOp op) {
  return isMovable(op) && op.getNumResults() == 1 &&
         !op.getNumReductionLoops() &&
         op.getIndexingMapsArray().back().isPermutation() &&
         !op.payloadUsesValueFromOperand(op.getDpsInitOperand(0)) &&
         llvm::all_of(op.getDpsInputOperands(),
                      [](OpOperand *input) { return isCovered(*input); }) &&
         llvm::all_of(*op.getBody(), [](Operation &inner) {
           return !inner.getNumRegions() && !isa<linalg::IndexOp>(inner);
         });
}

static llvm::SmallBitVector getLoops(GenericOp op, Value value) {
  return BodySlice(op, value).getLoops() & getRepeatingLoops(op);
}

static bool isParameter(GenericOp op, Value value) {
  return getLoops(op, value) != getRepeatingLoops(op);
}

static std::optional<Formula> matchFormula(GenericOp op, Value value) {
  Operation *step = value.getDefiningOp();
  if (!step || step->getParentOp() != op || step->getNumOperands() == 0)
    return std::nullopt;
  Value first = step->getOperand(0), second = step->getOperands().back();
  bool isUnsigned = isa<arith::ExtUIOp, arith::UIToFPOp>(step);
  if (isUnsigned || isa<arith::ExtSIOp, arith::SIToFPOp>(step)) {
    // Narrower floats and integers would not hold every difference.
    Type type = value.getType();
    if (type.isInteger() ? type.getIntOrFloatBitWidth() < 16 : !type.isF32())
      return std::nullopt;
    if (first.getType().isInteger(8))
      return isParameter(op, first) || first.getParentBlock() != op.getBody()
                 ? std::nullopt
                 : std::optional(Formula{first, isUnsigned});
    std::optional<Formula> formula = matchFormula(op, first);
    bool keepsValue = formula && (!isUnsigned ||
                                  (formula->isUnsigned && !formula->zeroPoint));
    return keepsValue ? formula : std::nullopt;
  }

  if (!isa<arith::SubIOp, arith::SubFOp, arith::MulFOp, arith::DivFOp>(step))
    return std::nullopt;
  if (isa<arith::MulFOp>(step) && !isParameter(op, second))
    std::swap(first, second);
  std::optional<Formula> formula =
      isParameter(op, second) ? matchFormula(op, first) : std::nullopt;
  if (!formula)
    return std::nullopt;
  if (isa<arith::MulFOp, arith::DivFOp>(step)) {
    (isa<arith::MulFOp>(step) ? formula->factors : formula->divisors)
        .push_back(second);
    return formula;
  }
  // A difference of integers could wrap.
  formula->hasWideZeroPoint = !holdsBytes(second);
  if (formula->isScaled() || std::exchange(formula->zeroPoint, second) ||
      (formula->hasWideZeroPoint && isa<arith::SubIOp>(step)))
    return std::nullopt;
  return formula;
}

std::optional<Formula> armature::matchDequantization(GenericOp op) {
  return isElementwise(op)
             ? matchFormula(op, op.getBody()->back().getOperand(0))
             : std::nullopt;
}

Value armature::yieldInstead(RewriterBase &rewriter, GenericOp op,
                             Value element) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value room = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]),
      element.getType());
  IRMapping mapping;
  auto copy = cast<GenericOp>(b.clone(*op, mapping));
  copy.setDpsInitOperand(0, room);
  copy.getResult(0).setType(room.getType());
  copy.getRegionOutputArgs().front().setType(element.getType());
  copy.getBody()->back().setOperand(0, mapping.lookup(element));
  for (Operation &inner :
       llvm::make_early_inc_range(llvm::reverse(*copy.getBody())))
    if (isOpTriviallyDead(&inner))
      rewriter.eraseOp(&inner);
  return copy.getResult(0);
}

void armature::separateCodes(RewriterBase &rewriter, GenericOp op) {
  std::optional<Formula> formula = matchDequantization(op);
  if (!formula || formula->hasWideZeroPoint ||
      !isa_and_present<arith::FPToSIOp, arith::FPToUIOp>(
          formula->code.getDefiningOp()))
    return;
  Value codes = yieldInstead(rewriter, op, formula->code);
  rewriter.replaceAllUsesWith(
      formula->code,
      appendInput(rewriter, op, codes, op.getIndexingMapsArray().back()));
}

/// Computes `value` of the body of `op` outside it.
static QuantizationParameter extractParameter(RewriterBase &rewriter,
                                              GenericOp op, Value value) {
  BodySlice slice(op, value);
  llvm::SmallBitVector loops = getLoops(op, value);
  AffineMap map =
      rewriter.getMultiDimIdentityMap(loops.size())
          .dropResults(~loops)
          .compose(inversePermutation(op.getIndexingMapsArray().back()));
  rewriter.setInsertionPoint(op);
  if (slice.operands.empty())
    return {slice.clone(rewriter, {}, loops), map};
  Value tensor = slice.outline(rewriter, loops);
  return {loops.any() ? tensor
                      : tensor::ExtractOp::create(rewriter, op.getLoc(), tensor,
                                                  ValueRange()),
          map};
}

static Dequantized extractParts(RewriterBase &rewriter, GenericOp op,
                                const Formula &formula) {
  // The codes may be stored in another order, or be computed.
  OpOperand *stored = getInputOf(formula.code);
  bool isAsStored = stored && op.getMatchingIndexingMap(stored) ==
                                  op.getIndexingMapsArray().back();
  Dequantized parts{isAsStored ? stored->get()
                               : yieldInstead(rewriter, op, formula.code),
                    formula.isUnsigned,
                    {},
                    {}};
  ImplicitLocOpBuilder b(op.getLoc(), &op.getBody()->back());
  if (formula.zeroPoint) {
    Value zeroPoint =
        convertScalarToDtype(b, b.getLoc(), formula.zeroPoint, b.getI32Type(),
                             /*isUnsignedCast=*/false);
    // Padding needs it as a constant.
    if (SmallVector<Value> folded;
        zeroPoint != formula.zeroPoint &&
        succeeded(b.tryFold(zeroPoint.getDefiningOp(), folded)))
      zeroPoint = folded.empty() ? zeroPoint : folded.front();
    parts.zeroPoint = extractParameter(rewriter, op, zeroPoint);
  }
  if (!formula.isScaled())
    return parts;
  Value scale = arith::ConstantOp::create(b, b.getF32FloatAttr(1));
  for (Value factor : formula.factors)
    scale = b.createOrFold<arith::MulFOp>(factor, scale);
  for (Value divisor : formula.divisors)
    scale = b.createOrFold<arith::DivFOp>(scale, divisor);
  parts.scale = extractParameter(rewriter, op, scale);
  return parts;
}

/// Gives the parameters the dimensions of a view. `indices` are the old ones in
/// terms of the new; those that no linear index gives are null.
static LogicalResult reindex(Dequantized &parts, ArrayRef<AffineExpr> indices,
                             unsigned rank) {
  for (QuantizationParameter *parameter : {&parts.scale, &parts.zeroPoint}) {
    if (!parameter->value)
      continue;
    SmallVector<AffineExpr> known(indices);
    for (auto [d, index] : llvm::enumerate(known)) {
      if (!index && parameter->map.isFunctionOfDim(d))
        return failure();
      index =
          index ? index : getAffineConstantExpr(0, parameter->map.getContext());
    }
    parameter->map = parameter->map.replaceDimsAndSymbols(known, {}, rank, 0);
  }
  return success();
}

/// Joins the dimensions of `parameter` that `joined` index, so that the first
/// stands for all. It must have none of them, or all in that order.
static LogicalResult joinDimensions(ImplicitLocOpBuilder &b,
                                    QuantizationParameter &parameter,
                                    ArrayRef<AffineExpr> joined) {
  ArrayRef<AffineExpr> indices = parameter.map.getResults();
  size_t uses = llvm::count_if(indices, [&](AffineExpr index) {
    return llvm::any_of(joined, [&](AffineExpr d) {
      return index.isFunctionOfDim(cast<AffineDimExpr>(d).getPosition());
    });
  });
  int64_t first = llvm::find(indices, joined.front()) - indices.begin();
  if (uses != joined.size() ||
      indices.drop_front(first).take_front(uses) != joined)
    return success(uses == 0);
  SmallVector<ReassociationIndices> groups;
  llvm::SmallBitVector dropped(indices.size());
  for (int64_t d : llvm::seq<int64_t>(indices.size())) {
    dropped[d] = d > first && d < first + int64_t(joined.size());
    (dropped[d] ? groups.back() : groups.emplace_back()).push_back(d);
  }
  parameter = {tensor::CollapseShapeOp::create(b, parameter.value, groups),
               parameter.map.dropResults(dropped)};
  return success();
}

/// Parameters for each row of each sample are joined as the rows are.
static SmallVector<AffineExpr> getSourceIndices(ImplicitLocOpBuilder &b,
                                                tensor::CollapseShapeOp op,
                                                Dequantized &parts) {
  SmallVector<AffineExpr> indices(op.getSrcType().getRank());
  for (auto [d, group] : llvm::enumerate(op.getReassociationIndices())) {
    SmallVector<AffineExpr> repeating;
    for (int64_t i : group)
      if (op.getSrcType().getDimSize(i) != 1)
        repeating.push_back(b.getAffineDimExpr(i));
    bool isLinear = !repeating.empty();
    for (QuantizationParameter *parameter : {&parts.scale, &parts.zeroPoint})
      if (repeating.size() > 1 && parameter->value &&
          failed(joinDimensions(b, *parameter, repeating)))
        isLinear = false;
    if (isLinear)
      indices[cast<AffineDimExpr>(repeating.front()).getPosition()] =
          b.getAffineDimExpr(d);
  }
  return indices;
}

static SmallVector<AffineExpr> getSourceIndices(tensor::ExpandShapeOp op) {
  SmallVector<AffineExpr> indices;
  for (const ReassociationIndices &group : op.getReassociationIndices()) {
    AffineExpr &index =
        indices.emplace_back(getAffineConstantExpr(0, op.getContext()));
    for (int64_t d : group)
      if (int64_t size = op.getResultType().getDimSize(d); index && size != 1)
        index = index == 0 ? getAffineDimExpr(d, op.getContext())
                : ShapedType::isDynamic(size)
                    ? AffineExpr()
                    : index * size + getAffineDimExpr(d, op.getContext());
  }
  return indices;
}

/// Pads the codes with their zero point, which must be one of them.
static LogicalResult padCodes(tensor::PadOp op, Dequantized &parts) {
  Value padding = op.getConstantPaddingValue();
  APInt zeroPoint(32, 0);
  if (!padding ||
      !(matchPattern(padding, m_AnyZeroFloat()) ||
        matchPattern(padding, m_Zero())) ||
      (parts.zeroPoint.value &&
       !matchPattern(parts.zeroPoint.value, m_ConstantInt(&zeroPoint))) ||
      !(parts.isUnsigned ? zeroPoint.isIntN(8) : zeroPoint.isSignedIntN(8)) ||
      (parts.scale.value &&
       llvm::any_of(op.getPaddedDims().set_bits(), [&](unsigned d) {
         return parts.scale.map.isFunctionOfDim(d);
       })))
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value code = arith::ConstantOp::create(
      b, b.getIntegerAttr(b.getI8Type(), zeroPoint.trunc(8)));
  parts.codes = tensor::PadOp::create(
      b, op.getResultType().clone(b.getI8Type()), parts.codes,
      op.getMixedLowPad(), op.getMixedHighPad(), code);
  return success();
}

static std::optional<Dequantized> find(RewriterBase &rewriter, Value tensor,
                                       unsigned depth) {
  Operation *op = tensor.getDefiningOp();
  auto generic = dyn_cast_if_present<GenericOp>(op);
  if (std::optional<Formula> formula =
          generic ? matchDequantization(generic) : std::nullopt;
      formula && !formula->hasWideZeroPoint)
    return extractParts(rewriter, generic, *formula);
  bool isView = generic && isElementwise(generic) &&
                generic.getNumDpsInputs() == 1 &&
                generic.getBody()->back().getOperand(0) ==
                    generic.getBody()->getArgument(0);
  if (depth == kMaxDepth ||
      !(isView || isa_and_present<tensor::CollapseShapeOp,
                                  tensor::ExpandShapeOp, tensor::PadOp>(op)))
    return std::nullopt;
  std::optional<Dequantized> parts =
      find(rewriter, op->getOperand(0), depth + 1);
  if (!parts)
    return std::nullopt;
  if (auto pad = dyn_cast<tensor::PadOp>(op))
    return succeeded(padCodes(pad, *parts)) ? parts : std::nullopt;

  ImplicitLocOpBuilder b(op->getLoc(), op);
  auto type = cast<RankedTensorType>(tensor.getType()).clone(b.getI8Type());
  SmallVector<AffineExpr> indices;
  if (isView) {
    SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
    llvm::append_range(
        indices, maps[0].compose(inversePermutation(maps[1])).getResults());
    Value room = tensor::EmptyOp::create(
        b, tensor::getMixedSizes(b, b.getLoc(), generic.getDpsInits()[0]),
        b.getI8Type());
    parts->codes = GenericOp::create(b, type, parts->codes, room, maps,
                                     generic.getIteratorTypesArray(),
                                     [&](OpBuilder &, Location, ValueRange x) {
                                       linalg::YieldOp::create(b, x[0]);
                                     })
                       .getResult(0);
  } else {
    auto collapse = dyn_cast<tensor::CollapseShapeOp>(op);
    indices = collapse ? getSourceIndices(b, collapse, *parts)
                       : getSourceIndices(cast<tensor::ExpandShapeOp>(op));
    Operation *reshape = b.clone(*op);
    reshape->setOperand(0, parts->codes);
    parts->codes = reshape->getResult(0);
    parts->codes.setType(type);
  }
  return succeeded(reindex(*parts, indices, type.getRank())) ? parts
                                                             : std::nullopt;
}

std::optional<Dequantized> armature::findDequantized(RewriterBase &rewriter,
                                                     Value tensor) {
  return find(rewriter, tensor, 0);
}
