// Records what tensors tell of rescales, before vectorising hides it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rescale.h"
#include "armature/Dialect/MathFacts.h"
#include "armature/Math/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {
#define GEN_PASS_DEF_PLANRESCALEPASS
#include "armature/Math/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace armature::vmath;

/// Replaces a table of i8 shifts with one of the i32 amounts that the rounding
/// shift takes. The body still spells out the shift, and the expansion looks
/// through that.
static void precomputeAmounts(tosa::ApplyScaleOp op) {
  auto shift = dyn_cast<BlockArgument>(op.getShift());
  DenseIntElementsAttr table = getConstantElements(op.getShift());
  if (!shift || !table || !shift.hasOneUse())
    return;
  auto generic = cast<linalg::GenericOp>(shift.getOwner()->getParentOp());
  OpBuilder builder(generic);
  Type i32 = builder.getI32Type();
  DenseElementsAttr amounts = table.mapValues(i32, [](const APInt &element) {
    return doublingShift - element.sext(32);
  });
  generic.getMatchingOpOperand(shift)->set(
      arith::ConstantOp::create(builder, op.getLoc(), amounts));
  shift.setType(i32);

  builder.setInsertionPoint(op);
  Value base =
      arith::ConstantIntOp::create(builder, op.getLoc(), i32, doublingShift);
  Value wide = arith::SubIOp::create(builder, op.getLoc(), base, shift);
  op.getShiftMutable().assign(
      arith::TruncIOp::create(builder, op.getLoc(), builder.getI8Type(), wide));
  op->setAttr(precomputedAttrName, builder.getUnitAttr());
}

static void planRescale(tosa::ApplyScaleOp op) {
  Builder builder(op);
  Interval shifts = getShifts(op);
  op->setAttr(shiftsAttrName, builder.getDenseI32ArrayAttr(
                                  {static_cast<int>(shifts.least),
                                   static_cast<int>(shifts.greatest)}));
  if (isRectified(op))
    op->setAttr(rectifiedAttrName, builder.getUnitAttr());
  precomputeAmounts(op);
}

namespace {
struct PlanRescalePass : armature::impl::PlanRescalePassBase<PlanRescalePass> {
  void runOnOperation() override {
    raiseWideRescales(getOperation());
    getOperation()->walk(
        [](linalg::GenericOp generic) { generic.walk(planRescale); });
  }
};
} // namespace
