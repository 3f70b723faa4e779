// A `batch_matmul` has one batch dimension, so front ends merge batches and
// heads before it, and split them again afterwards. This pass gives the product
// those dimensions instead:
//
//     expand(batch_matmul(collapse(a), collapse(b)))  ->  generic(a, b)
//
// Transposes and repeated heads can then fold into its maps, and the ops on
// either side can fuse with it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_EXPANDBATCHESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Each expansion adds a loop, so this bound ends the rewriting.
constexpr unsigned kMaxLoops = 9;

/// Whether `op` is such a reshape, and leaves the last two dimensions alone.
template <typename Reshape>
static bool reshapesBatches(Operation *op) {
  auto reshape = dyn_cast_if_present<Reshape>(op);
  if (!reshape)
    return false;
  SmallVector<ReassociationIndices> groups = reshape.getReassociationIndices();
  // Upstream cancels two reshapes only if it can infer the sizes between them.
  ShapedType from = reshape.getSrcType(), to = reshape.getResultType();
  return !joinsDynamicSizes(from.getRank() > to.getRank() ? from : to,
                            groups) &&
         groups.size() > 2 && groups.end()[-2].size() == 1 &&
         groups.back().size() == 1;
}

static bool takesMergedBatches(OpOperand *input) {
  return reshapesBatches<tensor::CollapseShapeOp>(input->get().getDefiningOp());
}

/// JAX's products are generics, before which it merges all the rows of an
/// operand, such as a group's heads and their queries.
static bool takesMergedRows(OpOperand *input) {
  auto op = dyn_cast<linalg::GenericOp>(input->getOwner());
  auto collapse = input->get().getDefiningOp<tensor::CollapseShapeOp>();
  if (!op || !collapse || !isSumOfProducts(op) ||
      !linalg::LinalgOp(op).hasOnlyProjectedPermutations() ||
      !collapse.getSrcType().hasStaticShape())
    return false;
  AffineMap map = op.getMatchingIndexingMap(input);
  return llvm::all_of(
      llvm::enumerate(collapse.getReassociationIndices()), [&](auto group) {
        return group.value().size() == 1 ||
               op.getIteratorTypesArray()[map.getDimPosition(group.index())] ==
                   utils::IteratorType::parallel;
      });
}

static bool isExpandable(linalg::LinalgOp op) {
  // Weights behind a reshape could not be packed.
  auto isWeights = [](Value input) {
    return matchPattern(input, m_Constant());
  };
  return op && op.hasPureTensorSemantics() && op.getNumLoops() < kMaxLoops &&
         (!op.getNumReductionLoops() ||
          llvm::none_of(op.getDpsInputs(), isWeights));
}

/// A collapse moves down through its user, and an expansion up through its
/// producer, until the two meet and cancel.
static bool shouldMove(OpOperand *use) {
  if (auto user = dyn_cast<linalg::LinalgOp>(use->getOwner()))
    return isExpandable(user) && user.isDpsInput(use) &&
           (takesMergedBatches(use) || takesMergedRows(use));
  auto producer = use->get().getDefiningOp<linalg::LinalgOp>();
  return reshapesBatches<tensor::ExpandShapeOp>(use->getOwner()) &&
         isExpandable(producer) && producer->hasOneUse();
}

/// Upstream expands no op that has a 0 in a map.
static LogicalResult replaceZeros(linalg::GenericOp op,
                                  PatternRewriter &rewriter) {
  auto isMoved = [](OpOperand &use) {
    return isa<tensor::ExpandShapeOp>(use.getOwner()) && shouldMove(&use);
  };
  if (linalg::LinalgOp(op).hasOnlyProjectedPermutations() ||
      !llvm::all_of(op->getOpOperands(), isCovered) ||
      (llvm::none_of(op.getDpsInputOperands(), shouldMove) &&
       llvm::none_of(op->getUses(), isMoved)))
    return failure();
  rewriter.modifyOpInPlace(
      op, [&] { giveUnitDimensionsLoops(op, /*ofInputsToo=*/true); });
  return success();
}

/// Drops the loops of `op` that have one trip and no output, such as those that
/// `replaceZeros` gave its inputs.
static void restoreZeros(linalg::GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumDpsInits() == 0)
    return;
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  SmallVector<Attribute> iterators(op.getIteratorTypes().getValue());
  llvm::SmallBitVector unused =
      getUnusedDimsBitVector(ArrayRef(maps).take_back(op.getNumDpsInits()));
  op.walk([&](linalg::IndexOp index) {
    if (index->getParentOfType<linalg::LinalgOp>() == op.getOperation())
      unused.reset(0, index.getDim() + 1);
  });
  for (auto [loop, type] : llvm::enumerate(op.getIteratorTypesArray()))
    if (sizes[loop] != 1 || type != utils::IteratorType::parallel)
      unused.reset(loop);
  for (unsigned loop : llvm::reverse(llvm::to_vector(unused.set_bits())))
    iterators.erase(iterators.begin() + loop);
  for (AffineMap &map : maps)
    map = compressDims(map, unused);
  Builder builder(op);
  op.setIteratorTypesAttr(builder.getArrayAttr(iterators));
  op.setIndexingMapsAttr(builder.getAffineMapArrayAttr(maps));
}

namespace {
struct ExpandBatches : armature::impl::ExpandBatchesPassBase<ExpandBatches> {
  void runOnOperation() override {
    WalkResult search = getOperation()->walk([](linalg::LinalgOp op) {
      return isSumOfProducts(op) &&
                     llvm::any_of(op.getDpsInputOperands(), shouldMove)
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!search.wasInterrupted())
      return;
    MLIRContext *context = &getContext();
    RewritePatternSet patterns(context);
    patterns.add(replaceZeros);
    linalg::populateFoldReshapeOpsByExpansionPatterns(patterns, shouldMove);
    linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
    linalg::FillOp::getCanonicalizationPatterns(patterns, context);
    tensor::CollapseShapeOp::getCanonicalizationPatterns(patterns, context);
    tensor::ExpandShapeOp::getCanonicalizationPatterns(patterns, context);
    tensor::populateFoldTensorEmptyPatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
    getOperation()->walk(restoreZeros);
  }
};
} // namespace
