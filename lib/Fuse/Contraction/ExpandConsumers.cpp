// Front ends merge a product's dimensions, such as its rows or its groups and
// filters, and split them again, between the product and the ops around it.
// Moving those reshapes away lets the contraction take such ops:
//
//     collapse(conv(x, w)) + bias  ->  collapse(conv(x, w) + expand(bias))
//     gelu(expand(matmul(x, w)))   ->  expand(gelu(matmul(x, w)))
//     conv(expand(pad(x)), w)      ->  conv(pad(expand(x)), w)
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ContractionBuilder.h"

#include "../Generics.h"
#include "armature/Dialect/LinalgUtils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"
#include "mlir/IR/Iterators.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace armature;

static bool isWindow(Operation *op) {
  auto structured = dyn_cast_if_present<linalg::LinalgOp>(op);
  return structured && structured.getNumReductionLoops() > 0 &&
         !structured.hasOnlyProjectedPermutations();
}

/// If an elementwise op alone takes a reshaped result as `operand`, the op that
/// computes that result.
template <typename Reshape>
static linalg::LinalgOp findReshapedProducer(OpOperand *operand) {
  auto reshape = operand->get().getDefiningOp<Reshape>();
  auto consumer = dyn_cast<linalg::GenericOp>(operand->getOwner());
  if (!reshape || !consumer || !llvm::all_equal(reshape->getUsers()) ||
      !reshape.getSrcType().hasStaticShape() || consumer.hasDynamicShape() ||
      consumer.getNumReductionLoops() || consumer.hasIndexSemantics() ||
      !reshape.getSrc().hasOneUse() ||
      consumer.getMatchingIndexingMap(operand) !=
          consumer.getIndexingMapsArray().back())
    return {};
  return reshape.getSrc().template getDefiningOp<linalg::LinalgOp>();
}

bool armature::isIntegerWindow(Operation *op) {
  return isWindow(op) && op->getNumResults() == 1 &&
         getElementTypeOrSelf(op->getResult(0)).isInteger();
}

/// Whether `op` is an integer window, or ends a chain of elementwise ops on
/// one.
static bool followsIntegerWindow(linalg::LinalgOp op) {
  if (op.getNumReductionLoops())
    return isIntegerWindow(op);
  return llvm::any_of(op.getDpsInputs(), [](Value input) {
    auto source = input.getDefiningOp<linalg::LinalgOp>();
    // A reshape that has just been moved lingers, unused.
    auto isUsed = [](Operation *user) { return !user->use_empty(); };
    return source && llvm::count_if(input.getUsers(), isUsed) == 1 &&
           followsIntegerWindow(source);
  });
}

/// Whether the owner of `operand` makes integers no wider of it alone, as a
/// rescale or a clamp does.
static bool keepsNarrow(OpOperand *operand) {
  auto op = cast<linalg::LinalgOp>(operand->getOwner());
  auto from = dyn_cast<IntegerType>(getElementTypeOrSelf(operand->get()));
  auto to = dyn_cast<IntegerType>(getElementTypeOrSelf(op.getDpsInits()[0]));
  return from && to && to.getWidth() <= from.getWidth() &&
         llvm::none_of(op.getDpsInputOperands(), [&](OpOperand *other) {
           return other != operand && isVisitedOnce(*other) &&
                  !matchPattern(other->get(), m_Constant());
         });
}

static bool takesMergedWindows(OpOperand *operand) {
  linalg::LinalgOp producer =
      findReshapedProducer<tensor::CollapseShapeOp>(operand);
  return isWindow(producer) ||
         (producer && keepsNarrow(operand) && followsIntegerWindow(producer));
}

static bool takesSplitProduct(OpOperand *operand) {
  linalg::LinalgOp producer =
      findReshapedProducer<tensor::ExpandShapeOp>(operand);
  // The bias comes before the reshape.
  if (producer && !producer.getNumReductionLoops() &&
      producer.getNumDpsInputs())
    producer = producer.getDpsInputs()[0].getDefiningOp<linalg::LinalgOp>();
  return producer && isSumOfProducts(producer);
}

/// Whether `operand` is the pad or the bias that is split for a convolution.
static bool isSplitForWindow(OpOperand *operand) {
  Operation *split = operand->getOwner(),
            *producer = operand->get().getDefiningOp();
  if (!isa<tensor::ExpandShapeOp>(split) || !split->hasOneUse() ||
      !isWindow(*split->user_begin()))
    return false;
  auto generic = dyn_cast_if_present<linalg::GenericOp>(producer);
  return isa_and_present<tensor::PadOp>(producer) ||
         (generic && llvm::hasSingleElement(*generic.getBody()) &&
          split->use_begin()->getOperandNumber() > 1);
}

static bool shouldExpand(OpOperand *operand) {
  return takesMergedWindows(operand) || isSplitForWindow(operand);
}

void armature::expandConsumers(Operation *root) {
  SmallVector<Operation *> ops;
  // The ops that the reshape of a window may come to, one after another.
  DenseSet<Operation *> downstream;
  root->walk([&](Operation *op) {
    if (isa<linalg::GenericOp>(op) &&
        llvm::any_of(op->getOpOperands(), [&](OpOperand &operand) {
          return takesMergedWindows(&operand) ||
                 downstream.contains(operand.get().getDefiningOp());
        }))
      downstream.insert(op);
    if (downstream.contains(op) ||
        llvm::any_of(op->getOpOperands(), [](OpOperand &operand) {
          return isSplitForWindow(&operand) || takesSplitProduct(&operand);
        }))
      ops.push_back(op);
  });
  if (ops.empty())
    return;
  RewritePatternSet patterns(root->getContext());
  linalg::populateFoldReshapeOpsByExpansionPatterns(patterns, shouldExpand);
  linalg::populateFoldReshapeOpsByCollapsingPatterns(patterns,
                                                     takesSplitProduct);
  tensor::populateFoldTensorEmptyPatterns(patterns);
  GreedyRewriteConfig config;
  config.setStrictness(GreedyRewriteStrictness::ExistingAndNewOps);
  (void)applyOpPatternsGreedily(ops, std::move(patterns), config);
  // The old reshapes and pads would count as a second use.
  root->walk<WalkOrder::PostOrder, ReverseIterator>([](Operation *op) {
    if (isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp, tensor::PadOp>(
            op) &&
        op->use_empty())
      op->erase();
  });
}
