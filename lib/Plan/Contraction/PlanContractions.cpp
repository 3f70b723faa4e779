// Turns products and windows into `armature.contraction`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Emit/Contraction/MicroKernel.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Plan/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {
#define GEN_PASS_DEF_PLANCONTRACTIONSPASS
#include "armature/Plan/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Whether the CPU multiplies and adds 16-bit floats faster if the sum is f32.
static bool prefersWideSum(const Draft &draft, const VectorUnit &unit) {
  Type sum = draft.getAccumulatorType();
  return draft.rhs && !unit.isStrictFp() &&
         (sum.isBF16() || (sum.isF16() && unit.getTarget().has("sme")));
}

static bool suitsTarget(Draft &draft, const VectorUnit &unit) {
  // Subtracting the whole sum at the end changes the order.
  if (draft.subtracts && unit.isStrictFp() &&
      isa<FloatType>(draft.getAccumulatorType()))
    return false;
  // There is no heap for sums of unknown size.
  if (unit.getTarget().isMProfile() && needsDynamicSums(draft))
    return false;
  // MVE's kernels cannot keep sums in bf16.
  if (unit.getTarget().isMProfile() && draft.getAccumulatorType().isBF16() &&
      !prefersWideSum(draft, unit))
    return false;
  SmallVector<Type> factors = {getElementTypeOrSelf(draft.lhs.value)};
  if (draft.decoding && !canDecode(unit, *draft.decoding->body))
    return false;
  if (draft.rhs)
    factors.push_back(draft.decoding ? draft.decoding->getElementType()
                                     : getElementTypeOrSelf(draft.rhs.value));
  return canContract(unit, factors, draft.getAccumulatorType());
}

static LogicalResult plan(linalg::LinalgOp op, const VectorUnit *unit) {
  std::optional<Draft> draft = recognizeContraction(op);
  Attribute kernel = op->getAttr(kernelAttrName);
  if (kernel && !isa<StringAttr>(kernel))
    return op.emitError() << kernelAttrName << " must be a kernel's name";
  if (!draft || !unit || !suitsTarget(*draft, *unit)) {
    if (kernel)
      return op.emitError() << "this is no contraction that kernel " << kernel
                            << " can compute";
    return success();
  }

  IRRewriter rewriter(op);
  for (const Range &range : op.createLoopRanges(rewriter, op.getLoc()))
    draft->sizes.push_back(range.size);
  absorbDecoding(*draft, unit->getTarget());
  absorbStart(*draft);
  improveLayout(*draft, unit->getTarget());
  Mapped minuend = draft->subtracts ? draft->startAtZero() : Mapped();
  if (prefersWideSum(*draft, *unit))
    draft->sumInF32();
  absorbZeroPoints(*draft);
  if (minuend)
    draft->subtractFrom(minuend);
  while (!draft->destination && absorbConsumer(*draft, *unit)) {
  }
  absorbPadding(*draft);
  draft->create(rewriter);
  return success();
}

namespace {
struct PlanContractions
    : armature::impl::PlanContractionsPassBase<PlanContractions> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    std::unique_ptr<VectorUnit> unit =
        VectorUnit::create(*target, getOptions(getOperation()).strictFp);

    restoreKernelRequests(getOperation());
    expandConsumers(getOperation());

    // Only ops without a reduction are absorbed, so these stay valid. The later
    // of two that share a consumer takes it, and moves the least.
    SmallVector<linalg::LinalgOp> candidates;
    getOperation()->walk([&](linalg::LinalgOp op) {
      if (op.getNumReductionLoops() > 0)
        candidates.push_back(op);
    });
    for (linalg::LinalgOp op : llvm::reverse(candidates))
      if (failed(plan(op, unit.get())))
        return signalPassFailure();
  }
};
} // namespace
