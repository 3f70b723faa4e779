// The pass that turns vectorised loops with tail masks into `mve.loop`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../PassDetail.h"
#include "Steps.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Walk.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/Transforms/Transforms.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "mlir/Transforms/Passes.h"

namespace armature::mve {
#define GEN_PASS_DEF_TAILPREDICATIONPASS
#include "armature/Dialect/MVE/Transforms/Passes.h.inc"

/// Whether `op` makes a mask of one row, openly or for its bounds.
static bool makesMask(Operation &op) {
  if (auto transfer = dyn_cast<VectorTransferOpInterface>(op))
    return transfer.hasOutOfBoundsDim();
  return llvm::any_of(op.getResultTypes(), [](Type type) {
    auto vector = dyn_cast<VectorType>(type);
    return vector && isOneRow(vector) && vector.getElementType().isInteger(1);
  });
}

/// The innermost `scf` loops of `function` that make a mask.
static SmallVector<LoopLikeOpInterface> findMaskedLoops(func::FuncOp function) {
  SmallVector<LoopLikeOpInterface> loops;
  DenseSet<Operation *> outer;
  function.walk([&](Operation *op) {
    if (!isa<scf::ForOp, scf::WhileOp, LoopOp>(op))
      return;
    outer.insert(op->getParentOfType<LoopLikeOpInterface>());
    if (isa<LoopOp>(op) || outer.contains(op) ||
        op->hasAttr(generalCaseAttrName))
      return;
    if (llvm::any_of(op->getRegions(), [](Region &region) {
          return llvm::any_of(region.front(), makesMask);
        }))
      loops.push_back(cast<LoopLikeOpInterface>(op));
  });
  return loops;
}

static bool mayHaveMaskedLoop(func::FuncOp function) {
  return containsOp(function, [](Operation *op) {
    bool mayLoop = isa<LoopLikeOpInterface>(op->getParentOp()) ||
                   !op->getBlock()->isEntryBlock();
    return mayLoop && makesMask(*op);
  });
}

/// Whether `block` accesses memory under a mask of its own making. A loop that
/// only selects by its masks is no candidate, and gets no remark.
static bool masksMemory(Block &block) {
  return llvm::any_of(block, [&](Operation &op) {
    return !isMemoryEffectFree(&op) && op.getNumRegions() == 0 &&
           (makesMask(op) || llvm::any_of(op.getOperands(), [&](Value operand) {
              Operation *source = operand.getDefiningOp();
              return source && source->getBlock() == &block &&
                     makesMask(*source);
            }));
  });
}

/// Whether `loop` is to keep the shape that it has, as the loops of our own
/// kernels are. Their masks are there by design.
static bool isScheduled(Operation *loop) {
  auto hints = loop->getAttrOfType<LLVM::LoopAnnotationAttr>("loop_annotation");
  auto isOff = [](auto hint) {
    return hint && hint.getDisable() && hint.getDisable().getValue();
  };
  return hints && isOff(hints.getVectorize()) && isOff(hints.getUnroll());
}

static void refuse(Operation *op, const Twine &reason) {
  if (!isScheduled(op))
    remark(op, "loop is not tail-predicated: " + reason);
}

/// Explains the masked loops that are too complex to be looked at.
static void refuseComplexLoops(func::FuncOp function) {
  function.walk([](Block *block) {
    if (!masksMemory(*block))
      return;
    Operation *parent = block->getParentOp();
    if (!block->isEntryBlock() && block->isReachable(block))
      refuse(block->getTerminator(), "its body branches");
    else if (isa<scf::ForOp, scf::WhileOp>(parent) &&
             !block->getOps<LoopLikeOpInterface>().empty())
      refuse(parent, "it has an inner loop");
  });
}

static void convert(Operation *op) {
  auto refuseIfMasked = [&](const Twine &reason) {
    if (llvm::any_of(op->getRegions(), [](Region &region) {
          return masksMemory(region.front());
        }))
      refuse(op, reason);
  };
  std::optional<CountedLoop> loop = CountedLoop::match(op);
  if (!loop)
    return refuseIfMasked("no counter with a constant step ends it");
  SmallVector<BoundsMask> boundsMasks = expandTransfers(*loop->body);
  // Expanding a transfer may have replaced a carried value.
  loop = CountedLoop::match(op);
  std::optional<TailMasks> masks = findTailMasks(*loop, boundsMasks);
  if (!masks)
    return refuseIfMasked("none of its masks is proven to cover just the "
                          "elements that remain, in 4, 8 or 16 lanes");

  TailLoop tail = replaceTailMasks(*loop, *masks);
  formReductions(tail);
  Operation *next = tail.loop->getNextNode();
  if (std::optional<Obstacle> obstacle = formHardwareLoop(tail))
    return refuse(tail.loop, "'" + obstacle->op->getName().getStringRef() +
                                 "' " + obstacle->reason);
  remark(next->getPrevNode(),
         "loop is tail-predicated, with " + Twine(masks->lanes) + " lanes");
}

namespace {
struct TailPredication : impl::TailPredicationPassBase<TailPredication> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    if (!target->has("mve"))
      return markAllAnalysesPreserved();
    for (auto function : getOperation().getOps<func::FuncOp>())
      if (mayHaveMaskedLoop(function) && failed(runOnFunction(function)))
        return signalPassFailure();
  }

  LogicalResult runOnFunction(func::FuncOp function) {
    OpPassManager cleanup(func::FuncOp::getOperationName());
    cleanup.addPass(createLowerAffinePass());
    cleanup.addPass(createCanonicalizerPass());
    cleanup.addPass(createCSEPass());
    cleanup.addPass(createCanonicalizerPass());

    function.walk([](Operation *op) {
      if (isa<func::FuncOp, scf::ExecuteRegionOp>(op))
        raiseBranchLoops(op->getRegion(0), makesMask);
    });
    // One core runs parallel loops in order.
    function.walk([](scf::ParallelOp loop) {
      IRRewriter rewriter(loop);
      if (loop.getNumResults() == 0 && llvm::any_of(*loop.getBody(), makesMask))
        (void)scf::parallelForToNestedFors(rewriter, loop);
    });
    if (failed(normalize(function)) || failed(runPipeline(cleanup, function)))
      return failure();

    for (LoopLikeOpInterface loop : findMaskedLoops(function))
      moveLoopInvariantCode(loop);
    if (failed(runPipeline(cleanup, function)))
      return failure();
    if (getOptions(function).remarks)
      refuseComplexLoops(function);
    for (LoopLikeOpInterface loop : findMaskedLoops(function))
      convert(loop);
    return runPipeline(cleanup, function);
  }
};
} // namespace
} // namespace armature::mve
