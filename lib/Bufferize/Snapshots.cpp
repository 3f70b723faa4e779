// Gives `to_tensor` without `restrict` its meaning: a snapshot of the buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Snapshots.h"

#include "armature/Bufferize/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Dominance.h"

using namespace armature;
using bufferization::ToTensorOp;

static void takeSnapshot(ToTensorOp op) {
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  Value copy = memref::AllocOp::create(
      rewriter, loc, memref::getMixedSizes(rewriter, loc, op.getBuffer()),
      getElementTypeOrSelf(op.getBuffer()));
  copy.getDefiningOp()->setAttr(temporaryAttrName, rewriter.getUnitAttr());
  memref::CopyOp::create(rewriter, loc, op.getBuffer(), copy);
  op.getBufferMutable().assign(copy);
  op.setRestrict(true);
  op.setWritable(true);
}

/// If the buffer of `op` is new, and nothing can have written it yet, the ops
/// that go on to use it.
static SmallVector<Operation *> findUsersOfUnwritten(ToTensorOp op,
                                                     DominanceInfo &dominance) {
  Value buffer = op.getBuffer();
  while (auto view = buffer.getDefiningOp<ViewLikeOpInterface>())
    buffer = view.getViewSource();
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(
          buffer.getDefiningOp()) ||
      buffer.getParentBlock() != op->getBlock())
    return {};
  SmallVector<Operation *> later, users(buffer.getUsers());
  while (!users.empty()) {
    Operation *user = users.pop_back_val();
    if (isa<ViewLikeOpInterface>(user))
      llvm::append_range(users, user->getUsers());
    else if (isa<memref::DimOp, ToTensorOp>(user))
      continue;
    else if (dominance.properlyDominates(op.getOperation(), user))
      later.push_back(user);
    else
      return {};
  }
  return later;
}

LogicalResult armature::takeSnapshots(Operation *root) {
  SmallVector<ToTensorOp> views;
  root->walk([&](ToTensorOp op) {
    if (!op.getRestrict() && isa<MemRefType>(op.getBuffer().getType()))
      views.push_back(op);
  });
  DominanceInfo dominance;
  for (ToTensorOp op : views) {
    SmallVector<Operation *> later = findUsersOfUnwritten(op, dominance);
    if (llvm::all_of(later, llvm::IsaPred<memref::DeallocOp>)) {
      takeSnapshot(op);
      continue;
    }
    // Some front ends name a result before they compute it. A snapshot would
    // hold nothing, so each use of the tensor gets one of its own.
    for (OpOperand &use : llvm::make_early_inc_range(op->getUses())) {
      Operation *user = use.getOwner();
      if (llvm::any_of(later, [&](Operation *other) {
            return isa<memref::DeallocOp>(other) &&
                   dominance.properlyDominates(other, user);
          }))
        return op.emitOpError("comes before any write to its buffer, and is "
                              "used after that is freed; move it past the "
                              "writes");
      if (isa<ParallelCombiningOpInterface>(user))
        user = user->getParentOp();
      auto own = cast<ToTensorOp>(OpBuilder(user).clone(*op));
      use.set(own);
      takeSnapshot(own);
    }
    op.erase();
  }
  return success();
}
