// Turns what a generic computes from its loops' indices into constant tables.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TabulateIndexWork.h"

#include "armature/Dialect/Evaluator.h"
#include "armature/Dialect/LinalgUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The ops of `body` that depend on `linalg.index`, and otherwise on constants.
static SetVector<Operation *> findIndexWork(Block &body) {
  SetVector<Operation *> work;
  auto isWork = [&](Value value) {
    return work.contains(value.getDefiningOp());
  };
  for (Operation &op : body.without_terminator())
    if (isa<linalg::IndexOp>(op) ||
        (llvm::any_of(op.getOperands(), isWork) &&
         llvm::all_of(op.getOperands(), [&](Value value) {
           return isWork(value) || matchPattern(value, m_Constant());
         })))
      work.insert(&op);
  return work;
}

/// The results of `work` that other ops use.
static SmallVector<Value> findResults(const SetVector<Operation *> &work) {
  SmallVector<Value> results;
  for (Operation *op : work)
    if (!llvm::all_of(op->getUsers(),
                      [&](Operation *user) { return work.contains(user); }))
      llvm::append_range(results, op->getResults());
  return results;
}

/// For each result of the index work of `op`, its values over `loops`.
static FailureOr<SmallVector<SmallVector<Attribute>>>
computeTables(linalg::GenericOp op, AffineMap loops, ArrayRef<int64_t> shape) {
  OwningOpRef<linalg::GenericOp> copy = op.clone();
  SetVector<Operation *> work = findIndexWork(*copy->getBody());
  SmallVector<Value> results = findResults(work);
  SmallVector<SmallVector<Attribute>> tables(results.size());
  SmallVector<int64_t> strides = computeStrides(shape);
  Builder builder(op);
  Evaluator evaluator;
  for (int64_t i : llvm::seq(llvm::product_of(shape))) {
    SmallVector<int64_t> point = delinearize(i, strides);
    for (Operation *inner : work) {
      if (auto index = dyn_cast<linalg::IndexOp>(inner))
        evaluator.set(index,
                      builder.getIndexAttr(point[*loops.getResultPosition(
                          builder.getAffineDimExpr(index.getDim()))]));
      else if (failed(evaluator.run(*inner)))
        return failure();
    }
    for (auto [table, result] : llvm::zip_equal(tables, results))
      table.push_back(evaluator.get(result));
  }
  return tables;
}

LogicalResult armature::tabulateIndexWork(linalg::GenericOp op,
                                          PatternRewriter &rewriter) {
  if (!op.hasPureTensorSemantics() || op.hasDynamicShape() ||
      op.getNumReductionLoops() ||
      llvm::none_of(op.getInputs(), [](Value input) {
        auto producer = input.getDefiningOp<linalg::LinalgOp>();
        return producer && producer.getNumReductionLoops();
      }))
    return failure();
  SetVector<Operation *> work = findIndexWork(*op.getBody());
  SmallVector<Value> results = findResults(work);
  if (results.empty() || !llvm::all_of(results, [](Value result) {
        return result.getType().isSignlessIntOrFloat() &&
               !result.getType().isInteger(1);
      }))
    return failure();

  llvm::SmallBitVector unused(op.getNumLoops(), true);
  for (auto index : op.getBody()->getOps<linalg::IndexOp>())
    unused.reset(index.getDim());
  AffineMap map =
      rewriter.getMultiDimIdentityMap(op.getNumLoops()).dropResults(unused);
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  SmallVector<int64_t> shape = applyPermutationMap<int64_t>(map, ranges);
  constexpr int64_t leastReuse = 8;
  int64_t count = llvm::product_of(shape);
  if (shape.empty() || count == 0 || count > maxEvaluatedElements ||
      count * leastReuse > llvm::product_of(ranges))
    return failure();
  auto tables = computeTables(op, map, shape);
  if (failed(tables))
    return failure();

  for (auto [result, table] : llvm::zip_equal(results, *tables)) {
    auto type = RankedTensorType::get(shape, result.getType());
    Value input = arith::ConstantOp::create(
        rewriter, op.getLoc(), DenseElementsAttr::get(type, table));
    rewriter.replaceAllUsesWith(result, appendInput(rewriter, op, input, map));
  }
  for (Operation *inner : llvm::reverse(work))
    rewriter.eraseOp(inner);
  return success();
}
