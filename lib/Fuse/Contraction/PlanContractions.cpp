// Turns products and windows into `armature.contraction`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Respell.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Kernels/MicroKernel.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {
#define GEN_PASS_DEF_PLANCONTRACTIONSPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Whether a sum of 16-bit floats is taken in f32: because it is long, because
/// it could overflow before it is scaled, or because the CPU is faster so.
static bool prefersWideSum(const Draft &draft, const VectorUnit &unit) {
  Type sum = draft.getAccumulatorType();
  if (draft.kind != vector::CombiningKind::ADD || unit.isStrictFp() ||
      !(sum.isF16() || sum.isBF16()))
    return false;
  return sum.isBF16() || !draft.scales.empty() ||
         (draft.rhs && unit.getTarget().has("sme")) ||
         needsWideSum(*linalg::LinalgOp(draft.source).getDpsInitOperand(0));
}

/// Whether the draft multiplies f16, and the CPU does so fastest into f16.
static bool prefersNarrowStretches(const Draft &draft, const Target &target) {
  Type sum = draft.getAccumulatorType();
  return sum.isF16() && draft.rhs && draft.scales.empty() &&
         getElementTypeOrSelf(draft.lhs.value) == sum &&
         (draft.decoding ? draft.decoding->getElementType()
                         : getElementTypeOrSelf(draft.rhs.value)) == sum &&
         !target.has("sme") && (target.has("fullfp16") || target.isMProfile());
}

/// The wider type in which the CPU sums the draft's integers faster, or null.
static Type getWideIntegerSum(Draft &draft, const VectorUnit &unit) {
  auto sum = dyn_cast<IntegerType>(draft.getAccumulatorType());
  if (!sum || !draft.rhs || draft.decoding || draft.lhs.zeroPoint ||
      draft.rhs.zeroPoint || draft.source->hasAttr(kernelAttrName))
    return {};
  // Only a product of matrices repays packing for dot products.
  SmallVector<int64_t> sizes = draft.source.getStaticLoopRanges();
  auto ownsLanes = [&](const Mapped &factor, const Mapped &other) {
    return llvm::any_of(llvm::seq<unsigned>(sizes.size()), [&](unsigned d) {
      return (ShapedType::isDynamic(sizes[d]) || sizes[d] >= 4) &&
             draft.output.map.isFunctionOfDim(d) &&
             factor.map.isFunctionOfDim(d) && !other.map.isFunctionOfDim(d);
    });
  };
  if (!ownsLanes(draft.lhs, draft.rhs) || !ownsLanes(draft.rhs, draft.lhs))
    return {};

  Type factor = getElementTypeOrSelf(draft.lhs.value);
  if (factor != getElementTypeOrSelf(draft.rhs.value))
    return {};
  const Target &target = unit.getTarget();
  bool mixesSigns = draft.lhs.isUnsigned != draft.rhs.isUnsigned;
  unsigned bits = 0;
  if (factor.isInteger(8) &&
      (target.isMProfile() ? sum.isInteger(16) && !mixesSigns
                           : target.has("dotprod") || target.has("sve")))
    bits = 32;
  else if (factor.isInteger(16) && target.has("sme2") && !mixesSigns)
    bits = 32;
  else if (factor.isInteger(16) && target.has("sme-i16i64"))
    bits = 64;
  return bits > sum.getWidth() ? IntegerType::get(sum.getContext(), bits)
                               : nullptr;
}

static bool suitsTarget(Draft &draft, const VectorUnit &unit) {
  // Scaling or subtracting the whole sum at the end changes the order.
  if ((draft.subtracts || !draft.scales.empty()) && unit.isStrictFp() &&
      isa<FloatType>(draft.getAccumulatorType()))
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

/// Recognises `op`, or else what it becomes without the arithmetic on its
/// factors, or in tiles.
static std::optional<Draft> findDraft(linalg::LinalgOp &op,
                                      const VectorUnit &unit) {
  std::optional<Draft> draft = recognizeContraction(op);
  if (!draft) {
    op = hoistFactors(op, unit, /*movesScales=*/false);
    draft = recognizeContraction(op);
  }
  // A branch keeps out the ops that follow, so it is the second choice.
  if (!draft) {
    draft = recognizeContraction(op, /*assumesModerate=*/true);
    if (draft && suitsTarget(*draft, unit) &&
        succeeded(guardScales(op, draft->scales)))
      return draft;
    op = hoistFactors(op, unit, /*movesScales=*/true);
    draft = recognizeContraction(op);
  }
  if (!draft || !suitsTarget(*draft, unit))
    return std::nullopt;
  // There is no heap for sums of unknown size.
  if (!unit.getTarget().isMProfile() || !needsDynamicSums(*draft))
    return draft;
  linalg::LinalgOp tile = boundSums(*draft);
  if (!tile)
    return std::nullopt;
  op = tile;
  return recognizeContraction(op);
}

static LogicalResult plan(linalg::LinalgOp op, const VectorUnit *unit) {
  Attribute kernel = op->getAttr(kernelAttrName);
  if (kernel && !isa<StringAttr>(kernel))
    return op.emitError() << kernelAttrName << " must be a kernel's name";
  if (std::optional<Draft> given = recognizeContraction(op); given && unit) {
    SmallVector<linalg::LinalgOp> products = changeIntegers(*given, *unit);
    if (!products.empty())
      return success(
          llvm::all_of(llvm::reverse(products), [&](linalg::LinalgOp product) {
            return succeeded(plan(product, unit));
          }));
  }
  std::optional<Draft> draft = unit ? findDraft(op, *unit) : std::nullopt;
  if (!draft) {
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
  Type wide = getWideIntegerSum(*draft, *unit);
  Mapped old = draft->subtracts || !draft->scales.empty() || wide
                   ? draft->startAtZero()
                   : Mapped();
  if (wide)
    draft->sumInInteger(wide);
  if (prefersWideSum(*draft, *unit)) {
    draft->hasNarrowStretches =
        prefersNarrowStretches(*draft, unit->getTarget());
    draft->sumInF32(std::exchange(old, {}));
  }
  absorbZeroPoints(*draft);
  if (old)
    draft->update(old);
  while (!draft->destination && absorbConsumer(*draft, *unit)) {
  }
  absorbPadding(*draft);
  draft->create(rewriter);
  return success();
}

namespace {
struct PlanContractions
    : armature::impl::PlanContractionsPassBase<PlanContractions> {
  void getDependentDialects(DialectRegistry &registry) const override {
    PlanContractionsPassBase::getDependentDialects(registry);
    registry
        .insert<affine::AffineDialect, math::MathDialect, scf::SCFDialect>();
  }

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
