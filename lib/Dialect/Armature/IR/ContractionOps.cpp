// The verifier and effects of `armature.contraction`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ContractionOps.h"

#include "armature/Dialect/Armature/IR/Decoding.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/AffineExprVisitor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/ViewLikeInterface.h"

#define GET_OP_CLASSES
#include "armature/Dialect/Armature/IR/ContractionOps.cpp.inc"

using namespace armature;

void ArmatureDialect::registerContractionOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/Armature/IR/ContractionOps.cpp.inc"
      >();
}

std::optional<SmallVector<LinearIndex>>
armature::getLinearIndices(AffineMap map) {
  if (map.getNumSymbols() != 0)
    return std::nullopt;
  SmallVector<LinearIndex> indices;
  for (AffineExpr expr : map.getResults()) {
    SimpleAffineExprFlattener flattener(map.getNumDims(), 0);
    if (!expr.isPureAffine() || failed(flattener.walkPostOrder(expr)) ||
        flattener.numLocals != 0)
      return std::nullopt;
    ArrayRef<int64_t> terms = flattener.operandExprStack.back();
    indices.push_back({SmallVector<int64_t>(terms.drop_back()), terms.back()});
  }
  return indices;
}

bool armature::areEncodingMaps(AffineMap codes, ArrayRef<AffineMap> parameters,
                               ArrayRef<unsigned> reduced) {
  auto isPlain = [](AffineMap map) {
    return dropDivision(map).dropZeroResults().isProjectedPermutation();
  };
  std::optional<Division> pairs = findDivision(codes), group;
  if (reduced.empty() || !isPlain(codes) ||
      (pairs && (pairs->divisor != 2 ||
                 llvm::is_contained(reduced.drop_back(), pairs->dimension))))
    return false;

  unsigned depth = reduced.back();
  for (auto [i, map] : llvm::enumerate(parameters)) {
    std::optional<Division> own = findDivision(map);
    if (!isPlain(map) || (own && own->dimension != depth) ||
        (!own && map.isFunctionOfDim(depth)) ||
        (own && group && !(own == group)))
      return false;
    // The second of two may be a scale of the left factor.
    bool mayScaleRows = i == 1 && parameters.size() == 2;
    for (unsigned d : llvm::seq(map.getNumDims()))
      if (map.isFunctionOfDim(d) && !codes.isFunctionOfDim(d) &&
          (!mayScaleRows || llvm::is_contained(reduced, d)))
        return false;
    if (own)
      group = own;
  }
  return !pairs || !group || pairs->dimension != depth ||
         group->divisor % 2 == 0;
}

Type ContractionOp::getRhsElementType() {
  return isEncoded() ? getDecode().front().back().getOperand(0).getType()
                     : getElementTypeOrSelf(getRhs());
}

SmallVector<OpFoldResult> ContractionOp::getMixedSizes() {
  return getMixedValues(getStaticSizes(), getSizes(), getContext());
}

OperandRange ContractionOp::getMappedOperands() {
  return getOperands().take_front(getOutputMutable().getOperandNumber() + 1);
}

void ContractionOp::getEffects(
    SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
  for (OpOperand &operand : (*this)->getOpOperands()) {
    if (!isa<MemRefType>(operand.get().getType()))
      continue;
    effects.emplace_back(MemoryEffects::Read::get(), &operand);
    if (isDpsInit(&operand))
      effects.emplace_back(MemoryEffects::Write::get(), &operand);
  }
}

static LogicalResult verifyMaps(ContractionOp op) {
  OperandRange operands = op.getMappedOperands();
  if (op.getIndexingMaps().size() != operands.size())
    return op.emitOpError("needs ") << operands.size() << " indexing maps";

  AffineMap outputMap = op.getOutputMap();
  if (!outputMap.isProjectedPermutation(/*allowZeroInResults=*/true))
    return op.emitOpError("needs an output map that only selects dimensions");
  size_t factors = op.getNumFactorOperands(),
         dimensions = op.getStaticSizes().size();
  for (auto [position, operand, map] : llvm::enumerate(
           operands, op.getIndexingMaps().getAsValueRange<AffineMapAttr>())) {
    auto type = dyn_cast<ShapedType>(operand.getType());
    if (map.getNumDims() != dimensions ||
        map.getNumResults() != (type ? type.getRank() : 0) ||
        !getLinearIndices(op.isEncoded() && position > 0 && position < factors
                              ? dropDivision(map)
                              : map))
      return op.emitOpError("needs map ")
             << position << " to be linear, from " << dimensions
             << " dimensions to its operand's";
    for (unsigned d = 0; d < dimensions && position >= factors; ++d)
      if (map.isFunctionOfDim(d) && !outputMap.isFunctionOfDim(d))
        return op.emitOpError("reduces dimension ")
               << d << ", so only the factors may use it";
  }
  return success();
}

LogicalResult ContractionOp::verify() {
  if (llvm::count_if(getStaticSizes(), ShapedType::isDynamic) !=
          static_cast<int64_t>(getSizes().size()) ||
      !llvm::all_of(getStaticSizes(), [](int64_t size) {
        return size >= 0 || ShapedType::isDynamic(size);
      }))
    return emitOpError("needs a constant that is not negative, or an operand, "
                       "for each size");
  if (getRhs() && getKind() != vector::CombiningKind::ADD)
    return emitOpError("can only add products");

  ShapedType lhsType = cast<ShapedType>(getLhs().getType());
  if (static_cast<bool>(getPadding()) != getLowPadding().has_value())
    return emitOpError("needs both or neither of padding and low_padding");
  if (getPadding() &&
      (getPadding().getType() != lhsType.getElementType() ||
       static_cast<int64_t>(getLowPadding()->size()) != lhsType.getRank() ||
       !lhsType.hasStaticShape() || !getSizes().empty()))
    return emitOpError(
        "needs static sizes, a padding of the left factor's "
        "element type, and an amount for each of its dimensions");
  return verifyMaps(*this);
}

static LogicalResult verifyDecoding(ContractionOp op) {
  if (!op.isEncoded())
    return op.getParameters().empty()
               ? success()
               : op.emitOpError("has parameters, but nothing to decode");
  // Integers narrower than a byte take one in memory.
  auto getStoredType = [&](Value array) {
    Type type = getElementTypeOrSelf(array);
    return type.isInteger() && !type.isInteger(1) &&
                   type.getIntOrFloatBitWidth() < 8
               ? IntegerType::get(op.getContext(), 8)
               : type;
  };
  Block &body = op.getDecode().front();
  if (!op.getRhs() || !getStoredType(op.getRhs()).isInteger(8) ||
      !llvm::equal(body.getArgumentTypes(),
                   llvm::map_range(op->getOperands().slice(
                                       1, op.getNumFactorOperands() - 1),
                                   getStoredType)) ||
      !isa<YieldOp>(body.back()) || !llvm::all_of(body, [](Operation &inner) {
        return isMemoryEffectFree(&inner);
      }))
    return op.emitOpError(
        "needs a decode region without effects, that takes an i8 "
        "code and an element of each parameter");

  auto maps =
      llvm::to_vector(op.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  auto reduced = llvm::filter_to_vector(
      llvm::seq<unsigned>(op.getStaticSizes().size()),
      [&](unsigned d) { return !op.getOutputMap().isFunctionOfDim(d); });
  if (!areEncodingMaps(
          maps[1], ArrayRef(maps).slice(2, op.getParameters().size()), reduced))
    return op.emitOpError(
        "needs parameters that are alike within groups of the last "
        "reduced dimension, and pairs of codes within a group");
  return success();
}

LogicalResult ContractionOp::verifyRegions() {
  if (failed(verifyDecoding(*this)))
    return failure();
  Block *body = getBody();
  if (body->getNumArguments() != getExtras().size() + 1 ||
      !getAccumulatorType().isSignlessIntOrFloat() ||
      !llvm::equal(TypeRange(body->getArguments().drop_front()),
                   llvm::map_range(getExtras(), [](Value extra) {
                     return getElementTypeOrSelf(extra);
                   })))
    return emitOpError("needs a region that takes the accumulator and an "
                       "element of each extra operand");
  Type first = getElementTypeOrSelf(getStart() ? getStart() : getOutput());
  bool widens = getStart() && isa<ShapedType>(getStart().getType()) &&
                (first.isF16() || first.isBF16()) &&
                getAccumulatorType().isF32();
  if (first != getAccumulatorType() && !widens)
    return emitOpError("must start from elements of the accumulator's type");
  auto yield = body->empty() ? nullptr : dyn_cast<YieldOp>(body->back());
  if (!yield || yield.getValue().getType() != getElementTypeOrSelf(getOutput()))
    return emitOpError("must yield an element of the output");
  if (!llvm::all_of(*body,
                    [](Operation &op) { return isMemoryEffectFree(&op); }))
    return emitOpError("needs a region without effects");
  return success();
}
