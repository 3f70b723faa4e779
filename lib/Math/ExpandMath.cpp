// Replaces math ops with the arithmetic of Functions.h.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Functions.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/MathFacts.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Math/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_EXPANDMATHPASS
#include "armature/Math/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace armature::vmath;

using UnaryFunction = Lanes (*)(Lanes);

static UnaryFunction getUnaryFunction(Operation *op) {
  return llvm::TypeSwitch<Operation *, UnaryFunction>(op)
      .Case([](math::ExpOp exp) -> UnaryFunction {
        if (exp->hasAttr(nonPositiveAttrName))
          return expOfNonPositive;
        return vmath::exp;
      })
      .Case([](math::Exp2Op) { return vmath::exp2; })
      .Case([](math::ExpM1Op) { return vmath::expm1; })
      .Case([](math::LogOp) { return vmath::log; })
      .Case([](math::Log2Op) { return vmath::log2; })
      .Case([](math::Log1pOp) { return vmath::log1p; })
      .Case([](math::TanhOp) { return vmath::tanh; })
      .Case([](math::ErfOp) { return vmath::erf; })
      .Case([](math::SinOp) { return vmath::sin; })
      .Case([](math::CosOp) { return vmath::cos; })
      .Case([](math::RsqrtOp) { return vmath::rsqrt; })
      .Default(nullptr);
}

/// Whether `op` gives scalars or vectors that f32 holds exactly.
static bool computesInF32(Operation *op) {
  if (op->getNumResults() != 1)
    return false;
  Type type = op->getResult(0).getType();
  if (auto vector = dyn_cast<VectorType>(type))
    type = vector.getElementType();
  return isa<Float32Type, Float16Type, BFloat16Type>(type);
}

/// The x of `1 + f(x)`, if nothing else needs the function's value.
template <typename Function>
static Value matchOnePlus(arith::AddFOp sum) {
  bool oneIsFirst = matchPattern(sum.getLhs(), m_OneFloat());
  auto call = sum->getOperand(oneIsFirst ? 1 : 0).getDefiningOp<Function>();
  if (!call || !call->hasOneUse() ||
      !(oneIsFirst || matchPattern(sum.getRhs(), m_OneFloat())))
    return nullptr;
  return call.getOperand();
}

/// `x` without a negation, and whether it had one.
static std::pair<Value, bool> stripNegation(Value x) {
  auto negation = x.getDefiningOp<arith::NegFOp>();
  return {negation ? negation.getOperand() : x, negation != nullptr};
}

/// `x` without a constant factor between 1/16 and 16, and that factor or 1.
static std::pair<Value, double> stripFactor(Value x) {
  auto product = x.getDefiningOp<arith::MulFOp>();
  APFloat constant(0.0);
  if (!product || !matchPattern(product.getRhs(), m_ConstantFloat(&constant)))
    return {x, 1};
  double factor = constant.convertToDouble();
  if (factor >= 1.0 / 16 && factor <= 16)
    return {product.getLhs(), factor};
  return {x, 1};
}

/// The x of `1 / (1 + exp(x))`, if nothing else needs the steps.
static Value matchMirroredSigmoid(arith::DivFOp divide) {
  auto sum = divide.getRhs().getDefiningOp<arith::AddFOp>();
  if (!sum || !sum->hasOneUse() || !matchPattern(divide.getLhs(), m_OneFloat()))
    return nullptr;
  return matchOnePlus<math::ExpOp>(sum);
}

/// The scalar in every lane of `vector`, if there is one.
static Value getSplatScalar(OpBuilder &builder, Value vector) {
  if (SplatElementsAttr splat; matchPattern(vector, m_Constant(&splat)))
    return arith::ConstantOp::create(builder, vector.getLoc(),
                                     splat.getSplatValue<TypedAttr>());
  auto broadcast = vector.getDefiningOp<vector::BroadcastOp>();
  if (broadcast && !isa<VectorType>(broadcast.getSourceType()))
    return broadcast.getSource();
  return nullptr;
}

/// An exponent from 1 to 4, which plain products serve well enough.
static std::optional<int> getSmallExponent(Value exponent) {
  APInt integer;
  APFloat real(0.0);
  for (int n = 1; n <= 4; ++n)
    if ((matchPattern(exponent, m_ConstantInt(&integer)) &&
         integer.trySExtValue() == n) ||
        (matchPattern(exponent, m_ConstantFloat(&real)) &&
         real.isExactlyValue(n)))
      return n;
  return std::nullopt;
}

namespace {
/// Expands one op, in f32.
class Expansion {
public:
  Expansion(Operation *op, OpBuilder &builder)
      : op(op), site{builder, op->getLoc(),
                     getPrimitives(op, op->getResult(0).getType())} {}

  std::optional<Lanes> run() {
    if (auto divide = dyn_cast<arith::DivFOp>(op))
      return expandDivision(divide);
    if (auto sum = dyn_cast<arith::AddFOp>(op))
      return expandSum(sum);
    if (auto product = dyn_cast<arith::MulFOp>(op))
      return expandProduct(product);
    if (isa<math::PowFOp, math::FPowIOp>(op))
      return expandPower(widen(op->getOperand(0)), op->getOperand(1));
    return getUnaryFunction(op)(widen(op->getOperand(0)));
  }

private:
  Lanes widen(Value value) { return Lanes(site, value).toFloat(); }

  std::optional<Lanes> expandErf(Value sum, double height) {
    auto add = sum.getDefiningOp<arith::AddFOp>();
    Value argument = add ? matchOnePlus<math::ErfOp>(add) : nullptr;
    if (!argument)
      return std::nullopt;
    auto [x, slope] = stripFactor(argument);
    return onePlusErf(widen(x), slope, height);
  }

  std::optional<Lanes> expandSum(arith::AddFOp sum) {
    if (getOptions(op).strictFp)
      return std::nullopt;
    Value argument = matchOnePlus<math::ExpOp>(sum);
    if (!argument)
      return expandErf(sum, 1);
    auto [x, negate] = stripNegation(argument);
    return onePlusExp(widen(x), negate);
  }

  std::optional<Lanes> expandProduct(arith::MulFOp product) {
    if (getOptions(op).strictFp)
      return std::nullopt;
    if (auto [sum, height] = stripFactor(product); sum != product)
      return sum.hasOneUse() ? expandErf(sum, height) : std::nullopt;
    for (unsigned side : {0, 1}) {
      auto divide = product->getOperand(side).getDefiningOp<arith::DivFOp>();
      Value argument = divide ? matchMirroredSigmoid(divide) : nullptr;
      // A sigmoid that is computed once for many products is better kept.
      if (!argument || !divide->hasOneUse() ||
          divide->getBlock() != op->getBlock() ||
          !site.primitives.hasDivideAndRoot)
        continue;
      auto [x, negate] = stripNegation(argument);
      Lanes gated = widen(product->getOperand(1 - side));
      return gate(gated, widen(x), negate);
    }
    return std::nullopt;
  }

  std::optional<Lanes> expandDivision(arith::DivFOp divide) {
    if (getOptions(op).strictFp)
      return std::nullopt;
    if (Value x = matchMirroredSigmoid(divide))
      return mirroredSigmoid(widen(x));
    // Other quotients are left to the scalar unit, which rounds them exactly.
    if (site.primitives.hasDivideAndRoot)
      return std::nullopt;
    Value divisor = getSplatScalar(site.builder, divide.getRhs());
    if (!divisor)
      return std::nullopt;
    Lanes x = widen(divide.getLhs());
    return divideByScalar(x, widen(divisor));
  }

  Lanes expandPower(Lanes x, Value exponent) {
    std::optional<int> n = getSmallExponent(exponent);
    if (!n && isa<math::FPowIOp>(op))
      return powi(x, {site, exponent});
    if (!n)
      return vmath::pow(x, widen(exponent));
    if (*n == 1)
      return x;
    Lanes square = x * x;
    return *n == 2 ? square : square * (*n == 3 ? x : square);
  }

  Operation *op;
  Site site;
};

struct ExpandMathPass : armature::impl::ExpandMathPassBase<ExpandMathPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    // Without an FPU each multiply-add would be a call, and libm's one is less.
    if (!target->has("fp-armv8") && !target->has("fp-armv8d16sp"))
      return;

    // Users go first, so that a sigmoid is seen before its exp is expanded. The
    // steps that it leaves dead are for the canonicalizer.
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (computesInF32(op) && (getUnaryFunction(op) ||
                                isa<arith::AddFOp, arith::MulFOp, arith::DivFOp,
                                    math::PowFOp, math::FPowIOp>(op)))
        ops.push_back(op);
    });
    OpBuilder builder(&getContext());
    for (Operation *op : llvm::reverse(ops)) {
      builder.setInsertionPoint(op);
      Expansion expansion(op, builder);
      if (std::optional<Lanes> result = expansion.run()) {
        Type element = getElementTypeOrSelf(op->getResult(0));
        op->getResult(0).replaceAllUsesWith(
            result->convertTo(element).getValue());
        op->erase();
      }
    }
  }
};
} // namespace
