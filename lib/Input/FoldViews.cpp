// Folds transposes and broadcasts into the indexing maps of their users.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Views.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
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

namespace {
struct FoldViews : armature::impl::FoldViewsPassBase<FoldViews> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add<FoldIntoUser>(&getContext());
    linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace
