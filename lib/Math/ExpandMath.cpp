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

/// The x of `1 + exp(x)`, if nothing else needs the exponential.
static Value matchOnePlusExp(arith::AddFOp sum) {
  bool oneIsFirst = matchPattern(sum.getLhs(), m_OneFloat());
  auto exp = sum->getOperand(oneIsFirst ? 1 : 0).getDefiningOp<math::ExpOp>();
  if (!exp || !exp->hasOneUse() ||
      !(oneIsFirst || matchPattern(sum.getRhs(), m_OneFloat())))
    return nullptr;
  return exp.getOperand();
}

/// The x of `1 / (1 + exp(x))`, if nothing else needs the steps.
static Value matchMirroredSigmoid(arith::DivFOp divide) {
  auto sum = divide.getRhs().getDefiningOp<arith::AddFOp>();
  if (!sum || !sum->hasOneUse() || !matchPattern(divide.getLhs(), m_OneFloat()))
    return nullptr;
  return matchOnePlusExp(sum);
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
    if (isa<math::PowFOp, math::FPowIOp>(op))
      return expandPower(widen(op->getOperand(0)), op->getOperand(1));
    return getUnaryFunction(op)(widen(op->getOperand(0)));
  }

private:
  Lanes widen(Value value) { return Lanes(site, value).toFloat(); }

  std::optional<Lanes> expandSum(arith::AddFOp sum) {
    Value x = matchOnePlusExp(sum);
    if (!x || getOptions(op).strictFp)
      return std::nullopt;
    auto negation = x.getDefiningOp<arith::NegFOp>();
    return onePlusExp(widen(negation ? negation.getOperand() : x),
                      /*negate=*/negation != nullptr);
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
      if (computesInF32(op) &&
          (getUnaryFunction(op) ||
           isa<arith::AddFOp, arith::DivFOp, math::PowFOp, math::FPowIOp>(op)))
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
