// Expands the arithmetic that LLVM lacks, gets wrong, or would leave to a
// runtime that users may not have.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NarrowFloats.h"
#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_EXPANDARITHPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

/// LLVM takes a rounding mode as a promise about the hardware's, not as a
/// request. So this rounds to nearest, and then steps to the neighbour.
static LogicalResult expandDirectedRounding(arith::TruncFOp op,
                                            PatternRewriter &rewriter) {
  using arith::CmpFPredicate;
  using arith::RoundingMode;
  if (!op.getRoundingmode())
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value exact = op.getIn();
  Type bitsType = withElement(
      op.getType(),
      b.getIntegerType(getElementTypeOrSelf(op).getIntOrFloatBitWidth()));
  auto widen = [&](Value bits) -> Value {
    return arith::ExtFOp::create(
        b, exact.getType(),
        arith::BitcastOp::create(b, op.getType(), bits).getResult());
  };
  auto test = [&](Value x, CmpFPredicate predicate, Value y) -> Value {
    return arith::CmpFOp::create(b, predicate, x, y);
  };
  auto count = [&](Value condition) -> Value {
    return arith::ExtUIOp::create(b, bitsType, condition);
  };

  Value nearest = arith::BitcastOp::create(
      b, bitsType, arith::TruncFOp::create(b, op.getType(), exact));
  Value inward = arith::SubIOp::create(
      b, nearest,
      count(test(math::AbsFOp::create(b, widen(nearest)), CmpFPredicate::OGT,
                 math::AbsFOp::create(b, exact))));
  Value below = widen(inward), inexact = test(below, CmpFPredicate::ONE, exact);
  Value outward = arith::AddIOp::create(b, inward, count(inexact));
  Value result = inward;
  switch (*op.getRoundingmode()) {
  case RoundingMode::toward_zero:
    break;
  case RoundingMode::to_nearest_even:
    result = nearest;
    break;
  case RoundingMode::upward:
  case RoundingMode::downward: {
    CmpFPredicate wrongSide = op.getRoundingmode() == RoundingMode::upward
                                  ? CmpFPredicate::OLT
                                  : CmpFPredicate::OGT;
    result = arith::SelectOp::create(b, test(below, wrongSide, exact), outward,
                                     inward);
    break;
  }
  case RoundingMode::to_nearest_away: {
    Value isTie =
        test(arith::SubFOp::create(b, exact, below), CmpFPredicate::OEQ,
             arith::SubFOp::create(b, widen(outward), exact));
    result = arith::SelectOp::create(b, isTie, outward, nearest);
  }
  }
  rewriter.replaceOpWithNewOp<arith::BitcastOp>(op, op.getType(), result);
  return success();
}

/// Upstream's lowering of these forgets that a vector is scalable, or has rows.
template <typename Op, typename Extend>
static LogicalResult expandExtendedMultiply(Op op, PatternRewriter &rewriter) {
  auto type = dyn_cast<VectorType>(op.getLow().getType());
  if (!type || !type.getElementType().isInteger())
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  unsigned width = type.getElementTypeBitWidth();
  VectorType wide = type.clone(b.getIntegerType(2 * width));
  Value lhs = Extend::create(b, wide, op.getLhs()),
        rhs = Extend::create(b, wide, op.getRhs());
  Value shift = arith::ConstantOp::create(
      b, DenseElementsAttr::get(wide, APInt(2 * width, width)));
  Value high = arith::TruncIOp::create(
      b, type,
      arith::ShRUIOp::create(b, arith::MulIOp::create(b, lhs, rhs), shift));
  rewriter.replaceOp(
      op, {arith::MulIOp::create(b, op.getLhs(), op.getRhs()), high});
  return success();
}

/// Apart, each is inlined, and neither needs a `sincos` in the C library.
static LogicalResult splitSincos(math::SincosOp op, PatternRewriter &rewriter) {
  Value sine = math::SinOp::create(rewriter, op.getLoc(), op.getOperand(),
                                   op.getFastmath());
  rewriter.replaceOp(
      op, {sine, math::CosOp::create(rewriter, op.getLoc(), op.getOperand(),
                                     op.getFastmath())});
  return success();
}

/// Whether the magnitude of `value` compares so with `bound`.
static Value compareMagnitude(ImplicitLocOpBuilder &b, Value value,
                              arith::CmpFPredicate predicate,
                              const APFloat &bound) {
  return arith::CmpFOp::create(
      b, predicate, math::AbsFOp::create(b, value),
      createScalarOrSplatConstant(b, b.getLoc(), value.getType(), bound));
}

template <typename Op>
static LogicalResult expandClassTest(Op op, PatternRewriter &rewriter) {
  using arith::CmpFPredicate;
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value value = op.getOperand();
  const llvm::fltSemantics &format =
      cast<FloatType>(getElementTypeOrSelf(value)).getFloatSemantics();
  if constexpr (std::is_same_v<Op, math::IsInfOp>) {
    rewriter.replaceOp(op, compareMagnitude(b, value, CmpFPredicate::OGT,
                                            APFloat::getLargest(format)));
  } else {
    Value finite = compareMagnitude(b, value, CmpFPredicate::OLE,
                                    APFloat::getLargest(format));
    rewriter.replaceOpWithNewOp<arith::AndIOp>(
        op, finite,
        compareMagnitude(b, value, CmpFPredicate::OGE,
                         APFloat::getSmallestNormalized(format)));
  }
  return success();
}

/// Whether `op` gives one of its operands, up to sign, so that nothing rounds.
static bool picksOperand(Operation *op) {
  return isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
             arith::MinNumFOp, arith::NegFOp, math::AbsFOp, math::CopySignOp>(
      op);
}

/// Narrows an f32 that bf16 holds exactly.
static Value takeHighHalf(ImplicitLocOpBuilder &b, Value wide, Type type) {
  Type words = withElement(type, b.getI32Type());
  Value bits = arith::BitcastOp::create(b, words, wide);
  bits = arith::ShRUIOp::create(
      b, bits, createScalarOrSplatConstant(b, b.getLoc(), words, 16));
  return arith::BitcastOp::create(
      b, type,
      arith::TruncIOp::create(b, withElement(type, b.getI16Type()), bits));
}

namespace {
/// Computes in f32 on the floats that the target has no arithmetic for.
struct EmulateFloats : RewritePattern {
  EmulateFloats(MLIRContext *context, const Target &target, bool mayStream)
      : RewritePattern(MatchAnyOpTypeTag(), 1, context), target(target),
        isMProfile(target.isMProfile()),
        hasBFloats(!isMProfile && target.has("bf16")),
        hasHalves(!isMProfile || target.has("fp16")), mayStream(mayStream) {}

  /// Without instructions for a 16-bit type, LLVM calls routines that GCC's
  /// runtime lacks, or takes the tie of a rounding from the wrong number.
  bool isEmulated(Type type) const {
    auto element = dyn_cast<FloatType>(getElementTypeOrSelf(type));
    // Streaming mode lacks NEON, and LLVM then cannot select such vectors.
    auto vector = dyn_cast<VectorType>(type);
    if (mayStream && vector && !vector.isScalable() && element &&
        element.isBF16())
      return true;
    return element && !isa<TensorType, BaseMemRefType>(type) &&
           (element.getWidth() < 16 || element.isTF32() ||
            (element.isBF16() && !hasBFloats) ||
            (element.isF16() && !hasHalves));
  }

  /// Whether LLVM cannot round `from` to `type`, though it has both.
  bool lacksRounding(Type from, Type type) const {
    if (!getElementTypeOrSelf(from).isF64())
      return false;
    // The first of two steps must round to odd. Only NEON does that for a
    // scalar, and only SVE2 for a scalable vector.
    return getElementTypeOrSelf(type).isBF16()
               ? (target.has("sve") && !target.has("sve2")) ||
                     (mayStream && !isa<VectorType>(type))
               : getElementTypeOrSelf(type).isF16() && isMProfile &&
                     !target.has("fp64");
  }

  LogicalResult convert(Operation *op, ImplicitLocOpBuilder &b,
                        PatternRewriter &rewriter) const {
    Value value = op->getOperand(0);
    Type type = op->getResult(0).getType(),
         f32 = withElement(type, b.getF32Type());
    bool rounds = isEmulated(type) || lacksRounding(value.getType(), type);
    if (op->hasAttr("roundingmode") ||
        (!isEmulated(value.getType()) && !rounds) ||
        isa<Float8E8M0FNUType>(getElementTypeOrSelf(type)) ||
        isa<Float8E8M0FNUType>(getElementTypeOrSelf(value)))
      return failure();
    if (isEmulated(value.getType()))
      value = widenToF32(b, value);
    else if (getElementTypeOrSelf(value).getIntOrFloatBitWidth() < 32)
      value = arith::ExtFOp::create(b, f32, value);
    if (rounds)
      value =
          roundToNarrow(b, value, cast<FloatType>(getElementTypeOrSelf(type)));
    else if (getElementTypeOrSelf(type).getIntOrFloatBitWidth() < 32)
      value = arith::TruncFOp::create(b, type, value);
    else if (type != f32)
      value = arith::ExtFOp::create(b, type, value);
    rewriter.replaceOp(op, value);
    return success();
  }

  /// On M-profile, GCC's runtime converts no integer of over 64 bits.
  bool lacksConversions(Type integers) const {
    return isMProfile &&
           getElementTypeOrSelf(integers).getIntOrFloatBitWidth() > 64;
  }

  LogicalResult convertFromInteger(Operation *op, ImplicitLocOpBuilder &b,
                                   PatternRewriter &rewriter) const {
    Value integer = op->getOperand(0);
    Type type = op->getResult(0).getType();
    auto element = cast<FloatType>(getElementTypeOrSelf(type));
    // A long integer would be rounded twice on its way through f32. One that
    // f32 rounds is infinite in f16 either way.
    unsigned f32Precision = b.getF32Type().getFPMantissaWidth();
    bool roundsTwice =
        (isEmulated(type) || element.isBF16()) && !element.isF16() &&
        getElementTypeOrSelf(integer).getIntOrFloatBitWidth() > f32Precision;
    if (element.getWidth() > 64 ||
        (!roundsTwice && !lacksConversions(integer.getType())))
      return failure();
    bool isNarrow = element.getWidth() < 32;
    Value value =
        convertLongInteger(b, integer, isa<arith::SIToFPOp>(op),
                           isNarrow ? b.getF32Type() : element,
                           isNarrow ? f32Precision : element.getWidth() - 1);
    rewriter.replaceOp(op, isNarrow ? arith::TruncFOp::create(b, type, value)
                                    : value);
    return success();
  }

  LogicalResult convertToInteger(Operation *op, ImplicitLocOpBuilder &b,
                                 PatternRewriter &rewriter) const {
    Value value = op->getOperand(0);
    Type type = op->getResult(0).getType();
    unsigned width = getElementTypeOrSelf(value).getIntOrFloatBitWidth();
    if (width > 64 || !lacksConversions(type))
      return failure();
    if (width < 64)
      value =
          arith::ExtFOp::create(b, withElement(type, b.getF64Type()), value);
    rewriter.replaceOp(op, truncateToLongInteger(b, value, type));
    return success();
  }

  /// LLVM would select each lane of bf16 apart.
  LogicalResult selectBits(arith::SelectOp op, ImplicitLocOpBuilder &b,
                           PatternRewriter &rewriter) const {
    auto type = dyn_cast<VectorType>(op.getType());
    if (!isMProfile || !type || !type.getElementType().isBF16())
      return failure();
    Type bits = type.clone(b.getI16Type());
    Value taken = arith::BitcastOp::create(b, bits, op.getTrueValue());
    Value other = arith::BitcastOp::create(b, bits, op.getFalseValue());
    rewriter.replaceOpWithNewOp<arith::BitcastOp>(
        op, type, arith::SelectOp::create(b, op.getCondition(), taken, other));
    return success();
  }

  /// In f32, a strict sum or product would round only once for all its lanes.
  LogicalResult reduceInOrder(vector::ReductionOp op, ImplicitLocOpBuilder &b,
                              PatternRewriter &rewriter) const {
    vector::CombiningKind kind = op.getKind();
    VectorType type = op.getSourceVectorType();
    if ((kind != vector::CombiningKind::ADD &&
         kind != vector::CombiningKind::MUL) ||
        type.getRank() != 1 || !getOptions(op).strictFp ||
        bitEnumContainsAll(op.getFastmath(), arith::FastMathFlags::reassoc))
      return failure();
    Value lanes =
        arith::ExtFOp::create(b, type.clone(b.getF32Type()), op.getVector());
    auto getTerm = [&](OpFoldResult lane) -> Value {
      return arith::TruncFOp::create(b, op.getType(),
                                     vector::ExtractOp::create(b, lanes, lane));
    };
    Value count = arith::ConstantIndexOp::create(b, type.getNumElements());
    if (type.isScalable())
      count = arith::MulIOp::create(b, count, vector::VectorScaleOp::create(b));
    Value start = op.getAcc() ? op.getAcc() : getTerm(b.getIndexAttr(0));
    Value first = arith::ConstantIndexOp::create(b, op.getAcc() ? 0 : 1);
    Value step = arith::ConstantIndexOp::create(b, 1);
    rewriter.replaceOp(
        op, scf::ForOp::create(
                b, first, count, step, start,
                [&](OpBuilder &, Location loc, Value lane, ValueRange old) {
                  scf::YieldOp::create(
                      b, vector::makeArithReduction(b, loc, kind, old.front(),
                                                    getTerm(lane)));
                }));
    return success();
  }

  LogicalResult matchAndRewrite(Operation *op,
                                PatternRewriter &rewriter) const override {
    ImplicitLocOpBuilder b(op->getLoc(), rewriter);
    if (isa<arith::ExtFOp, arith::TruncFOp>(op))
      return convert(op, b, rewriter);
    if ((isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
         succeeded(convertFromInteger(op, b, rewriter))) ||
        (isa<arith::FPToSIOp, arith::FPToUIOp>(op) &&
         succeeded(convertToInteger(op, b, rewriter))))
      return success();
    if (auto select = dyn_cast<arith::SelectOp>(op))
      return selectBits(select, b, rewriter);
    if (!isa<arith::ArithDialect, math::MathDialect>(op->getDialect()) &&
        !isa<vector::FMAOp, vector::ReductionOp, vector::PrintOp>(op))
      return failure();
    if (isa<arith::ConstantOp, arith::BitcastOp, arith::ScalingExtFOp,
            arith::ScalingTruncFOp>(op) ||
        isa<vector::MaskOp>(op->getParentOp()))
      return failure();
    auto widens = [this](Type type) { return isEmulated(type); };
    if (llvm::none_of(op->getOperandTypes(), widens) &&
        llvm::none_of(op->getResultTypes(), widens))
      return failure();
    if (auto reduction = dyn_cast<vector::ReductionOp>(op);
        reduction && succeeded(reduceInOrder(reduction, b, rewriter)))
      return success();

    auto widen = [&](Type type) {
      return widens(type) ? withElement(type, b.getF32Type()) : type;
    };
    auto operands =
        llvm::map_to_vector(op->getOperands(), [&](Value operand) -> Value {
          return widens(operand.getType())
                     ? arith::ExtFOp::create(b, widen(operand.getType()),
                                             operand)
                     : operand;
        });
    SmallVector<Value> results =
        clone(b, op, llvm::map_to_vector(op->getResultTypes(), widen), operands)
            ->getResults();
    for (auto [result, type] : llvm::zip(results, op->getResultTypes()))
      if (result.getType() != type)
        result = picksOperand(op) && getElementTypeOrSelf(type).isBF16()
                     ? takeHighHalf(b, result, type)
                     : arith::TruncFOp::create(b, type, result);
    rewriter.replaceOp(op, results);
    return success();
  }

  Target target;
  bool isMProfile, hasBFloats, hasHalves, mayStream;
};
} // namespace

namespace {
struct ExpandArith : armature::impl::ExpandArithPassBase<ExpandArith> {
  void getDependentDialects(DialectRegistry &registry) const override {
    ExpandArithPassBase::getDependentDialects(registry);
    registry.insert<scf::SCFDialect>();
  }

  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    RewritePatternSet patterns(&getContext());
    bool mayStream = isa<FunctionOpInterface>(getOperation()) &&
                     sme::getFunctionState(getOperation()).getBodyMode() !=
                         sme::Mode::NonStreaming;
    patterns.add<EmulateFloats>(&getContext(), *target, mayStream);
    patterns.add(expandDirectedRounding);
    patterns.add(splitSincos);
    patterns.add(expandClassTest<math::IsInfOp>, /*benefit=*/2);
    patterns.add(expandClassTest<math::IsNormalOp>, /*benefit=*/2);
    patterns.add(
        expandExtendedMultiply<arith::MulSIExtendedOp, arith::ExtSIOp>);
    patterns.add(
        expandExtendedMultiply<arith::MulUIExtendedOp, arith::ExtUIOp>);
    arith::populateExpandF8E8M0Patterns(patterns);
    arith::populateExpandScalingExtTruncPatterns(patterns);
    (void)applyPatternsGreedily(
        getOperation(), std::move(patterns),
        GreedyRewriteConfig()
            .enableFolding(false)
            .enableConstantCSE(false)
            .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled));
  }
};
} // namespace
