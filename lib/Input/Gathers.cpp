// PyTorch spells resampling, reflection and reversal as gathers with an index
// for every dimension. Those dimensions that are only copied must be seen to be
// contiguous:
//
//     before:  c = arange(n);  y[i, j] = x[rows[i], c[j] < 0 ? c[j] + n : c[j]]
//     after:   y[i, j] = x[rows[i], j]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Gathers.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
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

DenseElementsAttr armature::evaluateReversal(linalg::LinalgOp op) {
  auto read = op.getBlock()
                  ->getTerminator()
                  ->getOperand(0)
                  .getDefiningOp<tensor::ExtractOp>();
  std::optional<ArrayRef<char>> data =
      read ? getConstantData(read.getTensor()) : std::nullopt;
  if (!data || !read.getTensor().hasOneUse() ||
      !op.getIndexingMapsArray().back().isIdentity() || !isMemoryEffectFree(op))
    return {};
  auto type = cast<RankedTensorType>(op->getResult(0).getType());
  ArrayRef<int64_t> shape = read.getTensor().getType().getShape();
  if (type.getNumElements() != llvm::product_of(shape))
    return {};
  int64_t first = 0;
  SmallVector<int64_t> steps(type.getRank(), 0);
  for (auto [value, size, stride] :
       llvm::zip(read.getIndices(), shape, computeStrides(shape))) {
    if (size == 1)
      continue;
    auto mirror = value.getDefiningOp<arith::SubIOp>();
    auto index =
        (mirror ? mirror.getRhs() : value).getDefiningOp<linalg::IndexOp>();
    if (!index || index->getParentOp() != op.getOperation() ||
        type.getDimSize(index.getDim()) != size ||
        (mirror && getConstantIntValue(mirror.getLhs()) != size - 1))
      return {};
    steps[index.getDim()] += mirror ? -stride : stride;
    first += mirror ? (size - 1) * stride : 0;
  }
  return gatherConstant(type, *data, first, steps);
}
