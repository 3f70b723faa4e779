// Brings the many spellings of a vectorised loop's body to the few that the
// proof and the hardware loop know.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"
#include "armature/Dialect/VectorUtils.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace armature;

/// LLVM spells a broadcast as an insert and a shuffle.
static LogicalResult raiseBroadcast(vector::ShuffleOp op,
                                    PatternRewriter &rewriter) {
  auto insert = op.getV1().getDefiningOp<vector::InsertOp>();
  if (!insert || op.getType().getRank() != 1 || insert.hasDynamicPosition() ||
      isa<VectorType>(insert.getValueToStoreType()) ||
      insert.getDestVectorType().getRank() != 1 ||
      !llvm::all_equal(op.getMask()) ||
      op.getMask().front() != insert.getStaticPosition().front())
    return failure();
  rewriter.replaceOpWithNewOp<vector::BroadcastOp>(op, op.getType(),
                                                   insert.getValueToStore());
  return success();
}

/// Upstream folds the negation of scalar compares alone.
static LogicalResult invertCompare(arith::XOrIOp op,
                                   PatternRewriter &rewriter) {
  auto compare = op.getLhs().getDefiningOp<arith::CmpIOp>();
  if (!compare || !matchPattern(op.getRhs(), m_One()))
    return failure();
  rewriter.replaceOpWithNewOp<arith::CmpIOp>(
      op, arith::invertPredicate(compare.getPredicate()), compare.getLhs(),
      compare.getRhs());
  return success();
}

/// Replaces `op`, and the `vector.mask` around it if there is one.
static void replaceWithReduction(PatternRewriter &rewriter,
                                 vector::MaskableOpInterface op,
                                 vector::CombiningKind kind, Value acc,
                                 function_ref<Value()> buildLanes) {
  Operation *root = op.isMasked() ? op.getMaskingOp() : op.getOperation();
  Value mask = op.isMasked() ? op.getMaskingOp().getMask() : Value();
  rewriter.setInsertionPoint(root);
  auto reduction = vector::ReductionOp::create(rewriter, op.getLoc(), kind,
                                               buildLanes(), acc);
  rewriter.replaceOp(root, vector::maskOperation(rewriter, reduction, mask));
}

static LogicalResult lowerWholeReduction(vector::MultiDimReductionOp op,
                                         PatternRewriter &rewriter) {
  if (op.getSourceVectorType().getRank() != 1 || !op.getType().isInteger())
    return failure();
  replaceWithReduction(rewriter, op, op.getKind(), op.getAcc(),
                       [&] { return op.getSource(); });
  return success();
}

static LogicalResult lowerDotProduct(vector::ContractionOp op,
                                     PatternRewriter &rewriter) {
  auto fits = [&](VectorType type) {
    return type.getElementType().isInteger() &&
           type.getElementTypeBitWidth() <=
               op.getType().getIntOrFloatBitWidth();
  };
  if (op.getIteratorTypes().size() != 1 || !op.getType().isInteger() ||
      op.getKind() != vector::CombiningKind::ADD || !fits(op.getLhsType()) ||
      !fits(op.getRhsType()))
    return failure();
  replaceWithReduction(rewriter, op, op.getKind(), op.getAcc(), [&] {
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Value lhs = extendFactor(b, op.getLhs(), op.getType());
    Value rhs = extendFactor(b, op.getRhs(), op.getType());
    return arith::MulIOp::create(b, lhs, rhs);
  });
  return success();
}

/// Tiling a matrix by one row leaves vectors such as `vector<1x4xf32>`.
static bool hasLeadingOnes(Operation *function) {
  return containsOp(function, [](VectorTransferOpInterface transfer) {
    VectorType type = transfer.getVectorType();
    return type.getRank() > 1 && mve::isOneRow(type);
  });
}

bool mve::isOneRow(VectorType type) {
  return type.getRank() > 0 && type.getNumElements() == type.getShape().back();
}

LogicalResult mve::normalize(Operation *function) {
  RewritePatternSet patterns(function->getContext());
  patterns.add(raiseBroadcast);
  patterns.add(invertCompare);
  patterns.add(lowerWholeReduction);
  patterns.add(lowerDotProduct);
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  if (failed(applyPatternsGreedily(function, std::move(patterns))))
    return failure();
  if (!hasLeadingOnes(function))
    return success();
  RewritePatternSet shapes(function->getContext());
  vector::populateCastAwayVectorLeadingOneDimPatterns(shapes);
  return applyPatternsGreedily(function, std::move(shapes));
}
