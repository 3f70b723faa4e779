// Respells the steps of activation functions that front ends write at length.
//
//     before:  y = x > 0 ? x : 0;  z = erf(x / 1.414)
//     after:   y = maxnum(x, 0);   z = erf(x * 0.707)
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Math/Passes.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"

namespace armature {
#define GEN_PASS_DEF_SIMPLIFYACTIVATIONSPASS
#include "armature/Math/Passes.h.inc"
} // namespace armature

using namespace armature;

static std::optional<APFloat> getConstant(Value value) {
  APFloat number(0.0);
  if (!matchPattern(value, m_ConstantFloat(&number)))
    return std::nullopt;
  return number;
}

/// Whether `x` is a sum such as the `y + 3` of a hard sigmoid. Terms that
/// cancel give +0.0, and beside a term of this size nothing else is tiny.
static bool isNeverNegativeZero(Value x) {
  auto sum = x.getDefiningOp<arith::AddFOp>();
  std::optional<APFloat> term = sum ? getConstant(sum.getRhs()) : std::nullopt;
  return term && term->isNormal() && ilogb(*term) >= -3;
}

namespace {
/// A select between `x` and a constant, by a comparison of the two.
struct Clamp {
  Value x, bound;
  bool isMaximum;
  bool keepsNaN;
};
} // namespace

static std::optional<Clamp> matchClamp(arith::SelectOp select) {
  auto compare = select.getCondition().getDefiningOp<arith::CmpFOp>();
  if (!compare)
    return std::nullopt;
  Value x = select.getTrueValue(), bound = select.getFalseValue();
  if (!getConstant(bound))
    std::swap(x, bound);
  std::optional<APFloat> limit = getConstant(bound);
  bool xIsFirst = compare.getLhs() == x;
  std::optional<APFloat> compared =
      getConstant(compare->getOperand(xIsFirst ? 1 : 0));
  if (!limit || !(limit->isNormal() || limit->isZero()) || !compared ||
      (!xIsFirst && compare.getRhs() != x) || *compared != *limit)
    return std::nullopt;

  auto givesX = [&](const APFloat &probe) {
    bool holds = arith::applyCmpPredicate(compare.getPredicate(),
                                          xIsFirst ? probe : *limit,
                                          xIsFirst ? *limit : probe);
    return holds == (x == select.getTrueValue());
  };
  const llvm::fltSemantics &format = limit->getSemantics();
  bool isMaximum = givesX(APFloat::getInf(format));
  if (isMaximum == givesX(APFloat::getInf(format, /*Negative=*/true)))
    return std::nullopt;
  Clamp clamp{x, bound, isMaximum, givesX(APFloat::getQNaN(format))};
  // The instructions put -0.0 below +0.0, where a comparison sees a tie.
  bool otherZeroWins = isMaximum == limit->isNegative();
  if (!limit->isZero() || givesX(*limit) == otherZeroWins ||
      (limit->isPosZero() && isNeverNegativeZero(x)))
    return clamp;
  return std::nullopt;
}

static bool hasInstruction(const Target &target, const Clamp &clamp) {
  Type element = getElementTypeOrSelf(clamp.x);
  if (target.isMProfile())
    return !clamp.keepsNaN &&
           (element.isF32() ? target.has("fp-armv8d16sp")
                            : element.isF16() && target.has("mve.fp"));
  return isa<Float16Type, Float32Type, Float64Type>(element);
}

template <typename Maximum, typename Minimum>
static void replace(arith::SelectOp select, const Clamp &clamp) {
  IRRewriter rewriter(select);
  Operation *compare = select.getCondition().getDefiningOp();
  Location loc = select.getLoc();
  Value result =
      clamp.isMaximum
          ? Value(Maximum::create(rewriter, loc, clamp.x, clamp.bound))
          : Minimum::create(rewriter, loc, clamp.x, clamp.bound);
  rewriter.replaceOp(select, result);
  if (compare->use_empty())
    rewriter.eraseOp(compare);
}

/// Whether `x` is capped at `bound`, or is a product with such a factor: the
/// dividend of a hard sigmoid or a hard swish.
static bool isCappedAt(Value x, const APFloat &bound, bool orFactor = true) {
  Operation *op = x.getDefiningOp();
  if (isa_and_present<arith::MinimumFOp, arith::MinNumFOp>(op))
    return getConstant(op->getOperand(1)) == bound;
  return orFactor && isa_and_present<arith::MulFOp>(op) &&
         llvm::any_of(op->getOperands(), [&](Value factor) {
           return isCappedAt(factor, bound, /*orFactor=*/false);
         });
}

/// The product is within two ULP of the true quotient, and neither `erf` nor
/// `tanh` magnifies a relative error. Their bounds have that much to spare. A
/// hard sigmoid must still end at exactly 1.
static void multiplyByReciprocal(arith::DivFOp divide) {
  std::optional<APFloat> divisor = getConstant(divide.getRhs());
  if (!divisor || !divisor->isNormal() ||
      !getElementTypeOrSelf(divide.getType()).isF32())
    return;
  APFloat reciprocal = APFloat::getOne(divisor->getSemantics()) / *divisor;
  bool isHard = isCappedAt(divide.getLhs(), *divisor) &&
                (reciprocal * *divisor).isExactlyValue(1);
  if (!reciprocal.isNormal() ||
      !(isHard || llvm::all_of(divide->getUsers(),
                               llvm::IsaPred<math::ErfOp, math::TanhOp>)))
    return;
  IRRewriter rewriter(divide);
  Value factor = createScalarOrSplatConstant(rewriter, divide.getLoc(),
                                             divide.getType(), reciprocal);
  rewriter.replaceOpWithNewOp<arith::MulFOp>(divide, divide.getLhs(), factor,
                                             divide.getFastmath());
}

namespace {
struct SimplifyActivationsPass
    : armature::impl::SimplifyActivationsPassBase<SimplifyActivationsPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    getOperation()->walk([&](arith::SelectOp select) {
      std::optional<Clamp> clamp = matchClamp(select);
      if (!clamp || !hasInstruction(*target, *clamp))
        return;
      if (clamp->keepsNaN)
        replace<arith::MaximumFOp, arith::MinimumFOp>(select, *clamp);
      else
        replace<arith::MaxNumFOp, arith::MinNumFOp>(select, *clamp);
    });
    if (!getOptions(getOperation()).strictFp)
      getOperation()->walk(multiplyByReciprocal);
  }
};
} // namespace
