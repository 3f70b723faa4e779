// Turns the structured ops that no driver took into scalar loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Select/Loops/ScalarBody.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Emit/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_EMITFALLBACKPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Emits loops in which the reductions are innermost, so that each sum stays in
/// a register of the body's type until it is complete.
static void emitWideSums(linalg::LinalgOp op) {
  KernelBuilder b(op);
  ScalarBody body(op, /*strictFp=*/false);
  LoopNest nest =
      buildLoopNest(b, op, body.getBlock(), /*unitInnerStrides=*/false);
  auto addTerm = [&](const NestPosition &at, ValueRange sums) {
    return nest.runScalarBody(b, body.getBlock(), at, sums);
  };
  nest.forEach(b, nest.getLoops(/*reduction=*/false), nest.getOrigin(),
               [&](const NestPosition &at) {
                 Values sums = nest.loadAccumulators(b, at);
                 sums = nest.emitLoops(b, nest.getLoops(/*reduction=*/true), at,
                                       sums, addTerm);
                 nest.storeAccumulators(b, at, sums);
               });
}

static LogicalResult emitLoops(RewriterBase &rewriter, linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics())
    return failure();
  if (llvm::none_of(op.getDpsInitsMutable(), needsWideSum) ||
      getOptions(op).strictFp || !findNestObstacle(op).empty())
    return linalg::linalgOpToLoops(rewriter, op);
  emitWideSums(op);
  return success();
}

namespace {
struct EmitFallback : armature::impl::EmitFallbackPassBase<EmitFallback> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    WalkResult result = getOperation().walk([&](linalg::LinalgOp op) {
      rewriter.setInsertionPoint(op);
      if (op.getNumLoops())
        armature::remark(op, op->getName().getStringRef() +
                                 ": fallback to scalar loops");
      if (failed(emitLoops(rewriter, op))) {
        op.emitOpError("cannot become loops before it is bufferized");
        return WalkResult::interrupt();
      }
      rewriter.eraseOp(op);
      return WalkResult::advance();
    });
    if (result.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
