// Computes at compile time what depends only on constants, if it makes them no
// larger.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TabulateIndexWork.h"
#include "Views.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Interpreter.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/RegionUtils.h"

namespace armature {
#define GEN_PASS_DEF_FOLDCONSTANTSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

template <typename Reshape>
static LogicalResult reshapeResource(Reshape op, PatternRewriter &rewriter) {
  DenseResourceElementsAttr resource;
  if (!op.getType().hasStaticShape() ||
      !matchPattern(op->getOperand(0), m_Constant(&resource)))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op,
      DenseResourceElementsAttr::get(op.getType(), resource.getRawHandle()));
  return success();
}

/// Zero points that were two to a byte end in a slice, which drops their
/// padding.
static LogicalResult sliceBytes(tensor::ExtractSliceOp op,
                                PatternRewriter &rewriter) {
  std::optional<ArrayRef<char>> data = getConstantData(op.getSource());
  RankedTensorType type = op.getType();
  if (!data || !op.getSource().hasOneUse() || op->getNumOperands() != 1 ||
      !type.getElementType().isInteger(8) || !op.hasUnitStride() ||
      type.getRank() != op.getSourceType().getRank() ||
      type.getNumElements() == 0)
    return failure();
  SmallVector<int64_t> strides = computeStrides(op.getSourceType().getShape());
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, gatherConstant(type, *data, linearize(op.getStaticOffsets(), strides),
                         strides));
  return success();
}

/// Folds see no splat in a resource, such as zero points that are all zero.
static LogicalResult exposeSplat(arith::ConstantOp op,
                                 PatternRewriter &rewriter) {
  std::optional<ArrayRef<char>> data =
      isa<DenseResourceElementsAttr>(op.getValue()) ? getConstantData(op)
                                                    : std::nullopt;
  if (!data)
    return failure();
  auto type = cast<ShapedType>(op.getType());
  size_t bytes = type.getElementTypeBitWidth() / 8;
  if (data->drop_front(bytes) != data->drop_back(bytes))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, DenseElementsAttr::getFromRawBuffer(type, data->take_front(bytes)));
  return success();
}

/// Upstream folds a truncation only if it is exact.
static LogicalResult roundConstant(arith::TruncFOp op,
                                   PatternRewriter &rewriter) {
  FloatAttr value;
  if (op.getRoundingmode() || !op.getType().isF32() ||
      !matchPattern(op.getIn(), m_Constant(&value)))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, rewriter.getFloatAttr(op.getType(), value.getValueAsDouble()));
  return success();
}

/// Compares a float in its own type, if the constant fits that exactly.
static LogicalResult narrowComparison(arith::CmpFOp op,
                                      PatternRewriter &rewriter) {
  auto widened = op.getLhs().getDefiningOp<arith::ExtFOp>();
  FloatAttr attr;
  if (!widened || !matchPattern(op.getRhs(), m_Constant(&attr)) ||
      !widened.getIn().getType().isF32())
    return failure();
  APFloat value = attr.getValue();
  bool inexact;
  if (value.convert(APFloat::IEEEsingle(), APFloat::rmNearestTiesToEven,
                    &inexact) != APFloat::opOK ||
      inexact)
    return failure();
  Value narrow = arith::ConstantOp::create(
      rewriter, op.getLoc(),
      rewriter.getFloatAttr(rewriter.getF32Type(), value));
  rewriter.replaceOpWithNewOp<arith::CmpFOp>(op, op.getPredicate(),
                                             widened.getIn(), narrow);
  return success();
}

namespace {
/// The ops that compute a tensor from constants alone, and those constants.
struct Sources {
  SetVector<Operation *> ops;
  SetVector<Value> constants;
  /// The trips of all the ops' loops, and the most elements of one result.
  double trips = 0, elements = 0;

  LogicalResult add(Value value);
};
} // namespace

static double countElements(Value tensor) {
  return double(cast<ShapedType>(tensor.getType()).getNumElements());
}

static double countBits(Value tensor) {
  Type element = getElementTypeOrSelf(tensor);
  return countElements(tensor) *
         (element.isIntOrFloat() ? element.getIntOrFloatBitWidth() : 64);
}

LogicalResult Sources::add(Value value) {
  // This keeps the pass linear in the size of the program.
  constexpr size_t mostOps = 32;
  auto type = dyn_cast<RankedTensorType>(value.getType());
  Operation *op = value.getDefiningOp();
  if (!type)
    return success(matchPattern(value, m_Constant()));
  if (!op || !type.hasStaticShape() || ops.size() > mostOps)
    return failure();
  elements = std::max(elements, countElements(value));
  if (matchPattern(op, m_Constant()))
    constants.insert(value);
  if (constants.contains(value) || isa<tensor::EmptyOp>(op) || ops.contains(op))
    return success();
  if (!isa<linalg::LinalgOp, tensor::CollapseShapeOp, tensor::ExpandShapeOp>(
          op))
    return failure();
  ops.insert(op);
  SetVector<Value> used(op->operand_begin(), op->operand_end());
  getUsedValuesDefinedAbove(op->getRegions(), used);
  if (llvm::any_of(used, [&](Value operand) { return failed(add(operand)); }))
    return failure();
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured)
    return success();
  trips += llvm::product_of(structured.getStaticLoopRanges(), 1.0);
  // A sum of 16-bit floats is taken in f32 later.
  return failure(structured.getNumReductionLoops() &&
                 isa<Float16Type, BFloat16Type>(type.getElementType()));
}

/// Whether `tensor` is worth computing now, and storing.
static bool isWorthFolding(Value tensor, bool keepsCodes) {
  Sources sources;
  if (failed(sources.add(tensor)))
    return false;
  Block *body = cast<linalg::LinalgOp>(tensor.getDefiningOp()).getBlock();
  bool onlyMoves =
      body->back().getOperand(0).getDefiningOp<tensor::ExtractOp>();
  double count = countElements(tensor), largest = 0, allBits = 0, freedBits = 0;
  bool hasTwin = false;
  for (Value constant : sources.constants) {
    if (keepsCodes && getElementTypeOrSelf(constant).isInteger(8) &&
        countElements(constant) == count &&
        countBits(tensor) > countBits(constant) &&
        cast<ShapedType>(tensor.getType()).getRank() > 1)
      return false;
    largest = std::max(largest, countElements(constant));
    bool isFreed = llvm::all_of(constant.getUsers(), [&](Operation *user) {
      return sources.ops.contains(user) ||
             sources.ops.contains(user->getParentOp());
    });
    hasTwin |= isFreed && countElements(constant) == count &&
               getElementTypeOrSelf(constant) == getElementTypeOrSelf(tensor);
    if (SplatElementsAttr splat; matchPattern(constant, m_Constant(&splat)))
      continue;
    allBits += countBits(constant);
    // Arithmetic on integer weights is decoding, and they may pack more tightly
    // before it.
    if ((onlyMoves || isa<FloatType>(getElementTypeOrSelf(constant))) &&
        isFreed)
      freedBits += countBits(constant);
  }
  constexpr double fewElements = 1024, mostReuse = 8, mostGrowth = 4,
                   smallShare = 16;
  // The time and memory that this takes stay in proportion to the constants.
  double stored = std::max<double>(largest, maxEvaluatedElements);
  if (count > largest || sources.trips > mostReuse * stored ||
      sources.elements > mostGrowth * stored)
    return false;
  // Widening a weight, as dequantisation does, would make the object larger.
  return count <= fewElements || (hasTwin && count <= maxEvaluatedElements) ||
         countBits(tensor) <= std::max(freedBits, allBits / smallShare);
}

static DenseElementsAttr evaluateTranspose(linalg::LinalgOp op) {
  AffineMap map = getViewMap(op);
  if (!map || map.isEmpty() || !map.isPermutation())
    return {};
  Value input = op.getDpsInputs()[0];
  std::optional<ArrayRef<char>> data = getConstantData(input);
  // A weight that has other users would be stored twice.
  if (!data || !input.hasOneUse())
    return {};
  AffineMap inverse = inversePermutation(map);
  auto permutation = llvm::map_to_vector(
      llvm::seq(map.getNumResults()),
      [&](unsigned i) -> int64_t { return inverse.getDimPosition(i); });
  return transposeConstant(cast<RankedTensorType>(input.getType()), *data,
                           permutation);
}

namespace {
struct FoldStructured : OpInterfaceRewritePattern<linalg::LinalgOp> {
  FoldStructured(MLIRContext *context, bool keepsCodes)
      : OpInterfaceRewritePattern(context), keepsCodes(keepsCodes) {}

  LogicalResult matchAndRewrite(linalg::LinalgOp op,
                                PatternRewriter &rewriter) const override {
    if (!op.hasPureTensorSemantics() || op->getNumResults() != 1)
      return failure();
    auto type = cast<RankedTensorType>(op->getResult(0).getType());
    if (!type.hasStaticShape() || !type.getElementType().isSignlessIntOrFloat())
      return failure();
    // A constant that is to be overwritten would only be copied.
    if (llvm::any_of(op->getUses(), [](OpOperand &use) {
          auto user = dyn_cast<linalg::LinalgOp>(use.getOwner());
          return user && user.isDpsInit(&use) &&
                 user.payloadUsesValueFromOperand(&use);
        }))
      return failure();
    DenseElementsAttr value = evaluateTranspose(op);
    if (!value && isWorthFolding(op->getResult(0), keepsCodes))
      value = interpret(op->getResult(0));
    if (!value || value.getType() != type)
      return failure();
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, value);
    return success();
  }

  bool keepsCodes;
};
} // namespace

namespace {
struct FoldConstants : armature::impl::FoldConstantsPassBase<FoldConstants> {
  using Base::Base;

  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<FoldStructured>(&getContext(), keepCodes);
    patterns.add(exposeSplat);
    patterns.add(sliceBytes);
    patterns.add(reshapeResource<tensor::CollapseShapeOp>);
    patterns.add(reshapeResource<tensor::ExpandShapeOp>);
    patterns.add(roundConstant);
    patterns.add(narrowComparison);
    patterns.add(tabulateIndexWork);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns),
                                GreedyRewriteConfig().setUseTopDownTraversal());
  }
};
} // namespace
