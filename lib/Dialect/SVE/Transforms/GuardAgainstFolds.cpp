// Rewrites the scalable ops that upstream's folds would take for fixed ones.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Utils/VectorUtils.h"

namespace armature::sve {
#define GEN_PASS_DEF_GUARDAGAINSTFOLDSPASS
#include "armature/Dialect/SVE/Transforms/Passes.h.inc"
} // namespace armature::sve

using namespace armature;
using namespace armature::sve;

/// `mask`, which may be null, cut off at `bounds`. It stays one
/// `vector.create_mask` if it was one, as tiles are loaded fastest under those.
static Value limitMask(RowBuilder &b, VectorType type, Value mask,
                       SmallVector<Value> bounds) {
  if (auto box = mask ? mask.getDefiningOp<vector::CreateMaskOp>() : nullptr) {
    for (auto [bound, old] : llvm::zip_equal(bounds, box.getOperands()))
      bound = b.binary<arith::MinSIOp>(bound, old);
    mask = nullptr;
  }
  return b.both(mask, vector::CreateMaskOp::create(b, type, bounds));
}

template <typename Transfer>
static void maskScalableBounds(Transfer op) {
  VectorType type = op.getVectorType();
  if (!type.isScalable() ||
      isa<VectorType>(op.getShapedType().getElementType()))
    return;
  AffineMap map = op.getPermutationMap();
  SmallVector<bool> inBounds = op.getInBoundsValues();
  auto isAtRisk = [&](unsigned dim) {
    auto axis = dyn_cast<AffineDimExpr>(map.getResult(dim));
    if (!axis || !type.getScalableDims()[dim])
      return false;
    if (!op.isDimInBounds(dim))
      return true;
    // The claim may come from a fold that has run already.
    int64_t size = op.getShapedType().getDimSize(axis.getPosition());
    std::optional<int64_t> first =
        getConstantIntValue(op.getIndices()[axis.getPosition()]);
    return first && ShapedType::isStatic(size) &&
           *first + maxVScale * type.getDimSize(dim) > size;
  };
  if (llvm::none_of(llvm::seq(map.getNumResults()), isAtRisk))
    return;

  auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
  RowBuilder b(op.getContext());
  b.startAt(masking ? masking : op.getOperation());
  // A mask is in the order of memory.
  SmallVector<Value> bounds;
  for (auto [axis, index] : llvm::enumerate(op.getIndices())) {
    std::optional<unsigned> dim =
        map.getResultPosition(b.getAffineDimExpr(axis));
    if (!dim)
      continue;
    if (!isAtRisk(*dim)) {
      bounds.push_back(b.getSize(type, *dim));
      continue;
    }
    Value size = vector::createOrFoldDimOp(b, b.getLoc(), op.getBase(), axis);
    bounds.push_back(b.binary<arith::SubIOp>(size, index));
    inBounds[*dim] = true;
  }

  VectorType maskType = vector::inferTransferOpMaskType(type, map);
  if (masking)
    masking.getMaskMutable().assign(
        limitMask(b, maskType, masking.getMask(), bounds));
  else
    op.getMaskMutable().assign(limitMask(b, maskType, op.getMask(), bounds));
  op.setInBoundsAttr(b.getBoolArrayAttr(inBounds));
}

/// An insertion at a dimension of size `[1]` would be taken for a broadcast.
/// With one scalable dimension it is unrolled; with more it becomes a select.
static void insertByMask(vector::InsertOp op) {
  VectorType type = op.getDestVectorType();
  size_t depth = op.getNumIndices();
  if (type.getNumScalableDims() < 2 ||
      llvm::product_of(type.getShape().take_front(depth)) != 1 ||
      !llvm::is_contained(type.getScalableDims().take_front(depth), true))
    return;

  RowBuilder b(op.getContext());
  b.startAt(op);
  auto sizes =
      llvm::map_to_vector(llvm::seq<unsigned>(type.getRank()),
                          [&](unsigned dim) { return b.getSize(type, dim); });
  Value result = vector::BroadcastOp::create(b, type, op.getValueToStore());
  for (auto [dim, position] : llvm::enumerate(op.getMixedPosition())) {
    auto getMaskBelow = [&, dim = dim](Value bound) {
      SmallVector<Value> bounds = sizes;
      bounds[dim] = bound;
      return vector::CreateMaskOp::create(b, type.clone(b.getI1Type()), bounds);
    };
    Value index = getValueOrCreateConstantIndexOp(b, b.getLoc(), position);
    Value before = getMaskBelow(index);
    Value through = getMaskBelow(b.binary<arith::AddIOp>(index, b.index(1)));
    result = arith::SelectOp::create(
        b, arith::XOrIOp::create(b, before, through), result, op.getDest());
  }
  op.replaceAllUsesWith(result);
  op.erase();
}

/// A reduction over `[1]` alone would be taken for a change of shape. So it
/// gains a reduced dimension of two, whose second half is masked off.
static void reduceWithPair(vector::MultiDimReductionOp op) {
  VectorType type = op.getSourceVectorType();
  ArrayRef<int64_t> reduced = op.getReductionDims();
  if (type.getNumScalableDims() < 2 ||
      !llvm::all_of(reduced,
                    [&](int64_t dim) { return type.getDimSize(dim) == 1; }) ||
      llvm::none_of(reduced,
                    [&](int64_t dim) { return type.getScalableDims()[dim]; }))
    return;

  auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
  Operation *root = masking ? masking : op.getOperation();
  RowBuilder b(op.getContext());
  b.startAt(root);
  SmallVector<int64_t> shape = {2};
  SmallVector<bool> scalable = {false};
  llvm::append_range(shape, type.getShape());
  llvm::append_range(scalable, type.getScalableDims());
  auto pair = VectorType::get(shape, type.getElementType(), scalable);
  VectorType maskType = pair.clone(b.getI1Type());
  SmallVector<Value> bounds = {b.index(1)};
  SmallVector<int64_t> dims = {0};
  for (unsigned dim : llvm::seq<unsigned>(type.getRank())) {
    bounds.push_back(b.getSize(type, dim));
    if (op.isReducedDim(dim))
      dims.push_back(dim + 1);
  }
  Value mask;
  if (masking)
    mask = vector::BroadcastOp::create(b, maskType, masking.getMask());
  mask = limitMask(b, maskType, mask, bounds);
  Value source = vector::BroadcastOp::create(b, pair, op.getSource());
  auto wider = vector::MultiDimReductionOp::create(b, op.getKind(), source,
                                                   op.getAcc(), dims);
  root->replaceAllUsesWith(vector::maskOperation(b, wider, mask));
  root->erase();
}

namespace {
struct GuardAgainstFolds
    : sve::impl::GuardAgainstFoldsPassBase<GuardAgainstFolds> {
  void runOnOperation() override {
    getOperation()->walk(maskScalableBounds<vector::TransferReadOp>);
    getOperation()->walk(maskScalableBounds<vector::TransferWriteOp>);
    getOperation()->walk(insertByMask);
    SmallVector<vector::MultiDimReductionOp> reductions;
    getOperation()->walk(
        [&](vector::MultiDimReductionOp op) { reductions.push_back(op); });
    llvm::for_each(reductions, reduceWithPair);
    unrollOps(getOperation(),
              [](VectorType type) { return getBaseLanes(type) == 1; });
  }
};
} // namespace
