// The canonical form of `armature.contraction`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace armature;

static LogicalResult foldCasts(ContractionOp op, PatternRewriter &rewriter) {
  if (!tensor::hasFoldableTensorCastOperand(op))
    return failure();
  SmallVector<Type> results(op->getResultTypes());
  SmallVector<Value> operands =
      tensor::getUpdatedOperandsAfterCastOpFolding(op, results);
  auto folded = cast<ContractionOp>(rewriter.clone(*op));
  rewriter.modifyOpInPlace(folded, [&] {
    folded->setOperands(operands);
    folded.getResult().setType(cast<RankedTensorType>(results.front()));
  });
  rewriter.replaceOp(
      op, rewriter.createOrFold<tensor::CastOp>(
              op.getLoc(), op.getResult().getType(), folded.getResult()));
  return success();
}

void ContractionOp::getCanonicalizationPatterns(RewritePatternSet &patterns,
                                                MLIRContext *) {
  // This must come before upstream's pattern for all destination-style ops,
  // which crashes on an empty region.
  patterns.add(foldCasts, /*benefit=*/2);
}
