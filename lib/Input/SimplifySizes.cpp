// Clears away the run-time size logic that front ends put around dynamic
// shapes, where the sizes are known to agree.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Views.h"
#include "armature/Dialect/FoldGuards.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Guards.h"
#include "armature/Input/Passes.h"
#include "armature/Input/SizeFacts.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/ReshapeOpsUtils.h"
#include "mlir/Interfaces/Utils/InferIntRangeCommon.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_SIMPLIFYSIZESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
/// Where a size comes from: a number, an integer value, or a tensor's
/// dimension. Sizes with one source are equal.
struct Size {
  Value value;
  int64_t number = 0;

  bool operator==(const Size &other) const {
    return value == other.value && number == other.number;
  }
};
} // namespace

static Size traceSize(Value tensor, int64_t dim);

static Size traceSize(OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return {nullptr, *constant};
  auto value = cast<Value>(size);
  if (auto cast = value.getDefiningOp<arith::IndexCastOp>();
      cast &&
      (cast.getType().isInteger(64) || cast.getIn().getType().isInteger(64)))
    return traceSize(cast.getIn());
  if (auto dim = value.getDefiningOp<tensor::DimOp>();
      dim && dim.getConstantIndex() && dim.getSource().getType().hasRank() &&
      uint64_t(*dim.getConstantIndex()) <
          uint64_t(dim.getSource().getType().getRank()))
    return traceSize(dim.getSource(), *dim.getConstantIndex());
  return {value};
}

static Size traceSize(Value tensor, int64_t dim) {
  while (true) {
    auto type = cast<RankedTensorType>(tensor.getType());
    if (!type.isDynamicDim(dim))
      return {nullptr, type.getDimSize(dim)};
    if (auto op = tensor.getDefiningOp<DestinationStyleOpInterface>()) {
      tensor = op.getTiedOpOperand(cast<OpResult>(tensor))->get();
      continue;
    }
    if (auto empty = tensor.getDefiningOp<tensor::EmptyOp>())
      return traceSize(empty.getDynamicSize(dim));
    if (auto expand = tensor.getDefiningOp<tensor::ExpandShapeOp>())
      return traceSize(expand.getMixedOutputShape()[dim]);
    if (auto reshape = tensor.getDefiningOp<tensor::ReshapeOp>())
      if (auto shape =
              reshape.getShape().getDefiningOp<tensor::FromElementsOp>())
        return traceSize(shape.getElements()[dim]);
    if (auto collapse = tensor.getDefiningOp<tensor::CollapseShapeOp>()) {
      ReassociationIndices group = collapse.getReassociationIndices()[dim];
      llvm::erase_if(group, [&](int64_t member) {
        return collapse.getSrcType().getDimSize(member) == 1;
      });
      if (group.size() == 1)
        return traceSize(collapse.getSrc(), group[0]);
    }
    return {tensor, dim};
  }
}

static bool isNonNegative(Value value, unsigned depth = 8) {
  Size size = traceSize(value);
  if (!size.value || isa<TensorType>(size.value.getType()))
    return size.number >= 0;
  Operation *op = size.value.getDefiningOp();
  auto holds = [&](Value operand) {
    return depth && isNonNegative(operand, depth - 1);
  };
  return (isa_and_present<arith::MinSIOp>(op) &&
          llvm::all_of(op->getOperands(), holds)) ||
         (isa_and_present<arith::MaxSIOp>(op) &&
          llvm::any_of(op->getOperands(), holds));
}

static LogicalResult foldSizeTest(arith::CmpIOp op, PatternRewriter &rewriter) {
  using arith::CmpIPredicate;
  CmpIPredicate predicate = op.getPredicate();
  if (!op.getLhs().getType().isIntOrIndex())
    return failure();
  bool isSignTest =
      (predicate == CmpIPredicate::slt || predicate == CmpIPredicate::sge) &&
      matchPattern(op.getRhs(), m_Zero()) && isNonNegative(op.getLhs());
  if (!isSignTest &&
      (predicate != CmpIPredicate::eq || !op.getLhs().getType().isIndex() ||
       !(traceSize(op.getLhs()) == traceSize(op.getRhs()))))
    return failure();
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(
      op, rewriter.getBoolAttr(predicate != CmpIPredicate::slt));
  return success();
}

/// The size that `condition` compares with 1.
static Value matchUnitTest(Value condition) {
  auto test = condition.getDefiningOp<arith::CmpIOp>();
  return test && test.getPredicate() == arith::CmpIPredicate::eq &&
                 matchPattern(test.getRhs(), m_One())
             ? test.getLhs()
             : nullptr;
}

/// Makes an input of a tensor that a body reads at the loops' own indices. The
/// index `size == 1 ? 0 : i` is `i` if `i` runs up to that size.
static LogicalResult raiseExtract(tensor::ExtractOp extract,
                                  PatternRewriter &rewriter) {
  auto op = dyn_cast<linalg::GenericOp>(extract->getParentOp());
  Value source = extract.getTensor();
  if (!op || !op.hasPureTensorSemantics() || op.getNumDpsInits() != 1 ||
      !op.getIndexingMapsArray().back().isIdentity() ||
      op.getRegion().isAncestor(source.getParentRegion()))
    return failure();
  SmallVector<AffineExpr> indices;
  for (auto [dim, operand] : llvm::enumerate(extract.getIndices())) {
    Size size = traceSize(source, dim);
    if (size == Size{nullptr, 1} && matchPattern(operand, m_Zero())) {
      indices.push_back(rewriter.getAffineConstantExpr(0));
      continue;
    }
    Value index = operand;
    if (auto select = index.getDefiningOp<arith::SelectOp>()) {
      Value tested = matchUnitTest(select.getCondition());
      if (tested && traceSize(tested) == size &&
          matchPattern(select.getTrueValue(), m_Zero()))
        index = select.getFalseValue();
    }
    auto loop = index.getDefiningOp<linalg::IndexOp>();
    if (!loop || loop->getParentOp() != op ||
        !(traceSize(op.getDpsInits()[0], loop.getDim()) == size))
      return failure();
    indices.push_back(rewriter.getAffineDimExpr(loop.getDim()));
  }
  AffineMap map = AffineMap::get(op.getNumLoops(), 0, indices, op.getContext());
  rewriter.replaceOp(extract, appendInput(rewriter, op, source, map));
  return success();
}

/// TOSA broadcasts a dimension if it turns out to be 1. Stretching it to its
/// own size changes nothing.
static LogicalResult dropIdleBroadcast(scf::IfOp op,
                                       PatternRewriter &rewriter) {
  if (op.getNumResults() != 1 || !matchUnitTest(op.getCondition()) ||
      containsOp(op, [&](Operation *inner) {
        return inner != op && !isMemoryEffectFree(inner) &&
               !inner->hasAttr(sizesAgreeAttrName);
      }))
    return failure();
  Value plain = op.elseYield().getOperand(0),
        stretched = op.thenYield().getOperand(0);
  if (auto cast = stretched.getDefiningOp<tensor::CastOp>())
    stretched = cast.getSource();
  auto view = stretched.getDefiningOp<linalg::LinalgOp>();
  AffineMap map = getViewMap(view);
  if (!map || view.getDpsInputs()[0] != plain ||
      map.getNumResults() != map.getNumDims() ||
      op->isAncestor(plain.getParentRegion()->getParentOp()))
    return failure();
  for (auto [dim, index] : llvm::enumerate(map.getResults())) {
    Size size = traceSize(plain, dim);
    bool isUnit = isa<AffineConstantExpr>(index) &&
                  size == traceSize(matchUnitTest(op.getCondition()));
    if (!(size == traceSize(stretched, dim)) ||
        (!isUnit && index != rewriter.getAffineDimExpr(dim)))
      return failure();
  }
  rewriter.replaceOp(op, plain);
  return success();
}

/// Spells a reshape as a collapse and an expansion, which need no shape in
/// memory, and which fusion sees through.
static LogicalResult splitReshape(tensor::ReshapeOp op,
                                  PatternRewriter &rewriter) {
  auto from = dyn_cast<RankedTensorType>(op.getSource().getType());
  auto to = dyn_cast<RankedTensorType>(op.getType());
  if (!from || !to || !from.getRank() || !to.getRank())
    return failure();
  auto getSizes = [](Value tensor, RankedTensorType type) {
    SmallVector<Size> sizes;
    for (auto [dim, size] : llvm::enumerate(type.getShape()))
      if (size != 1)
        sizes.push_back(traceSize(tensor, dim));
    return sizes;
  };
  SmallVector<ReassociationIndices> collapsed = groupUnitDims(from.getShape()),
                                    expanded = groupUnitDims(to.getShape());
  if (getSizes(op.getSource(), from) != getSizes(op, to)) {
    if (from.getNumDynamicDims() > 1 ||
        from.getNumDynamicDims() != to.getNumDynamicDims())
      return failure();
    collapsed = {llvm::to_vector<2>(llvm::seq(from.getRank()))};
    expanded = {llvm::to_vector<2>(llvm::seq(to.getRank()))};
  }
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  SmallVector<OpFoldResult> sizes;
  for (auto [dim, size] : llvm::enumerate(to.getShape())) {
    sizes.push_back(b.getIndexAttr(size));
    if (ShapedType::isDynamic(size))
      sizes.back() = getValueOrCreateCastToIndexLike(
          b, b.getLoc(), b.getIndexType(),
          tensor::ExtractOp::create(
              b, op.getShape(),
              arith::ConstantIndexOp::create(b, dim).getResult()));
  }
  Value middle = tensor::CollapseShapeOp::create(b, op.getSource(), collapsed);
  middle = b.createOrFold<tensor::CastOp>(
      tensor::CollapseShapeOp::inferCollapsedType(to, expanded), middle);
  rewriter.replaceOpWithNewOp<tensor::ExpandShapeOp>(op, to, middle, expanded,
                                                     sizes);
  return success();
}

/// Lets what follows an assertion in its block rely on it.
static void useAssertions(Block &block) {
  DenseSet<Value> asserted;
  for (auto check : llvm::make_early_inc_range(block.getOps<cf::AssertOp>())) {
    if (!asserted.insert(check.getArg()).second) {
      check.erase();
      continue;
    }
    auto test = check.getArg().getDefiningOp<arith::CmpIOp>();
    if (!test || test.getPredicate() != arith::CmpIPredicate::eq ||
        !test.getLhs().getType().isIndex())
      continue;
    Operation *first = test.getLhs().getDefiningOp(),
              *second = test.getRhs().getDefiningOp();
    if (!first || !second || first->getBlock() != &block ||
        second->getBlock() != &block || first->getNumResults() != 1 ||
        second->getNumResults() != 1)
      continue;
    if (second->isBeforeInBlock(first))
      std::swap(first, second);
    second->getResult(0).replaceUsesWithIf(
        first->getResult(0), [&](OpOperand &use) {
          Operation *user = block.findAncestorOpInBlock(*use.getOwner());
          return user && check->isBeforeInBlock(user);
        });
  }
}

/// What `size` is without the clamps and wraps that cannot act once `at` is
/// reached. PyTorch puts them around the bounds of each slice.
static Value skipIdleClamps(Value size, Operation *at) {
  Operation *op = size.getDefiningOp();
  Operation *test = isa_and_present<arith::SelectOp>(op)
                        ? op->getOperand(0).getDefiningOp<arith::CmpIOp>()
                        : op;
  APInt limit;
  if (!isa_and_present<arith::CmpIOp, arith::MinSIOp, arith::MaxSIOp>(test) ||
      !matchPattern(test->getOperand(1), m_ConstantInt(&limit)))
    return size;
  Value plain = skipIdleClamps(test->getOperand(0), at);
  ConstantIntRanges range = inferRange(plain, at);
  // An index may have only 32 bits.
  if (!range.smin().isSignedIntN(32) || !range.smax().isSignedIntN(32) ||
      !limit.isSignedIntN(32))
    return size;
  if (isa<arith::MinSIOp>(op))
    return range.smax().sle(limit) ? plain : size;
  if (isa<arith::MaxSIOp>(op))
    return range.smin().sge(limit) ? plain : size;
  std::optional<bool> holds = intrange::evaluatePred(
      intrange::CmpPredicate(cast<arith::CmpIOp>(test).getPredicate()), range,
      ConstantIntRanges::constant(limit));
  return holds ? skipIdleClamps(op->getOperand(*holds ? 1 : 2), at) : size;
}

static void skipIdleClampsOfOperands(Operation *op) {
  if (!isa_and_present<tensor::TensorDialect>(op->getDialect()) &&
      !isa<linalg::LinalgOp>(op->getParentOp()))
    return;
  for (OpOperand &operand : op->getOpOperands())
    if (operand.get().getType().isIndex() &&
        operand.get().getParentRegion()->getParentOfType<linalg::LinalgOp>() ==
            nullptr)
      operand.set(skipIdleClamps(operand.get(), op));
}

namespace {
struct SimplifySizes : armature::impl::SimplifySizesPassBase<SimplifySizes> {
  void runOnOperation() override {
    getOperation().walk([](Block *block) { useAssertions(*block); });
    getOperation().getBody()->walk(skipIdleClampsOfOperands);
    RewritePatternSet patterns(&getContext());
    patterns.add(foldSizeTest);
    patterns.add(raiseExtract);
    patterns.add(dropIdleBroadcast);
    patterns.add(splitReshape);
    memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
    tensor::DimOp::getCanonicalizationPatterns(patterns, &getContext());
    tensor::EmptyOp::getCanonicalizationPatterns(patterns, &getContext());
    arith::IndexCastOp::getCanonicalizationPatterns(patterns, &getContext());
    populateFoldGuardPatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns),
                                GreedyRewriteConfig().setUseTopDownTraversal());
  }
};
} // namespace
