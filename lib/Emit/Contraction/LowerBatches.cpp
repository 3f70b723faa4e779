// Puts a planned contraction in loops over its batches. A batch matmul becomes
//
//     armature.planned { the contraction } as { ^bb0(%whole):
//       scf.for %i { armature.multiply (armature.batch %whole[%i]) }
//     }
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PlannedPass.h"

namespace armature {
#define GEN_PASS_DEF_LOWERBATCHESPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

static void emitLoops(KernelBuilder &b, const Arrangement &arrangement,
                      size_t depth, Value part) {
  if (arrangement.band && depth == arrangement.bandLoops)
    part = PackOp::create(b, part, "lhs", "band", Value());
  ArrayRef<Dimension> loops = arrangement.batches.loops;
  if (depth == loops.size()) {
    MultiplyOp::create(b, part);
    return;
  }
  b.loop(0, loops[depth].size, 1, [&](Index trip) {
    emitLoops(b, arrangement, depth + 1, BatchOp::create(b, part, b.get(trip)));
  });
}

static LogicalResult lowerBatches(ContractionOp op, Plan &plan,
                                  ConstantPacker &) {
  if (plan.separatesEpilogue)
    return op.emitOpError("needs --armature-separate-epilogues first");
  KernelBuilder b(op);
  auto planned = PlannedOp::create(b);
  Block *what = b.createBlock(&planned.getContraction());
  op->moveBefore(what, what->end());
  b.createBlock(&planned.getSteps(), {}, ProductType::get(b.getContext()),
                b.getLoc());
  emitLoops(b, plan.arrangement, 0, planned.getWhole());
  return success();
}

namespace {
struct LowerBatches
    : PlannedPass<armature::impl::LowerBatchesPassBase<LowerBatches>,
                  ContractionOp, lowerBatches> {};
} // namespace
