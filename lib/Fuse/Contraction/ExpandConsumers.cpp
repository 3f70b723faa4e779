// Front ends merge a convolution's groups and filters into one dimension before
// they add the bias. Moving that reshape later lets the epilogue take such ops:
//
//     collapse(conv(x, w)) + bias  ->  collapse(conv(x, w) + expand(bias))
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ContractionBuilder.h"

#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace armature;

/// Whether `operand` is all that uses the merged result of a convolution.
static bool takesMergedWindows(OpOperand *operand) {
  auto collapse = operand->get().getDefiningOp<tensor::CollapseShapeOp>();
  auto consumer = dyn_cast<linalg::GenericOp>(operand->getOwner());
  if (!collapse || !consumer || !collapse->hasOneUse() ||
      !collapse.getSrcType().hasStaticShape() ||
      !linalg::isElementwise(consumer) || consumer.hasIndexSemantics())
    return false;
  auto producer = collapse.getSrc().getDefiningOp<linalg::LinalgOp>();
  return producer && producer->hasOneUse() &&
         producer.getNumReductionLoops() > 0 &&
         !producer.hasOnlyProjectedPermutations();
}

void armature::expandConsumers(Operation *root) {
  SmallVector<Operation *> consumers;
  root->walk([&](linalg::GenericOp op) {
    if (llvm::any_of(op.getDpsInputOperands(), takesMergedWindows))
      consumers.push_back(op);
  });
  if (consumers.empty())
    return;
  RewritePatternSet patterns(root->getContext());
  linalg::populateFoldReshapeOpsByExpansionPatterns(patterns,
                                                    takesMergedWindows);
  tensor::populateFoldTensorEmptyPatterns(patterns);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  (void)applyOpPatternsGreedily(consumers, std::move(patterns), config);
  // The old reshapes would count as a second use.
  root->walk([](tensor::CollapseShapeOp op) {
    if (op.use_empty())
      op.erase();
  });
}
