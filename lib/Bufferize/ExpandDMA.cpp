// Carries out DMA transfers as ordinary copies.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_EXPANDDMAPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

/// The elements of `buffer` from `indices` on, `count` of them in runs of `run`
/// that start `stride` apart.
static Value viewRuns(ImplicitLocOpBuilder &b, Value buffer, ValueRange indices,
                      Value count, Value run, Value stride) {
  auto metadata = memref::ExtractStridedMetadataOp::create(b, buffer);
  Value offset = metadata.getOffset();
  for (auto [index, step] : llvm::zip(indices, metadata.getStrides()))
    offset =
        arith::AddIOp::create(b, offset, arith::MulIOp::create(b, index, step));
  return memref::ReinterpretCastOp::create(
      b, metadata.getBaseBuffer(), OpFoldResult(offset),
      ArrayRef<OpFoldResult>{
          arith::CeilDivUIOp::create(b, count, run).getResult(), run},
      ArrayRef<OpFoldResult>{stride, b.getIndexAttr(1)});
}

static void expand(memref::DmaStartOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value zero = arith::ConstantIndexOp::create(b, 0),
        one = arith::ConstantIndexOp::create(b, 1);
  Value count = op.getNumElements();
  Value run = op.isStrided() ? op.getNumElementsPerStride() : one;
  Value stride = op.isStrided() ? op.getStride() : one;
  // The stride is that of the slower memory.
  bool stridesSource = !op.isSrcMemorySpaceFaster();
  Value from = viewRuns(b, op.getSrcMemRef(), op.getSrcIndices(), count, run,
                        stridesSource ? stride : run);
  Value to = viewRuns(b, op.getDstMemRef(), op.getDstIndices(), count, run,
                      stridesSource ? run : stride);
  auto loop = scf::ForOp::create(b, zero, count, one);
  b.setInsertionPointToStart(loop.getBody());
  SmallVector<Value> at = {
      arith::DivUIOp::create(b, loop.getInductionVar(), run),
      arith::RemUIOp::create(b, loop.getInductionVar(), run)};
  memref::StoreOp::create(b, memref::LoadOp::create(b, from, at), to, at);
}

namespace {
struct ExpandDMA : armature::impl::ExpandDMAPassBase<ExpandDMA> {
  void runOnOperation() override {
    getOperation().walk([](Operation *op) {
      if (auto start = dyn_cast<memref::DmaStartOp>(op))
        expand(start);
      if (isa<memref::DmaStartOp, memref::DmaWaitOp>(op))
        op->erase();
    });
  }
};
} // namespace
