// Respells the vector ops in which upstream's canonicalization would take a
// dimension of `[1]` for one of 1, and drop it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/UnitDimensions.h"

#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;

static SmallVector<Value> getSizes(ImplicitLocOpBuilder &b, VectorType type) {
  SmallVector<Value> sizes;
  for (auto [size, isScalable] :
       llvm::zip_equal(type.getShape(), type.getScalableDims()))
    sizes.push_back(isScalable ? Value(sve::VScaleOp::create(b, size))
                               : arith::ConstantIndexOp::create(b, size));
  return sizes;
}

/// Selects the lanes whose position along `dim` is less than `bound`.
static Value getMaskBelow(ImplicitLocOpBuilder &b, VectorType type, size_t dim,
                          Value bound) {
  SmallVector<Value> bounds = getSizes(b, type);
  bounds[dim] = bound;
  return vector::CreateMaskOp::create(b, type.clone(b.getI1Type()), bounds);
}

static bool seemSingle(VectorType type, ArrayRef<int64_t> dims) {
  return llvm::all_of(dims,
                      [&](int64_t dim) { return type.getDimSize(dim) == 1; }) &&
         llvm::any_of(dims,
                      [&](int64_t dim) { return type.getScalableDims()[dim]; });
}

/// The insertion would be taken for a broadcast, so it becomes a select.
static LogicalResult insertByMask(vector::InsertOp op,
                                  PatternRewriter &rewriter) {
  VectorType type = op.getDestVectorType();
  if (!isa<VectorType>(op.getValueToStoreType()) ||
      !seemSingle(type,
                  llvm::to_vector(llvm::seq<int64_t>(op.getNumIndices()))))
    return failure();

  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value one = arith::ConstantIndexOp::create(b, 1);
  Value result = vector::BroadcastOp::create(b, type, op.getValueToStore());
  for (auto [dim, position] : llvm::enumerate(op.getMixedPosition())) {
    Value index = getValueOrCreateConstantIndexOp(b, b.getLoc(), position);
    Value before = getMaskBelow(b, type, dim, index);
    Value through =
        getMaskBelow(b, type, dim, b.createOrFold<arith::AddIOp>(index, one));
    result = arith::SelectOp::create(
        b, arith::XOrIOp::create(b, before, through), result, op.getDest());
  }
  rewriter.replaceOp(op, result);
  return success();
}

/// The reduction would be taken for a change of shape. So it gains a reduced
/// dimension of two, whose second half is masked off.
static LogicalResult reduceWithPair(vector::MultiDimReductionOp op,
                                    PatternRewriter &rewriter) {
  VectorType type = op.getSourceVectorType();
  if (!seemSingle(type, op.getReductionDims()))
    return failure();

  Operation *root = op.isMasked() ? op.getMaskingOp() : op.getOperation();
  rewriter.setInsertionPoint(root);
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  SmallVector<int64_t> shape = {2}, dims = {0};
  SmallVector<bool> scalable = {false};
  SmallVector<Value> bounds = {arith::ConstantIndexOp::create(b, 1)};
  llvm::append_range(shape, type.getShape());
  llvm::append_range(scalable, type.getScalableDims());
  llvm::append_range(bounds, getSizes(b, type));
  for (int64_t dim : op.getReductionDims())
    dims.push_back(dim + 1);
  auto pair = VectorType::get(shape, type.getElementType(), scalable);
  VectorType maskType = pair.clone(b.getI1Type());

  Value mask = vector::CreateMaskOp::create(b, maskType, bounds);
  if (op.isMasked())
    mask = arith::AndIOp::create(
        b, mask,
        vector::BroadcastOp::create(b, maskType, op.getMaskingOp().getMask()));
  Value source = vector::BroadcastOp::create(b, pair, op.getSource());
  auto wider = vector::MultiDimReductionOp::create(b, op.getKind(), source,
                                                   op.getAcc(), dims);
  rewriter.replaceOp(root, vector::maskOperation(b, wider, mask));
  return success();
}

/// The reduction would be taken for its first lane. So each lane gains a
/// neighbour that is masked off.
static LogicalResult reduceWithGaps(vector::ReductionOp op,
                                    PatternRewriter &rewriter) {
  VectorType type = op.getSourceVectorType();
  // Without an accumulator, upstream also overlooks the mask of one fixed lane.
  if (type.getRank() != 1 || type.getDimSize(0) != 1 ||
      !(type.isScalable() || (op.isMasked() && !op.getAcc())))
    return failure();

  Operation *root = op.isMasked() ? op.getMaskingOp() : op.getOperation();
  rewriter.setInsertionPoint(root);
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  auto splat = [&](bool value) -> Value {
    return arith::ConstantOp::create(
        b, DenseElementsAttr::get(type.clone(b.getI1Type()), value));
  };
  Value mask = op.isMasked() ? op.getMaskingOp().getMask() : splat(true);
  mask = vector::InterleaveOp::create(b, mask, splat(false));
  Value source =
      vector::InterleaveOp::create(b, op.getVector(), op.getVector());
  auto wider = vector::ReductionOp::create(b, op.getKind(), source, op.getAcc(),
                                           op.getFastmath());
  rewriter.replaceOp(root, vector::maskOperation(b, wider, mask));
  return success();
}

void sve::keepUnitPositions(vector::ExtractOp op) {
  VectorType type = op.getSourceVectorType();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  for (auto [dim, position] : llvm::enumerate(op.getMixedPosition())) {
    auto index = dyn_cast<Value>(position);
    if (!index || !seemSingle(type, static_cast<int64_t>(dim)))
      continue;
    // Clearing the lanes before the position hides where the source came from.
    // This folds away only at position 0, where upstream is right.
    Value zeros = arith::ConstantOp::create(b, b.getZeroAttr(type));
    op.getSourceMutable().assign(arith::SelectOp::create(
        b, getMaskBelow(b, type, dim, index), zeros, op.getSource()));
  }
}

void sve::keepUnitStretch(vector::BroadcastOp op) {
  auto source = dyn_cast<VectorType>(op.getSourceType());
  if (!source)
    return;
  VectorType type = op.getResultVectorType();
  int64_t added = type.getRank() - source.getRank();
  for (int64_t dim = added; dim < type.getRank(); ++dim) {
    if (source.getScalableDims()[dim - added] || !seemSingle(type, dim))
      continue;
    ImplicitLocOpBuilder b(op.getLoc(), op.getContext());
    b.setInsertionPointAfter(op);
    // No lane is below 1 - vscale, but no fold knows that.
    Value one = arith::ConstantIndexOp::create(b, 1);
    Value bound = arith::SubIOp::create(b, one, sve::VScaleOp::create(b, 1));
    Value zeros = arith::ConstantOp::create(b, b.getZeroAttr(type));
    auto hidden = arith::SelectOp::create(b, getMaskBelow(b, type, dim, bound),
                                          zeros, op);
    op.getResult().replaceAllUsesExcept(hidden, hidden);
    return;
  }
}

void sve::populateUnitDimensionPatterns(RewritePatternSet &patterns) {
  constexpr unsigned aheadOfUpstream = 100;
  patterns.add(insertByMask, aheadOfUpstream);
  patterns.add(reduceWithPair, aheadOfUpstream);
  patterns.add(reduceWithGaps, aheadOfUpstream);
}
