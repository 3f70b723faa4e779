// Computes at compile time what depends only on constants, if it makes them no
// larger.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Gathers.h"
#include "TabulateIndexWork.h"
#include "Views.h"
#include "armature/Dialect/Evaluator.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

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

static DenseElementsAttr evaluateElementwise(linalg::LinalgOp op,
                                             RankedTensorType type) {
  int64_t count = type.getNumElements();
  if (count == 0 || count > maxEvaluatedElements ||
      !op.getIndexingMapsArray().back().isIdentity())
    return {};
  SmallVector<OpOperand *> operands = op.getDpsInputOperands();
  SmallVector<DenseElementsAttr> inputs;
  int64_t stored = 0;
  for (OpOperand *operand : operands) {
    auto input = dyn_cast<RankedTensorType>(operand->get().getType());
    if (!input || !input.hasStaticShape() ||
        input.getNumElements() > maxEvaluatedElements ||
        !matchPattern(operand->get(), m_Constant()))
      return {};
    inputs.push_back(getDenseConstant(operand->get()));
    if (!inputs.back())
      return {};
    stored = std::max(stored, input.getNumElements());
  }
  // Widening a weight, as dequantisation does, would make the object larger.
  constexpr int64_t fewElements = 1024;
  if (stored < count ||
      (count > fewElements && llvm::none_of(
                                  inputs,
                                  [&](DenseElementsAttr input) {
                                    return input.getElementType() ==
                                               type.getElementType() &&
                                           input.getNumElements() == count;
                                  })))
    return {};

  // A folder may change its op, so it gets a copy.
  OwningOpRef<linalg::LinalgOp> copy = cast<linalg::LinalgOp>(op->clone());
  Block &body = *copy.get().getBlock();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  SmallVector<int64_t> strides = computeStrides(type.getShape());
  SmallVector<Attribute> results;
  Evaluator evaluator;
  for (int64_t i = 0; i < count; ++i) {
    SmallVector<int64_t> point = delinearize(i, strides);
    for (auto [input, map, argument] :
         llvm::zip(inputs, maps, body.getArguments())) {
      int64_t position = 0;
      for (auto [index, size] :
           llvm::zip(map.compose(point), input.getType().getShape()))
        position = position * size + index;
      evaluator.set(argument, *(input.value_begin<Attribute>() + position));
    }
    for (Operation &inner : body.without_terminator())
      if (failed(evaluator.run(inner)))
        return {};
    results.push_back(evaluator.get(body.getTerminator()->getOperand(0)));
    if (!results.back())
      return {};
  }
  return DenseElementsAttr::get(type, results);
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
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(linalg::LinalgOp op,
                                PatternRewriter &rewriter) const override {
    if (!op.hasPureTensorSemantics() || op->getNumResults() != 1 ||
        op.getNumReductionLoops())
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
    if (!value)
      value = evaluateReversal(op);
    if (!value)
      value = evaluateElementwise(op, type);
    if (!value || value.getType() != type)
      return failure();
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, value);
    return success();
  }
};
} // namespace

namespace {
struct FoldConstants : armature::impl::FoldConstantsPassBase<FoldConstants> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<FoldStructured>(&getContext());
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
