// Rewrites around contractions that hold only for values in a known range.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FloatRanges.h"
#include "Generics.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

namespace armature {
#define GEN_PASS_DEF_USEFLOATRANGESPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using linalg::GenericOp;

/// Beside a bound of at least +0.0, the bits of any float but NaN compare as
/// signed integers do.
static bool comparesAsInteger(Operation *op, FloatRanges &ranges) {
  APFloat bound(0.0);
  return isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
             arith::MinNumFOp>(op) &&
         matchPattern(op->getOperand(1), m_ConstantFloat(&bound)) &&
         !bound.isNegative() && !bound.isNaN() &&
         !ranges.get(op->getOperand(0)).mayBeNaN;
}

static void compareAsInteger(Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Value x = b.createOrFold<arith::BitcastOp>(b.getI32Type(), op->getOperand(0));
  Value bound =
      b.createOrFold<arith::BitcastOp>(b.getI32Type(), op->getOperand(1));
  Value bits = isa<arith::MaximumFOp, arith::MaxNumFOp>(op)
                   ? Value(arith::MaxSIOp::create(b, x, bound))
                   : arith::MinSIOp::create(b, x, bound);
  op->replaceAllUsesWith(arith::BitcastOp::create(b, b.getF32Type(), bits));
  op->erase();
}

namespace {
/// An image times a factor for each channel, as in squeeze-and-excite.
struct Gate {
  OpOperand *image, *factors;
  /// The dimensions of the product that count its channels and its filters.
  unsigned channel, filter;
};
} // namespace

/// The one dimension of `map` that has more than one index, among those for
/// which `counts` holds.
static std::optional<unsigned> findOnly(AffineMap map, ArrayRef<int64_t> sizes,
                                        function_ref<bool(unsigned)> counts) {
  auto found =
      llvm::filter_to_vector(llvm::seq(map.getNumDims()), [&](unsigned d) {
        return sizes[d] != 1 && map.isFunctionOfDim(d) && counts(d);
      });
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

/// The gate before a product of pixels by constant weights, if those are at
/// most half as large as the image.
static std::optional<Gate> findGate(ContractionOp op, FloatRanges &ranges) {
  auto gating = op.getLhs().getDefiningOp<GenericOp>();
  auto multiply =
      dyn_cast_if_present<arith::MulFOp>(getYieldingOp(op.getLhs()));
  if (!multiply || !gating->hasOneUse() || gating.hasDynamicShape() ||
      gating.getBody()->getOperations().size() != 2 ||
      gating.getNumResults() != 1 ||
      !gating.getIndexingMapsArray().back().isIdentity() || !op.getRhs() ||
      op.isEncoded() || op.getPadding() || !op.getSizes().empty() ||
      op.getKernel() || !op.getRhs().hasOneUse() ||
      !getConstantData(op.getRhs()) || !op.getRhsElementType().isF32() ||
      !op.getAccumulatorType().isF32())
    return std::nullopt;
  OpOperand *image = getInputOf(multiply.getLhs()),
            *factors = getInputOf(multiply.getRhs());
  if (!image || !factors)
    return std::nullopt;
  if (!gating.getMatchingIndexingMap(image).isIdentity())
    std::swap(image, factors);

  auto maps =
      llvm::to_vector(op.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  AffineMap factorsMap =
      gating.getMatchingIndexingMap(factors).compose(maps[0]);
  auto isReduced = [&](unsigned d) { return !maps.back().isFunctionOfDim(d); };
  auto channel = findOnly(factorsMap, sizes, [](unsigned) { return true; });
  auto filter = findOnly(maps[1], sizes, std::not_fn(isReduced));
  auto count = [](Value tensor) {
    return cast<ShapedType>(tensor.getType()).getNumElements();
  };
  // A factor of at most 1 cannot make a weight overflow. The rest of the margin
  // is for a hard sigmoid's rounding.
  if (!gating.getMatchingIndexingMap(image).isIdentity() || !channel ||
      !filter || findOnly(maps[1], sizes, isReduced) != channel ||
      !maps[1].isProjectedPermutation(/*allowZeroInResults=*/true) ||
      count(op.getRhs()) != sizes[*channel] * sizes[*filter] ||
      2 * count(op.getRhs()) > count(op.getLhs()) ||
      ranges.get(factors->get()).getMagnitude() > 1 + 0x1p-20)
    return std::nullopt;
  return Gate{image, factors, *channel, *filter};
}

/// (x * gate) * weights  ->  x * (gate * weights)
static void moveToWeights(ContractionOp op, const Gate &gate) {
  auto gating = cast<GenericOp>(gate.image->getOwner());
  ImplicitLocOpBuilder b(gating.getLoc(), op);
  auto maps =
      llvm::to_vector(op.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  unsigned rank = maps[0].getNumDims();
  int64_t channels = op.getStaticSizes()[gate.channel],
          filters = op.getStaticSizes()[gate.filter];
  // The kernels read a row of filters where it lies.
  auto type = RankedTensorType::get({channels, filters}, b.getF32Type());
  auto find = [&](unsigned d) {
    return maps[1].getResultPosition(b.getAffineDimExpr(d));
  };
  bool isTransposed = find(gate.filter) < find(gate.channel);
  Value weights = arith::ConstantOp::create(
      b, gatherConstant(
             type, *getConstantData(op.getRhs()), 0,
             {isTransposed ? 1 : filters, isTransposed ? channels : 1}));

  SmallVector<AffineExpr> loops(rank, b.getAffineConstantExpr(0));
  loops[gate.channel] = b.getAffineDimExpr(0);
  AffineMap factorsMap =
      gating.getMatchingIndexingMap(gate.factors)
          .compose(maps[0])
          .compose(AffineMap::get(2, 0, loops, b.getContext()));
  AffineMap same = b.getMultiDimIdentityMap(2);
  Value room = tensor::EmptyOp::create(b, type.getShape(), b.getF32Type());
  auto scaled = GenericOp::create(
      b, type, ValueRange{weights, gate.factors->get()}, room,
      ArrayRef{same, factorsMap, same},
      SmallVector(2, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange x) {
        linalg::YieldOp::create(
            b, arith::MulFOp::create(b, x[0], x[1]).getResult());
      });
  maps[1] = AffineMap::getMultiDimMapWithTargets(
      rank, {gate.channel, gate.filter}, b.getContext());
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  op.getLhsMutable().assign(gate.image->get());
  op.getRhsMutable().assign(scaled.getResult(0));
}

namespace {
struct UseFloatRangesPass
    : armature::impl::UseFloatRangesPassBase<UseFloatRangesPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    FloatRanges ranges;
    SmallVector<Operation *> extremes;
    SmallVector<std::pair<ContractionOp, Gate>> gates;
    getOperation()->walk([&](ContractionOp op) {
      // Only the SME unit compares integers faster than floats. A clamp is one
      // instruction only if both its steps are of one kind, so the sum decides.
      for (Operation &step : *op.getBody())
        if (target->has("sme") && comparesAsInteger(&step, ranges) &&
            !ranges.get(op.getBody()->getArgument(0)).mayBeNaN)
          extremes.push_back(&step);
      // M-profile has no RAM to spare for weights.
      if (!getOptions(op).strictFp && !target->isMProfile())
        if (std::optional<Gate> gate = findGate(op, ranges))
          gates.emplace_back(op, *gate);
    });
    llvm::for_each(extremes, compareAsInteger);
    for (auto &[op, gate] : gates)
      moveToWeights(op, gate);
  }
};
} // namespace
