// The loop driver: turns elementwise ops, reductions, transposes and copies on
// memrefs into vector loops, as their schedules say.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Select/Loops/Scheduler.h"
#include "Emitters.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Emit/Passes.h"
#include "armature/Kernels/Copies.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

namespace armature {
#define GEN_PASS_DEF_VECTORIZELOOPSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Emits a nest that joinRows made of `original`. Each per-column operand is
/// first repeated on the stack, and the rows left over make one shorter row.
static void emitJoinedRows(KernelBuilder &b, const LoopNest &original,
                           Schedule schedule) {
  LoopNest nest = *schedule.nest;
  schedule.nest = &nest;
  int64_t width = original.loops[1].expectedSize;
  for (auto [access, source] : llvm::zip(nest.operands, original.operands)) {
    if (access.movesAlong(0) || !access.movesAlong(1))
      continue;
    int64_t length = nest.loops[1].expectedSize;
    access.base = b.allocate(access.base.element, length);
    repeatLine(b, *schedule.unit, {source.base, source.strides[1]}, width,
               access.base, length);
  }
  emitNest(b, schedule);

  nest.narrowLoop(b, 0, nest.loops[0].size, 1);
  nest.narrowLoop(b, 1, 0,
                  b.mul(b.rem(original.loops[0].size, nest.joinedRows), width));
  schedule.strip.unroll = 1;
  emitNest(b, schedule);
}

static void emit(KernelBuilder &b, const Scheduler &scheduler,
                 const Schedule &schedule) {
  if (schedule.kernel == LoopKernel::MatrixSum)
    emitMatrixSum(b, schedule);
  else if (schedule.usesZA())
    emitMatrixCopy(b, schedule);
  else if (schedule.searchBody)
    emitSearch(b, schedule);
  else if (schedule.nest->joinedRows > 1)
    emitJoinedRows(b, scheduler.getNest(), schedule);
  else
    emitNest(b, schedule);
}

static std::string describe(linalg::LinalgOp op, const Scheduler &scheduler,
                            const Schedule &chosen) {
  std::string text = llvm::formatv(
      "vectorised with {0}; about {1:f0} cycles for {2}", chosen.describe(),
      chosen.time.getCycles(), chosen.getAttr());
  if (const Schedule *next = scheduler.findBest(
          [&](const Schedule &other) { return &other != &chosen; }))
    text += llvm::formatv(", and {0:f0} for {1}", next->time.getCycles(),
                          next->getAttr());
  return op.hasDynamicShape() ? text + ", at assumed sizes" : text;
}

/// Replaces `op`, unless it must stay scalar.
static LogicalResult vectorize(linalg::LinalgOp op, const Target &target) {
  KernelBuilder b(op);
  IRRewriter rewriter(b);
  if (!needsSchedule(op)) {
    if (!llvm::is_contained(op.getStaticLoopRanges(), 0) &&
        failed(linalg::linalgOpToLoops(rewriter, op)))
      return success();
    op->erase();
    return success();
  }

  Operation *previous = op->getPrevNode();
  Scheduler scheduler(b, op, target);
  FailureOr<const Schedule *> chosen = scheduler.choose();
  if (failed(chosen) || !*chosen) {
    if (succeeded(chosen) && !scheduler.obstacle.empty())
      armature::remark(op, "not vectorised: " + scheduler.obstacle);
    while (op->getPrevNode() != previous)
      op->getPrevNode()->erase();
    return chosen;
  }
  armature::remark(op, describe(op, scheduler, **chosen));
  b.ifThen(
      hasUnitInnerStrides(b, op), [&] { emit(b, scheduler, **chosen); },
      [&] {
        Scheduler strided(b, op, target, /*unitInnerStrides=*/false);
        if (const Schedule *schedule = *strided.choose())
          emit(b, strided, *schedule);
        else
          b.clone(*op);
      });
  op->erase();
  return success();
}

namespace {
struct VectorizeLoopsPass
    : armature::impl::VectorizeLoopsPassBase<VectorizeLoopsPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();

    SmallVector<linalg::LinalgOp> ops;
    getOperation()->walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
      if (op.hasPureBufferSemantics() && op.getNumDpsInits() > 0)
        ops.push_back(op);
      return WalkResult::skip();
    });
    for (linalg::LinalgOp op : ops)
      if (failed(vectorize(op, *target)))
        signalPassFailure();
  }
};
} // namespace
