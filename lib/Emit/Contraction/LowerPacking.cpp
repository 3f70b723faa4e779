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
  KernelBuilder b(op);
  for (Side side : {Side::Left, Side::Right}) {
    const Packing &packing = blocks.packings.get(side);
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

  auto copy = [&](Value part, Side side) -> Value {
    int64_t elements = blocks.getCopyElements(side);
    if (elements == 0)
      return part;
    Value scratch =
        allocateScratch(op, plan.whole.get(side).getElementType(), elements);
    return PackOp::create(b, part, side == Side::Left ? "lhs" : "rhs",
                          blocks.packings.get(side).getName(), scratch);
  };
  for (MultiplyOp multiply : findSteps<MultiplyOp>(op)) {
    OpOperand *shared = &multiply.getSourceMutable();
    b.setInsertionPoint(multiply);
    shared->assign(copy(shared->get(), Side::Left));

    // The right operand is packed outside the loop over rows.
    if (blocks.packings.lhs.isCopy())
      shared = &shared->get().getDefiningOp<PackOp>().getSourceMutable();
    if (auto rows = shared->get().getDefiningOp<BlockOp>();
        rows && rows.getAxis() == "lhs-rows")
      shared = &rows.getSourceMutable();
    Value part = shared->get();
    b.setInsertionPoint(
        part.getParentBlock()->findAncestorOpInBlock(*shared->getOwner()));
    part = copy(part, Side::Right);
    shared->assign(PackOp::create(b, part, "rhs", "panels", Value()));
  }
  return success();
}

namespace {
struct LowerPacking
    : PlannedPass<armature::impl::LowerPackingPassBase<LowerPacking>, PlannedOp,
                  lowerPacking> {};
} // namespace
