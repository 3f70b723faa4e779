// Merges slices of slices, in reads and in updates.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NestedSlices.h"

#include "armature/Input/Interpreter.h"
#include "mlir/Dialect/Affine/ViewLikeInterfaceUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Transforms/Transforms.h"

using namespace armature;

/// Whether few and small ops compute `tensor`, without any argument.
static bool isQuickToInterpret(Value tensor, int depth = 4) {
  constexpr int64_t mostElements = 4096;
  auto type = dyn_cast<RankedTensorType>(tensor.getType());
  Operation *op = tensor.getDefiningOp();
  return !type || (op && depth >= 0 && type.hasStaticShape() &&
                   type.getNumElements() <= mostElements &&
                   llvm::all_of(op->getOperands(), [&](Value operand) {
                     return isQuickToInterpret(operand, depth - 1);
                   }));
}

/// The loop along which `mask` lies, and the position of its only true element,
/// if that is known.
static std::optional<std::pair<unsigned, int64_t>>
findChosenPosition(linalg::GenericOp op, OpOperand *mask) {
  DenseElementsAttr bits =
      isQuickToInterpret(mask->get()) ? interpret(mask->get()) : nullptr;
  if (!bits || llvm::count(bits.getValues<bool>(), true) != 1)
    return std::nullopt;
  for (auto [size, index] : llvm::zip_equal(
           op.getShape(mask), op.getMatchingIndexingMap(mask).getResults()))
    if (auto loop = dyn_cast<AffineDimExpr>(index);
        loop && size == bits.getNumElements()) {
      auto values = bits.getValues<bool>();
      return {{loop.getPosition(), llvm::find(values, true) - values.begin()}};
    }
  return std::nullopt;
}

///     where(arange(n) == i, broadcast(part), whole)  ->  whole[i] = part
static LogicalResult insertChosenPart(linalg::GenericOp op,
                                      PatternRewriter &rewriter) {
  auto choice = dyn_cast<arith::SelectOp>(op.getBody()->front());
  if (!choice || op.getNumResults() != 1 ||
      choice->getNextNode() != op.getBody()->getTerminator() ||
      choice->use_empty())
    return failure();
  SmallVector<OpOperand *> inputs;
  for (Value operand : choice->getOperands())
    if (auto element = dyn_cast<BlockArgument>(operand);
        element && element.getOwner() == op.getBody() &&
        op.isDpsInput(op.getMatchingOpOperand(element)) &&
        isa<RankedTensorType>(
            op.getMatchingOpOperand(element)->get().getType()))
      inputs.push_back(op.getMatchingOpOperand(element));
  if (inputs.size() != 3)
    return failure();
  Value part = inputs[1]->get(), whole = inputs[2]->get();
  auto chosen = findChosenPosition(op, inputs[0]);
  AffineMap identity = rewriter.getMultiDimIdentityMap(op.getNumLoops());
  if (!chosen || whole.getType() != op.getType(0) ||
      op.getIndexingMapsArray().back() != identity ||
      op.getMatchingIndexingMap(inputs[2]) != identity ||
      op.getMatchingIndexingMap(inputs[1]) !=
          identity.dropResult(chosen->first))
    return failure();

  auto [loop, position] = *chosen;
  SmallVector<OpFoldResult> offsets(op.getNumLoops(), rewriter.getIndexAttr(0)),
      sizes = tensor::getMixedSizes(rewriter, op.getLoc(), part),
      strides(op.getNumLoops(), rewriter.getIndexAttr(1));
  offsets[loop] = rewriter.getIndexAttr(position);
  sizes.insert(sizes.begin() + loop, rewriter.getIndexAttr(1));
  rewriter.replaceOpWithNewOp<tensor::InsertSliceOp>(op, part, whole, offsets,
                                                     sizes, strides);
  return success();
}

///     part = whole[i]; part[j] = x; whole[i] = part  ->  whole[i, j] = x
static LogicalResult insertDirectly(tensor::InsertSliceOp outer,
                                    PatternRewriter &rewriter) {
  auto inner = outer.getSource().getDefiningOp<tensor::InsertSliceOp>();
  auto part =
      inner ? inner.getDest().getDefiningOp<tensor::ExtractSliceOp>() : nullptr;
  if (!part || part.getSource() != outer.getDest() ||
      !part.isSameAs(outer, isEqualConstantIntOrValue))
    return failure();
  rewriter.setInsertionPoint(inner);
  SmallVector<OpFoldResult> offsets, sizes, strides;
  if (failed(affine::mergeOffsetsSizesAndStrides(rewriter, inner.getLoc(), part,
                                                 inner, part.getDroppedDims(),
                                                 offsets, sizes, strides)))
    return failure();
  Value whole =
      tensor::InsertSliceOp::create(rewriter, inner.getLoc(), inner.getSource(),
                                    part.getSource(), offsets, sizes, strides);
  rewriter.replaceOp(outer, whole);
  // Others who read the updated part find it in the whole.
  IRMapping updated;
  updated.map(part.getSource(), whole);
  rewriter.replaceOp(inner, rewriter.clone(*part, updated));
  return success();
}

void armature::populateNestedSlicePatterns(RewritePatternSet &patterns) {
  patterns.add(insertChosenPart);
  patterns.add(insertDirectly);
  tensor::populateReassociativeReshapeFoldingPatterns(patterns);
  tensor::populateMergeConsecutiveInsertExtractSlicePatterns(patterns);
}
