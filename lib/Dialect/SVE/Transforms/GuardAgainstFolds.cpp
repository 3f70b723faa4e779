// Rewrites the scalable ops that upstream's folds would take for fixed ones.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Dialect/SVE/IR/UnitDimensions.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Utils/VectorUtils.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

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

static bool hasScalableUnit(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.isScalable() &&
         llvm::is_contained(vector.getShape(), 1);
}

namespace {
struct GuardAgainstFolds
    : sve::impl::GuardAgainstFoldsPassBase<GuardAgainstFolds> {
  void runOnOperation() override {
    getOperation()->walk(maskScalableBounds<vector::TransferReadOp>);
    getOperation()->walk(maskScalableBounds<vector::TransferWriteOp>);
    unrollOps(getOperation(),
              [](VectorType type) { return getBaseLanes(type) == 1; });

    // What is left has more than one scalable dimension.
    getOperation()->walk(keepUnitPositions);
    getOperation()->walk(keepUnitStretch);
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (isa<vector::InsertOp, vector::MultiDimReductionOp>(op) &&
          llvm::any_of(op->getOperandTypes(), hasScalableUnit))
        ops.push_back(op);
    });
    RewritePatternSet patterns(&getContext());
    populateUnitDimensionPatterns(patterns);
    (void)applyOpPatternsGreedily(
        ops, std::move(patterns),
        GreedyRewriteConfig().enableFolding(false).setStrictness(
            GreedyRewriteStrictness::ExistingOps));
  }
};
} // namespace
