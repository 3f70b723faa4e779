// PyTorch spells resampling, reflection and reversal as gathers with an index
// for every dimension. Those dimensions that are only copied must be seen to be
// contiguous:
//
//     before:  c = arange(n);  y[i, j] = x[rows[i], c[j] < 0 ? c[j] + n : c[j]]
//     after:   y[i, j] = x[rows[i], j]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Gathers.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The dimension along which the i64 `tensor` holds 0, 1, 2 and so on.
static std::optional<int64_t> findCountingDimension(Value tensor) {
  if (auto expand = tensor.getDefiningOp<tensor::ExpandShapeOp>()) {
    ArrayRef<int64_t> shape = expand.getResultType().getShape();
    auto repeats = [](int64_t size) { return size != 1; };
    if (expand.getSrcType().getRank() != 1 ||
        llvm::count_if(shape, repeats) != 1 ||
        !findCountingDimension(expand.getSrc()))
      return std::nullopt;
    return llvm::find_if(shape, repeats) - shape.begin();
  }
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumResults() != 1 ||
      !op.getIndexingMapsArray().back().isIdentity())
    return std::nullopt;
  auto cast = op.getBody()
                  ->getTerminator()
                  ->getOperand(0)
                  .getDefiningOp<arith::IndexCastOp>();
  auto index = cast ? cast.getIn().getDefiningOp<linalg::IndexOp>() : nullptr;
  if (!index || index->getParentOp() != op || !cast.getType().isInteger(64))
    return std::nullopt;
  return index.getDim();
}

LogicalResult armature::inlineCounter(linalg::GenericOp op,
                                      PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics() ||
      op.getBody()->getOps<tensor::ExtractOp>().empty())
    return failure();
  for (OpOperand *input : op.getDpsInputOperands()) {
    Value element = op.getMatchingBlockArgument(input);
    std::optional<int64_t> counting = findCountingDimension(input->get());
    if (!counting || element.use_empty())
      continue;
    auto loop = dyn_cast<AffineDimExpr>(
        op.getMatchingIndexingMap(input).getResult(*counting));
    if (!loop)
      continue;
    rewriter.setInsertionPointToStart(op.getBody());
    for (Operation *user : llvm::make_early_inc_range(element.getUsers()))
      if (auto test = dyn_cast<arith::CmpIOp>(user);
          test && test.getPredicate() == arith::CmpIPredicate::slt &&
          matchPattern(test.getRhs(), m_Zero()))
        rewriter.replaceOpWithNewOp<arith::ConstantOp>(
            test, rewriter.getBoolAttr(false));
    Value index =
        linalg::IndexOp::create(rewriter, op.getLoc(), loop.getPosition());
    rewriter.replaceAllUsesWith(
        element, arith::IndexCastOp::create(rewriter, op.getLoc(),
                                            element.getType(), index));
    return success();
  }
  return failure();
}
