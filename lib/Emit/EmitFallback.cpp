// Turns the structured ops that no driver took into scalar loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Loops/LoopNest.h"
#include "Loops/ScalarBody.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Emit/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Utils.h"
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
/// Loops in which the reductions are innermost, so that each sum stays in a
/// register of the body's type until it is complete.
class ScalarNest {
public:
  ScalarNest(linalg::LinalgOp op, OpOperand &sum)
      : b(op), op(op), body(op, /*strictFp=*/false),
        ranges(op.createLoopRanges(b, b.getLoc())),
        indices(ranges.size(), zero) {
    for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
      if (size != 1)
        (moves(sum, loop) ? parallel : reductions).push_back(loop);
    for (OpOperand &output : op.getDpsInitsMutable())
      if (!moves(output, reductions.front()))
        accumulators.push_back(&output);
  }

  void emit() {
    emitLoops(parallel, {}, [&](ValueRange) {
      Values sums = llvm::map_to_vector(
          accumulators, [&](OpOperand *output) { return load(*output); });
      sums = emitLoops(reductions, sums,
                       [&](ValueRange old) { return emitTrip(old); });
      for (auto [output, sum] : llvm::zip_equal(accumulators, sums))
        store(sum, *output);
      return Values();
    });
  }

private:
  bool moves(OpOperand &operand, unsigned loop) {
    return op.getMatchingIndexingMap(&operand).isFunctionOfDim(loop);
  }
  Value getArgument(OpOperand &operand) const {
    return body.getBlock().getArgument(operand.getOperandNumber());
  }
  Values locate(OpOperand &operand) {
    return Values(*affine::expandAffineMap(
        b, b.getLoc(), op.getMatchingIndexingMap(&operand), indices));
  }

  Value load(OpOperand &operand) {
    if (op.isScalar(&operand))
      return operand.get();
    Values at = locate(operand);
    return resizeFloat(b, memref::LoadOp::create(b, operand.get(), at),
                       getArgument(operand).getType());
  }

  void store(Value element, OpOperand &output) {
    element = resizeFloat(b, element, getElementTypeOrSelf(output.get()));
    memref::StoreOp::create(b, element, output.get(), locate(output));
  }

  Values emitLoops(ArrayRef<unsigned> loops, ValueRange carried,
                   function_ref<Values(ValueRange)> inside) {
    if (loops.empty())
      return inside(carried);
    return b.loop(0, ranges[loops.front()].size, 1, carried,
                  [&](Index index, ValueRange values) {
                    indices[loops.front()] = b.get(index);
                    Values next = emitLoops(loops.drop_front(), values, inside);
                    // Accesses after the loop must not name its index.
                    indices[loops.front()] = zero;
                    return next;
                  });
  }

  Values emitTrip(ValueRange old) {
    IRMapping mapping;
    for (auto [output, sum] : llvm::zip_equal(accumulators, old))
      mapping.map(getArgument(*output), sum);
    for (OpOperand &operand : op->getOpOperands())
      if (Value element = getArgument(operand);
          !mapping.contains(element) && !element.use_empty())
        mapping.map(element, load(operand));
    for (Operation &inner : body.getBlock().without_terminator())
      b.clone(inner, mapping);
    b.getBlock()->walk([&](linalg::IndexOp index) {
      if (!index->getParentOfType<linalg::LinalgOp>())
        IRRewriter(index).replaceOp(index, indices[index.getDim()]);
    });

    Values sums;
    for (auto [output, result] : llvm::zip_equal(
             op.getDpsInitsMutable(), body.getYield()->getOperands())) {
      if (llvm::is_contained(accumulators, &output))
        sums.push_back(mapping.lookupOrDefault(result));
      else
        store(mapping.lookupOrDefault(result), output);
    }
    return sums;
  }

  KernelBuilder b;
  linalg::LinalgOp op;
  ScalarBody body;
  SmallVector<Range> ranges;
  Value zero = b.get(0);
  Values indices;
  SmallVector<unsigned> parallel, reductions;
  SmallVector<OpOperand *> accumulators;
};
} // namespace

static LogicalResult emitLoops(RewriterBase &rewriter, linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics())
    return failure();
  MutableOperandRange outputs = op.getDpsInitsMutable();
  OpOperand *sum = llvm::find_if(outputs, needsWideSum);
  if (sum == outputs.end() || getOptions(op).strictFp ||
      !findNestObstacle(op).empty())
    return linalg::linalgOpToLoops(rewriter, op);
  ScalarNest(op, *sum).emit();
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
