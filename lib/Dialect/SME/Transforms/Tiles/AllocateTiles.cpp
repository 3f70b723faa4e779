// Gives each private tile and array its place in ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Placement.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Forwarding.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/RegionUtils.h"

namespace armature::sme {
#define GEN_PASS_DEF_ALLOCATETILESPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

/// Every handle must by now come straight from the op that makes it.
static LogicalResult checkHandles(Operation *op) {
  for (Value handle : op->getOperands()) {
    if (!isHandle(handle.getType()))
      continue;
    if (!isa<SMEDialect>(op->getDialect()))
      return op->emitOpError("cannot take a handle to ZA");
    if (!isa_and_nonnull<AllocTileOp, AllocArrayOp, GetArrayOp, TileViewOp>(
            handle.getDefiningOp()))
      return op->emitOpError("uses a handle that no op of this function makes");
  }
  return success();
}

/// Splits ops that need two pieces of private storage in ZA at once, as these
/// may not fit. A copy of a private tile is no such op: it can use memory.
static void separateStorage(Operation *op) {
  OpBuilder b(op);
  if (isa<ZeroOp>(op) &&
      !llvm::all_equal(llvm::map_range(op->getOperands(), getPrivateStorage))) {
    for (Value handle : op->getOperands())
      ZeroOp::create(b, op->getLoc(), handle);
    op->erase();
    return;
  }
  auto copy = dyn_cast<CopyOp>(op);
  if (!copy)
    return;
  Operation *source = getPrivateStorage(copy.getSource());
  Operation *target = getPrivateStorage(copy.getTarget());
  if (source == target || isa_and_nonnull<AllocTileOp>(source) ||
      isa_and_nonnull<AllocTileOp>(target))
    return;
  Value between =
      AllocTileOp::create(b, op->getLoc(), copy.getSource().getType());
  CopyOp::create(b, op->getLoc(), copy.getSource(), between);
  copy.getSourceMutable().assign(between);
}

namespace {
struct AllocateTiles : impl::AllocateTilesPassBase<AllocateTiles> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      if (failed(allocate(function)))
        signalPassFailure();
  }

  LogicalResult allocate(FunctionOpInterface function) {
    bool hasWork = false;
    WalkResult walk = function.walk([&](Operation *op) -> WalkResult {
      hasWork |= llvm::any_of(op->getOperandTypes(), isHandle);
      if (isa<AllocTileOp, CopyOp>(op) && op->getParentOfType<StreamingOp>())
        return op->emitOpError("must be outlined from 'sme.streaming' before "
                               "tiles are allocated");
      return WalkResult::advance();
    });
    if (walk.wasInterrupted() || !hasWork)
      return failure(walk.wasInterrupted());

    IRRewriter rewriter(&getContext());
    (void)eraseUnreachableBlocks(rewriter, function->getRegions());
    if (failed(resolveHandles(function, Ownership::Unknown)) ||
        function
            .walk([](Operation *op) -> WalkResult { return checkHandles(op); })
            .wasInterrupted())
      return failure();
    function.walk(separateStorage);

    TileLiveness liveness = analyzeTiles(function);
    coalesceWebs(liveness);
    applyPlacement(function, liveness, placeWebs(liveness));
    return success();
  }
};
} // namespace
} // namespace armature::sme
