// Rewrites the scalable ops that upstream's folds would take for fixed ones.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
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
    return type.getScalableDims()[dim] && !inBounds[dim] &&
           isa<AffineDimExpr>(map.getResult(dim));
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

namespace {
struct GuardAgainstFolds
    : sve::impl::GuardAgainstFoldsPassBase<GuardAgainstFolds> {
  void runOnOperation() override {
    getOperation()->walk(maskScalableBounds<vector::TransferReadOp>);
    getOperation()->walk(maskScalableBounds<vector::TransferWriteOp>);
    unrollOps(getOperation(),
              [](VectorType type) { return getBaseLanes(type) == 1; });
  }
};
} // namespace
