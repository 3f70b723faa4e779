// What the passes that lower a planned contraction share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_CONTRACTION_PLANNEDPASS_H
#define ARMATURE_LIB_EMIT_CONTRACTION_PLANNEDPASS_H

#include "armature/Emit/Passes.h"
#include "armature/Select/Planner.h"

namespace armature {

/// Calls `rewrite` with each `Op` and its plan. `Op` is `PlannedOp`, or
/// `ContractionOp` for those that are not yet in one.
template <typename Op>
LogicalResult
forEachPlan(ModuleOp module,
            function_ref<LogicalResult(Op, Plan &, ConstantPacker &)> rewrite) {
  if (failed(getTarget(module)))
    return failure();
  SmallVector<std::pair<Op, ContractionOp>> ops;
  module.walk([&](ContractionOp contraction) {
    auto planned = dyn_cast<PlannedOp>(contraction->getParentOp());
    if (auto op = dyn_cast<Op>(planned ? planned : contraction.getOperation()))
      ops.emplace_back(op, contraction);
  });
  ConstantPacker constants(module);
  for (auto [op, contraction] : ops) {
    Planner planner(contraction, constants);
    Plan *plan = planner.readPlan();
    if (!plan || failed(rewrite(op, *plan, constants)))
      return failure();
  }
  return success();
}

/// The steps of one kind that `op` has, in order.
template <typename Step>
SmallVector<Step> findSteps(PlannedOp op) {
  SmallVector<Step> steps;
  op.getSteps().walk([&](Step step) { steps.push_back(step); });
  return steps;
}

/// Scratch memory that all of `op`'s steps share.
inline Value allocateScratch(PlannedOp op, Type element,
                             ArrayRef<int64_t> shape) {
  constexpr int64_t vectorAlignment = 16;
  OpBuilder builder(op.getSteps());
  return memref::AllocaOp::create(builder, op.getLoc(),
                                  MemRefType::get(shape, element),
                                  builder.getI64IntegerAttr(vectorAlignment));
}

} // namespace armature

#endif // ARMATURE_LIB_EMIT_CONTRACTION_PLANNEDPASS_H
