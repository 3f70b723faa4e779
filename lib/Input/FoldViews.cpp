// Folds transposes and broadcasts into the indexing maps of their users.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Views.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_FOLDVIEWSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

AffineMap armature::getViewMap(linalg::LinalgOp op) {
  if (!op || !op.hasPureTensorSemantics() || op.getNumDpsInputs() != 1 ||
      op.getNumDpsInits() != 1 ||
      !isa<RankedTensorType>(op.getDpsInputs()[0].getType()) ||
      !llvm::hasSingleElement(*op.getBlock()) ||
      op.getBlock()->getTerminator()->getOperand(0) !=
          op.getBlock()->getArgument(0))
    return {};
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  if (!maps[1].isPermutation() ||
      !maps[0].isProjectedPermutation(/*allowZeroInResults=*/true))
    return {};
  return maps[1].isEmpty() ? maps[0]
                           : maps[0].compose(inversePermutation(maps[1]));
}

namespace {
struct FoldIntoUser : OpInterfaceRewritePattern<linalg::LinalgOp> {
  using OpInterfaceRewritePattern::OpInterfaceRewritePattern;

  LogicalResult matchAndRewrite(linalg::LinalgOp op,
                                PatternRewriter &rewriter) const override {
    if (!op.hasPureTensorSemantics() || isa<linalg::MapOp>(*op))
      return failure();
    for (OpOperand *input : op.getDpsInputOperands()) {
      auto view = input->get().getDefiningOp<linalg::LinalgOp>();
      AffineMap viewMap = getViewMap(view);
      SmallVector<AffineMap> maps = op.getIndexingMapsArray();
      unsigned number = input->getOperandNumber();
      // A window slides faster over an image that has been rearranged for it.
      if (!viewMap ||
          !maps[number].isProjectedPermutation(/*allowZeroInResults=*/true))
        continue;
      maps[number] = viewMap.compose(maps[number]);
      // Some operand must still give each loop its size.
      if (op.getNumLoops() &&
          !inversePermutation(concatAffineMaps(maps, getContext())))
        continue;
      auto generic = dyn_cast<linalg::GenericOp>(*op);
      if (!generic)
        generic = *linalg::generalizeNamedOp(rewriter, op);
      rewriter.modifyOpInPlace(generic, [&] {
        generic->setOperand(number, view.getDpsInputs()[0]);
        generic.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
      });
      return success();
    }
    return failure();
  }
};
} // namespace

/// Attention scales its queries and keys after it has split and transposed
/// them. Before that, the scale can fold into the weights or the op that made
/// them:
///
///     transpose(reshape(x)) * c  ->  transpose(reshape(x * c))
static void scaleBeforeViews(OpOperand *operand) {
  auto op = operand->get().getDefiningOp<linalg::GenericOp>();
  if (!op || op->getNumOperands() != 2 || op.getNumResults() != 1 ||
      op.getResult(0).getType() != op.getInputs().getTypes().front() ||
      op.getBody()->getOperations().size() != 2 ||
      !llvm::all_of(op.getIndexingMapsArray(),
                    [](AffineMap map) { return map.isIdentity(); }))
    return;
  Operation &scale = op.getBody()->front();
  if (!isa<arith::MulFOp, arith::DivFOp>(scale) || scale.use_empty() ||
      scale.getOperand(0) != op.getBody()->getArgument(0) ||
      !matchPattern(scale.getOperand(1), m_Constant()))
    return;

  OpOperand *top = op.getDpsInputOperand(0);
  while (top->get().hasOneUse()) {
    Operation *view = top->get().getDefiningOp();
    if (!isReshape(view) &&
        !getViewMap(dyn_cast_if_present<linalg::LinalgOp>(view)))
      break;
    top = &view->getOpOperand(0);
  }
  if (top->getOwner() == op || top->getOwner()->getBlock() != op->getBlock())
    return;
  ImplicitLocOpBuilder b(op.getLoc(), top->getOwner());
  Value source = top->get();
  Value room =
      tensor::EmptyOp::create(b, tensor::getMixedSizes(b, b.getLoc(), source),
                              scale.getResult(0).getType());
  unsigned rank = cast<ShapedType>(source.getType()).getRank();
  auto early = linalg::GenericOp::create(
      b, source.getType(), source, room,
      SmallVector(2, b.getMultiDimIdentityMap(rank)),
      SmallVector(rank, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange x) {
        Operation *scaled = b.clone(scale);
        b.setInsertionPoint(scaled);
        Value factor =
            b.clone(*scale.getOperand(1).getDefiningOp())->getResult(0);
        scaled->setOperands({x[0], factor});
        b.setInsertionPointAfter(scaled);
        linalg::YieldOp::create(b, scaled->getResults());
      });
  top->set(early.getResult(0));
  op.replaceAllUsesWith(op.getInputs());
  op.erase();
}

namespace {
struct FoldViews : armature::impl::FoldViewsPassBase<FoldViews> {
  void runOnOperation() override {
    getOperation()->walk([](linalg::LinalgOp op) {
      if (isSumOfProducts(op))
        llvm::for_each(op.getDpsInputOperands(), scaleBeforeViews);
    });
    RewritePatternSet patterns(&getContext());
    patterns.add<FoldIntoUser>(&getContext());
    linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace
