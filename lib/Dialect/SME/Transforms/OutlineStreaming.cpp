// Turns each `sme.streaming` into a call, since only at a function boundary
// can LLVM change the vector length.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outlining.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace armature::sme {
#define GEN_PASS_DEF_OUTLINESTREAMINGPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

static bool usesStack(Region &region) {
  bool found = false;
  walkOwnOps(region, [&](Operation *op) {
    found |= isa<memref::AllocaOp, LLVM::AllocaOp>(op);
  });
  return found;
}

static void runInPlace(StreamingOp op, RewriterBase &rewriter) {
  Operation *yield = op.getBody()->getTerminator();
  rewriter.inlineBlockBefore(op.getBody(), op, op.getCaptures());
  rewriter.replaceOp(op, yield->getOperands());
  rewriter.eraseOp(yield);
}

/// Leaves only the operands that are worth a register each.
static void pruneCaptures(StreamingOp op) {
  Block *body = op.getBody();
  for (auto [argument, value] :
       llvm::zip(body->getArguments(), op.getCaptures()))
    argument.replaceAllUsesWith(value);
  body->eraseArguments(0, body->getNumArguments());
  op.getCapturesMutable().clear();
  op.isolate();
}

static void outline(StreamingOp op, const FunctionState &state,
                    SymbolTable &symbols, RewriterBase &rewriter) {
  pruneCaptures(op);
  func::FuncOp helper =
      createHelper(op, "streaming", op.getOperandTypes(), state, symbols);
  Operation *yield = op.getBody()->getTerminator();
  helper.getBody().takeBody(op.getRegion());
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<func::ReturnOp>(yield, yield->getOperands());
  rewriter.setInsertionPoint(op);
  rewriter.replaceOpWithNewOp<func::CallOp>(op, helper, op.getCaptures());
}

namespace {
struct OutlineStreaming : impl::OutlineStreamingPassBase<OutlineStreaming> {
  void runOnOperation() override {
    // Outer regions go first, so that inner ones find themselves streaming.
    SmallVector<StreamingOp> regions;
    getOperation().walk<WalkOrder::PreOrder>(
        [&](StreamingOp op) { regions.push_back(op); });

    SymbolTableCollection symbols;
    IRRewriter rewriter(&getContext());
    for (StreamingOp op : regions) {
      auto function = op->getParentOfType<FunctionOpInterface>();
      if (!function) {
        op.emitOpError("must be in a function");
        return signalPassFailure();
      }

      bool switches = getMode(op) != Mode::Streaming;
      FunctionState state = getOwnState(
          op.getRegion(), switches ? Mode::NonStreaming : Mode::Streaming);
      state.locallyStreaming = switches;

      if (!state.locallyStreaming && !state.hasStorage() &&
          !usesStack(op.getRegion()))
        runInPlace(op, rewriter);
      else
        outline(op, state,
                symbols.getSymbolTable(
                    SymbolTable::getNearestSymbolTable(function)),
                rewriter);
    }
  }
};
} // namespace
} // namespace armature::sme
