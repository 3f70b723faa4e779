// Turns products and windows into `armature.contraction`. The three ops of
//
//     relu(matmul(a, b, into = fill(0)))
//
// become one, with `a` and `b` as operands, 0 as init and `relu` as epilogue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Normalize.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ScheduleAttr.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/KernelRequests.h"
#include "armature/Kernels/MicroKernel.h"
#include "armature/Kernels/Preferences.h"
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
static bool prefersWideSum(const ContractionBuilder &contraction,
                           const VectorUnit &unit) {
  Type sum = contraction.getAccumulatorType();
  if (contraction.kind != vector::CombiningKind::ADD || unit.isStrictFp() ||
      !(sum.isF16() || sum.isBF16()))
    return false;
  return sum.isBF16() || !contraction.scales.empty() ||
         (contraction.rhs && canUseMatrixUnit(unit, sum, sum)) ||
         needsWideSum(
             *linalg::LinalgOp(contraction.source).getDpsInitOperand(0));
}

/// Whether the contraction multiplies f16, and the CPU does so fastest into
/// f16.
static bool prefersNarrowStretches(const ContractionBuilder &contraction,
                                   const VectorUnit &unit) {
  Type sum = contraction.getAccumulatorType();
  return sum.isF16() && contraction.rhs && contraction.scales.empty() &&
         getElementTypeOrSelf(contraction.lhs.value) == sum &&
         (contraction.decoding
              ? contraction.decoding->getElementType()
              : getElementTypeOrSelf(contraction.rhs.value)) == sum &&
         prefersF16Sums(unit);
}

/// The wider type in which the CPU sums the contraction's integers faster, or
/// null.
static Type getWideIntegerSum(ContractionBuilder &contraction,
                              const VectorUnit &unit) {
  auto sum = dyn_cast<IntegerType>(contraction.getAccumulatorType());
  if (!sum || !contraction.rhs || contraction.decoding ||
      contraction.lhs.zeroPoint || contraction.rhs.zeroPoint ||
      contraction.source->hasAttr(kernelAttrName))
    return {};
  // Only a product of matrices repays packing for dot products.
  SmallVector<int64_t> sizes = contraction.source.getStaticLoopRanges();
  auto ownsLanes = [&](const Mapped &operand, const Mapped &other) {
    return llvm::any_of(llvm::seq<unsigned>(sizes.size()), [&](unsigned d) {
      return (ShapedType::isDynamic(sizes[d]) || sizes[d] >= 4) &&
             contraction.output.map.isFunctionOfDim(d) &&
             operand.map.isFunctionOfDim(d) && !other.map.isFunctionOfDim(d);
    });
  };
  if (!ownsLanes(contraction.lhs, contraction.rhs) ||
      !ownsLanes(contraction.rhs, contraction.lhs))
    return {};

  Type operand = getElementTypeOrSelf(contraction.lhs.value);
  if (operand != getElementTypeOrSelf(contraction.rhs.value))
    return {};
  return findFasterIntegerSum(unit, operand, sum,
                              contraction.lhs.isUnsigned !=
                                  contraction.rhs.isUnsigned);
}

static bool suitsTarget(ContractionBuilder &contraction,
                        const VectorUnit &unit) {
  // Scaling or subtracting the whole sum at the end changes the order.
  if ((contraction.subtracts || !contraction.scales.empty()) &&
      unit.isStrictFp() && isa<FloatType>(contraction.getAccumulatorType()))
    return false;
  if (!canAccumulate(unit, contraction.getAccumulatorType()) &&
      !prefersWideSum(contraction, unit))
    return false;
  SmallVector<Type> operands = {getElementTypeOrSelf(contraction.lhs.value)};
  if (contraction.decoding && !canDecode(unit, *contraction.decoding->body))
    return false;
  if (contraction.rhs)
    operands.push_back(contraction.decoding
                           ? contraction.decoding->getElementType()
                           : getElementTypeOrSelf(contraction.rhs.value));
  return canContract(unit, operands, contraction.getAccumulatorType());
}

/// Recognises `op`, or else what it becomes without the arithmetic on its
/// operands, or in tiles.
static std::optional<ContractionBuilder>
findContraction(linalg::LinalgOp &op, const VectorUnit &unit) {
  std::optional<ContractionBuilder> contraction = recognizeContraction(op);
  if (!contraction) {
    op = hoistOperands(op, unit, /*movesScales=*/false);
    contraction = recognizeContraction(op);
  }
  // A branch keeps out the ops that follow, so it is the second choice.
  if (!contraction) {
    contraction = recognizeContraction(op, /*assumesModerate=*/true);
    if (contraction && suitsTarget(*contraction, unit) &&
        succeeded(guardScales(op, contraction->scales)))
      return contraction;
    op = hoistOperands(op, unit, /*movesScales=*/true);
    contraction = recognizeContraction(op);
  }
  if (!contraction || !suitsTarget(*contraction, unit))
    return std::nullopt;
  if (!needsStaticTemporaries(unit.getTarget()) ||
      !needsDynamicSums(*contraction))
    return contraction;
  linalg::LinalgOp tile = boundSums(*contraction);
  if (!tile)
    return std::nullopt;
  op = tile;
  return recognizeContraction(op);
}

static LogicalResult plan(linalg::LinalgOp op, const VectorUnit *unit,
                          const TableReads &tables) {
  Attribute kernel = op->getAttr(kernelAttrName);
  if (kernel && !isa<StringAttr, PlanAttr>(kernel))
    return op.emitError() << kernelAttrName
                          << " must be a kernel's name or an #armature.plan";
  bool hasNibbles = unit && widenNibbles(op, *unit);
  if (std::optional<ContractionBuilder> given = recognizeContraction(op);
      given && unit) {
    SmallVector<linalg::LinalgOp> products = changeIntegers(*given, *unit);
    if (!products.empty())
      return success(
          llvm::all_of(llvm::reverse(products), [&](linalg::LinalgOp product) {
            return succeeded(plan(product, unit, tables));
          }));
  }
  std::optional<ContractionBuilder> contraction =
      unit ? findContraction(op, *unit) : std::nullopt;
  if (!contraction) {
    if (kernel)
      return op.emitError() << "this is no contraction that kernel " << kernel
                            << " can compute";
    return success();
  }

  IRRewriter rewriter(op);
  for (const Range &range : op.createLoopRanges(rewriter, op.getLoc()))
    contraction->sizes.push_back(range.size);
  absorbDecoding(*contraction, *unit, tables);
  absorbExtensions(*contraction, *unit);
  absorbInit(*contraction);
  improveLayout(*contraction, *unit);
  // A sum that is scaled, subtracted or narrowed starts at zero, and the
  // epilogue adds it to what it would have started from.
  Type wide = getWideIntegerSum(*contraction, *unit);
  Mapped old = contraction->subtracts || !contraction->scales.empty() || wide
                   ? contraction->initWithZero()
                   : Mapped();
  if (wide)
    contraction->sumInInteger(wide);
  if (prefersWideSum(*contraction, *unit)) {
    contraction->hasNarrowStretches =
        prefersNarrowStretches(*contraction, *unit);
    contraction->sumInF32(std::exchange(old, {}));
  }
  absorbZeroPoints(*contraction);
  if (old)
    contraction->scaleAndAddTo(old);
  while (!contraction->destination && absorbConsumer(*contraction, *unit)) {
  }
  absorbPadding(*contraction);
  contraction->hasNibbles = hasNibbles;
  contraction->create(rewriter);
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
      if (op.getNumReductionLoops() > 0 && !op->hasAttr(scheduleAttrName))
        candidates.push_back(op);
    });
    TableReads tables(getOperation());
    for (linalg::LinalgOp op : llvm::reverse(candidates))
      if (failed(plan(op, unit.get(), tables)))
        return signalPassFailure();
    tables.pairSmallCodes();
  }
};
} // namespace
