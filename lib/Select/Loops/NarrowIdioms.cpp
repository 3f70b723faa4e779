// Integer idioms that widen only to compute something narrow again: saturating
// arithmetic, averages and distances. Each is one instruction on every unit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "IntegerNarrower.h"

#include "../../Kernels/Support/FractionProduct.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

static Value createExtreme(KernelBuilder &b, bool greatest, bool isUnsigned,
                           Value lhs, Value rhs) {
  using Kind = vector::CombiningKind;
  constexpr Kind kinds[][2] = {{Kind::MINSI, Kind::MINUI},
                               {Kind::MAXSI, Kind::MAXUI}};
  return b.combine(kinds[greatest][isUnsigned], lhs, rhs);
}

/// If `value` adds `bias` to another, replaces it by that other.
static bool stripBias(Value &value, int64_t bias) {
  auto sum = value.getDefiningOp<arith::AddIOp>();
  if (!sum || getConstantIntValue(sum.getRhs()) != bias)
    return false;
  value = sum.getLhs();
  return true;
}

/// `(x + y) >> 1` and `(x + y + 1) >> 1`, spelled as LLVM selects them.
Value IntegerNarrower::halveSum(Operation *shift, unsigned bits) {
  if (!isa<arith::ShRSIOp, arith::ShRUIOp>(shift) ||
      getConstantIntValue(shift->getOperand(1)) != 1)
    return nullptr;
  Value total = shift->getOperand(0);
  bool round = stripBias(total, 1);
  auto [in, isUnsigned] =
      narrowFitting(total.getDefiningOp<arith::AddIOp>(), bits);
  if (in.empty() || getWidth(total) < bits + 2)
    return nullptr;
  Value differing = arith::XOrIOp::create(b, in[0], in[1]);
  Value one = arith::ConstantIntOp::create(b, 1, bits);
  Value half = isUnsigned ? Value(arith::ShRUIOp::create(b, differing, one))
                          : arith::ShRSIOp::create(b, differing, one);
  if (round)
    return arith::SubIOp::create(b, arith::OrIOp::create(b, in[0], in[1]),
                                 half);
  return arith::AddIOp::create(b, arith::AndIOp::create(b, in[0], in[1]), half);
}

/// `abs(x - y)`.
Value IntegerNarrower::measureDistance(Operation *magnitude, unsigned bits) {
  if (!isa<math::AbsIOp>(magnitude))
    return nullptr;
  auto difference = magnitude->getOperand(0).getDefiningOp<arith::SubIOp>();
  auto [in, isUnsigned] = narrowFitting(difference, bits);
  if (in.empty())
    return nullptr;
  Value high = createExtreme(b, /*greatest=*/true, isUnsigned, in[0], in[1]);
  Value low = createExtreme(b, /*greatest=*/false, isUnsigned, in[0], in[1]);
  return arith::SubIOp::create(b, high, low);
}

/// The result of `wide`, saturated to `bits`.
Value IntegerNarrower::saturateCore(Operation *wide, unsigned bits,
                                    bool isUnsigned) {
  auto getOperands = [&](Operation *user) {
    bool fit = user && allFit(user->getOperands(), bits, isUnsigned);
    return fit ? narrowEach(user->getOperands(), bits) : Values();
  };
  unsigned width = getWidth(wide->getResult(0));

  if (isa<arith::ShRSIOp>(wide) && !isUnsigned && width >= 2 * bits &&
      getConstantIntValue(wide->getOperand(1)) == bits - 1 &&
      unit.multipliesFractions(b.getIntegerType(bits))) {
    Value product = wide->getOperand(0);
    bool round = stripBias(product, int64_t(1) << (bits - 2));
    Values in = getOperands(product.getDefiningOp<arith::MulIOp>());
    return in.empty() ? nullptr : createFractionProduct(b, in[0], in[1], round);
  }

  // Two more bits hold any sum or difference, signed or not.
  if (!isa<arith::AddIOp, arith::SubIOp, math::AbsIOp>(wide) ||
      width < bits + 2)
    return nullptr;
  Values in = getOperands(wide);
  if (in.empty())
    return nullptr;
  if (isa<math::AbsIOp>(wide))
    return isUnsigned
               ? in[0]
               : arith::MaxSIOp::create(
                     b, in[0],
                     LLVM::SSubSat::create(b, b.zero(in[0].getType()), in[0]));
  if (isa<arith::AddIOp>(wide))
    return isUnsigned ? Value(LLVM::UAddSat::create(b, in[0], in[1]))
                      : LLVM::SAddSat::create(b, in[0], in[1]);
  return isUnsigned ? Value(LLVM::USubSat::create(b, in[0], in[1]))
                    : LLVM::SSubSat::create(b, in[0], in[1]);
}

/// An op that is clamped to, or within, the range of `bits`.
Value IntegerNarrower::saturate(Operation *clamp, unsigned bits) {
  struct Limit {
    APInt bound;
    bool isLower;
  };
  SmallVector<Limit> limits;
  Value result = clamp->getResult(0), core = result;
  for (APInt bound;;) {
    Operation *step = core.getDefiningOp();
    if (!isa_and_present<arith::MinSIOp, arith::MaxSIOp, arith::MinUIOp>(
            step) ||
        !matchPattern(step->getOperand(1), m_ConstantInt(&bound)))
      break;
    core = step->getOperand(0);
    if (isa<arith::MinUIOp>(step) &&
        (bound.isNegative() || getRange(core).smin().isNegative()))
      return nullptr;
    limits.push_back({bound, isa<arith::MaxSIOp>(step)});
  }
  if (!core.getDefiningOp() || core.getDefiningOp()->getNumResults() != 1 ||
      core.getParentBlock() != op.getBlock() || core.getType().isIndex())
    return nullptr;

  for (bool isUnsigned : {false, true}) {
    auto isInRange = [&](const Limit &limit) {
      return isUnsigned ? limit.bound.isIntN(bits)
                        : limit.bound.isSignedIntN(bits);
    };
    if (!fits(result, bits, isUnsigned) || !llvm::all_of(limits, isInRange))
      continue;
    Value value = saturateCore(core.getDefiningOp(), bits, isUnsigned);
    if (!value)
      continue;
    for (const Limit &limit : llvm::reverse(limits))
      value = createExtreme(
          b, limit.isLower, isUnsigned, value,
          b.integer(value.getType(), limit.bound.trunc(bits).getSExtValue()));
    return value;
  }
  return nullptr;
}
