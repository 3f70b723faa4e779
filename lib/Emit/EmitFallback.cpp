// Turns the structured ops that no driver took into scalar loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Emit/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_EMITFALLBACKPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
struct EmitFallback : armature::impl::EmitFallbackPassBase<EmitFallback> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    WalkResult result = getOperation().walk([&](linalg::LinalgOp op) {
      rewriter.setInsertionPoint(op);
      if (op.getNumLoops())
        armature::remark(op, op->getName().getStringRef() +
                                 ": fallback to scalar loops");
      if (!op.hasPureBufferSemantics() ||
          failed(linalg::linalgOpToLoops(rewriter, op))) {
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
