// Spells the masks of 1-D transfers out, for the proof to see.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Steps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;
using namespace armature::mve;

static bool isContiguous(VectorTransferOpInterface transfer) {
  auto memory = dyn_cast<MemRefType>(transfer.getShapedType());
  VectorType lanes = transfer.getVectorType();
  return memory && memory.getRank() > 0 && memory.isStrided() &&
         memory.isLastDimUnitStride() && lanes.getRank() == 1 &&
         !lanes.isScalable() &&
         memory.getElementType() == lanes.getElementType() &&
         transfer.getPermutationMap().isMinorIdentity();
}

static Value buildBounds(ImplicitLocOpBuilder &b,
                         VectorTransferOpInterface transfer) {
  Value size;
  {
    // Where it can, the size is read before the loop, for a run-time test.
    OpBuilder::InsertionGuard restore(b);
    if (transfer.getBase().getParentBlock() != transfer->getBlock())
      b.setInsertionPoint(transfer->getParentOp());
    size = b.createOrFold<memref::DimOp>(
        transfer.getBase(), transfer.getShapedType().getRank() - 1);
  }
  Value left =
      b.createOrFold<arith::SubIOp>(size, transfer.getIndices().back());
  return vector::CreateMaskOp::create(
      b, transfer.getVectorType().clone(b.getI1Type()), left);
}

static void replaceTransfer(ImplicitLocOpBuilder &b,
                            VectorTransferOpInterface transfer, Value mask) {
  Value base = transfer.getBase();
  ValueRange indices = transfer.getIndices();
  VectorType type = transfer.getVectorType();
  if (auto read = dyn_cast<vector::TransferReadOp>(*transfer)) {
    Value value;
    if (mask)
      value = vector::MaskedLoadOp::create(
          b, type, base, indices, mask,
          b.createOrFold<vector::BroadcastOp>(type, read.getPadding()));
    else
      value = vector::LoadOp::create(b, type, base, indices);
    read.getResult().replaceAllUsesWith(value);
  } else if (mask) {
    vector::MaskedStoreOp::create(b, base, indices, mask, transfer.getVector());
  } else {
    vector::StoreOp::create(b, transfer.getVector(), base, indices);
  }
  transfer->erase();
}

SmallVector<BoundsMask> mve::expandTransfers(Block &body) {
  SmallVector<BoundsMask> boundsMasks;
  for (auto transfer :
       llvm::make_early_inc_range(body.getOps<VectorTransferOpInterface>())) {
    if (!isContiguous(transfer))
      continue;
    ImplicitLocOpBuilder b(transfer.getLoc(), transfer);
    Value mask = transfer.getMask();
    if (transfer.hasOutOfBoundsDim()) {
      Value bounds = buildBounds(b, transfer);
      boundsMasks.push_back({bounds, mask});
      mask = mask ? arith::AndIOp::create(b, mask, bounds) : bounds;
    }
    replaceTransfer(b, transfer, mask);
  }
  return boundsMasks;
}
