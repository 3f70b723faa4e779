// Packs the operands of a planned contraction, each as far out as it can be:
//
//     %weights = armature.pack "rhs" of %whole as "constant" in %global
//     for each batch and block:
//       %ready = armature.pack "rhs" of %block as "panels"
//       for each few rows:
//         armature.multiply (armature.pack "lhs" of %rows as "k-contiguous" in
//         %scratch)
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PlannedPass.h"

namespace armature {
#define GEN_PASS_DEF_LOWERPACKINGPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

static LogicalResult lowerPacking(PlannedOp op, Plan &plan,
                                  ConstantPacker &constants) {
  if (llvm::any_of(findSteps<PackOp>(op),
                   [](PackOp pack) { return pack.getForm() != "band"; }))
    return success();

  const CacheBlocks &blocks = plan.blocks;
  PlanAttr attr = plan.getAttr();
  KernelBuilder b(op);
  for (auto [side, packing] : {std::pair(Side::Left, blocks.packings.lhs),
                               std::pair(Side::Right, blocks.packings.rhs)}) {
    if (packing.form != Packing::Packed)
      continue;
    b.setInsertionPoint(op);
    Value packed =
        constants.pack(b, plan.arrangement.batches, side, packing.layout,
                       side == Side::Left ? 1 : blocks.getMergedOuterK());
    b.setInsertionPointToStart(&op.getSteps().front());
    auto pack =
        PackOp::create(b, op.getWhole(), side == Side::Left ? "lhs" : "rhs",
                       "constant", packed);
    op.getWhole().replaceAllUsesExcept(pack, pack);
  }

  for (MultiplyOp multiply : findSteps<MultiplyOp>(op)) {
    if (int64_t elements = blocks.getCopyElements(Side::Left)) {
      b.setInsertionPoint(multiply);
      multiply.getSourceMutable().assign(PackOp::create(
          b, multiply.getSource(), "lhs", attr.getLhs(),
          allocateScratch(op, plan.whole.lhs.getElementType(), elements)));
    }
    // The right operand is packed outside the loop over rows.
    OpOperand *shared = &multiply.getSourceMutable();
    if (blocks.packings.lhs.isCopy())
      shared = &shared->get().getDefiningOp<PackOp>().getSourceMutable();
    if (auto rows = shared->get().getDefiningOp<BlockOp>();
        rows && rows.getAxis() == "lhs-rows")
      shared = &rows.getSourceMutable();
    Value part = shared->get();
    b.setInsertionPoint(
        part.getParentBlock()->findAncestorOpInBlock(*shared->getOwner()));
    if (int64_t elements = blocks.getCopyElements(Side::Right))
      part = PackOp::create(
          b, part, "rhs", attr.getRhs(),
          allocateScratch(op, plan.whole.rhs->getElementType(), elements));
    shared->assign(PackOp::create(b, part, "rhs", "panels", Value()));
  }
  return success();
}

namespace {
struct LowerPacking : armature::impl::LowerPackingPassBase<LowerPacking> {
  void runOnOperation() override {
    if (failed(forEachPlan<PlannedOp>(getOperation(), lowerPacking)))
      signalPassFailure();
  }
};
} // namespace
