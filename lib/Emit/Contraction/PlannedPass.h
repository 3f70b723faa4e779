// What the passes that lower a planned contraction share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_CONTRACTION_PLANNEDPASS_H
#define ARMATURE_LIB_EMIT_CONTRACTION_PLANNEDPASS_H

#include "armature/Emit/Passes.h"
#include "armature/Select/Planner.h"

namespace armature {

/// A pass that calls `rewrite` with each `Op` and its plan. `Op` is
/// `PlannedOp`, or `ContractionOp` for those that are not yet in one.
template <typename Base, typename Op, auto rewrite>
struct PlannedPass : Base {
  void runOnOperation() override {
    ModuleOp module = this->getOperation();
    if (failed(getTarget(module)))
      return this->signalPassFailure();
    SmallVector<std::pair<Op, ContractionOp>> ops;
    module.walk([&](ContractionOp inner) {
      auto planned = dyn_cast<PlannedOp>(inner->getParentOp());
      if (auto op = dyn_cast<Op>(planned ? planned : inner.getOperation()))
        ops.emplace_back(op, inner);
    });
    ConstantPacker constants(module);
    for (auto [op, contraction] : ops) {
      Planner planner(contraction, constants);
      Plan *plan = planner.readPlan();
      if (!plan || failed(rewrite(op, *plan, constants)))
        return this->signalPassFailure();
    }
  }
};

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
  return KernelBuilder(op.getLoc(), op.getSteps())
      .allocateBuffer(element, shape);
}

} // namespace armature

#endif // ARMATURE_LIB_EMIT_CONTRACTION_PLANNEDPASS_H
