// Respells the transfers and slices that upstream's folds, or its
// bufferization, would misread.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/FoldGuards.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Input/Guards.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/WalkPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_GUARDACCESSESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Turns the `vector.mask` around `op` into its operand. Upstream's folds on
/// tensors overlook the region, and its lowering forgets an op's own mask.
template <typename Access>
static void absorbMask(Access op) {
  auto masking = dyn_cast<vector::MaskOp>(op->getParentOp());
  if (!masking || (!op.getMask() && isa<MemRefType>(op.getBase().getType())))
    return;
  IRRewriter rewriter(masking);
  Value mask = masking.getMask();
  if (op.getMask())
    mask = arith::AndIOp::create(rewriter, op.getLoc(), mask, op.getMask());
  op->moveBefore(masking);
  op.getMaskMutable().assign(mask);
  SmallVector<Value> results = op->getResults();
  if (masking.getPassthru())
    results[0] =
        arith::SelectOp::create(rewriter, op.getLoc(), masking.getMask(),
                                results[0], masking.getPassthru());
  rewriter.replaceOp(masking, results);
}

/// Upstream infers from a transfer's indices which elements of a tensor it
/// touches, as if it were unmasked, of fixed size, and in the order of memory.
/// It infers nothing from indices that it cannot see.
template <typename Transfer>
static void hideIndices(Transfer op) {
  AffineMap map = op.getPermutationMap();
  // Bufferization pairs the vector's dimensions with the tensor's first ones.
  bool isInOrder = std::is_same_v<Transfer, vector::TransferWriteOp>
                       ? map.isIdentity()
                       : map.isMinorIdentity();
  if (!isa<TensorType>(op.getBase().getType()) ||
      (isInOrder && !op.getMask() && !op.getVectorType().isScalable()))
    return;
  OpBuilder builder(op);
  for (OpOperand &index : op.getIndicesMutable()) {
    auto hidden = OpaqueOp::create(builder, op.getLoc(), index.get());
    hidden->setAttr(hiddenIndexAttrName, builder.getUnitAttr());
    index.set(hidden);
  }
}

namespace {
struct GuardAccesses : armature::impl::GuardAccessesPassBase<GuardAccesses> {
  void runOnOperation() override {
    SmallVector<Operation *> masked;
    getOperation().walk([&](vector::MaskOp masking) {
      if (Operation *op = masking.getMaskableOp())
        masked.push_back(op);
    });
    for (Operation *op : masked)
      TypeSwitch<Operation *>(op)
          .Case<vector::TransferReadOp, vector::TransferWriteOp,
                vector::GatherOp>([](auto access) { absorbMask(access); });
    getOperation().walk(hideIndices<vector::TransferReadOp>);
    getOperation().walk(hideIndices<vector::TransferWriteOp>);

    // The canonicalizer has these too, but a fold may come before them.
    RewritePatternSet patterns(&getContext());
    populateFoldGuardPatterns(patterns);
    walkAndApplyPatterns(getOperation(), std::move(patterns));
  }
};
} // namespace
