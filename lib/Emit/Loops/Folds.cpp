// Emits the partial results of a reduction, and their combination.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Folds.h"

using namespace armature;
using vector::CombiningKind;

static Value combine(KernelBuilder &b, CombiningKind kind, Value lhs, Value rhs,
                     bool contract = false) {
  auto flags = arith::FastMathFlagsAttr::get(
      b.getContext(),
      contract ? arith::FastMathFlags::contract : arith::FastMathFlags::none);
  return vector::makeArithReduction(b, b.getLoc(), kind, lhs, rhs, flags);
}

Value Fold::getIdentity(KernelBuilder &b) const {
  using Kind = arith::AtomicRMWKind;
  auto upstream = [&](Kind atomic) {
    return arith::getIdentityValue(atomic, type, b, b.getLoc());
  };
  bool isFloat = isa<FloatType>(type);
  switch (kind) {
  case CombiningKind::ADD:
    // Adding +0.0 would lose the sign of a sum that is -0.0.
    return isFloat ? arith::ConstantOp::create(b, b.getFloatAttr(type, -0.0))
                   : b.zero(type);
  case CombiningKind::MUL:
    return upstream(isFloat ? Kind::mulf : Kind::muli);
  case CombiningKind::OR:
  case CombiningKind::XOR:
  case CombiningKind::MAXUI:
    return b.zero(type);
  case CombiningKind::AND:
  case CombiningKind::MINUI:
    return upstream(Kind::andi);
  case CombiningKind::MINSI:
    return upstream(Kind::mins);
  case CombiningKind::MAXSI:
    return upstream(Kind::maxs);
  case CombiningKind::MINIMUMF:
    return upstream(Kind::minimumf);
  case CombiningKind::MAXIMUMF:
    return upstream(Kind::maximumf);
  case CombiningKind::MINNUMF:
  case CombiningKind::MAXNUMF:
    return arith::ConstantOp::create(
        b,
        b.getFloatAttr(
            type, APFloat::getQNaN(cast<FloatType>(type).getFloatSemantics())));
  }
  llvm_unreachable("unknown combining kind");
}

bool Fold::isIdempotent() const {
  return kind != CombiningKind::ADD && kind != CombiningKind::MUL &&
         kind != CombiningKind::XOR;
}

Value Fold::start(KernelBuilder &b, const VectorUnit &unit, VectorType shape,
                  Value old) const {
  if (isOrdered)
    return old;
  if (dot)
    return b.zero(unit.getDotAccumulator(*dot));
  return splat(b, shape, isIdempotent() ? old : getIdentity(b));
}

Value Fold::add(KernelBuilder &b, const VectorUnit &unit, Value partial,
                ValueRange results, const ActiveLanes &active) const {
  Value term = results[output];
  if (dot)
    return unit.accumulateDot(b, *dot, partial, term, results[secondFactor],
                              active);
  if (isOrdered) {
    if (!active.isAll())
      term = arith::SelectOp::create(
          b, active.mask, term,
          splat(b, cast<VectorType>(term.getType()), getIdentity(b)));
    return vector::ReductionOp::create(b, kind, term, partial);
  }
  Value next = combine(b, kind, term, partial, !unit.isStrictFp());
  return active.isAll()
             ? next
             : arith::SelectOp::create(b, active.mask, next, partial);
}

Value Fold::finish(KernelBuilder &b, Values partials, Value old) const {
  if (isOrdered)
    return partials.front();
  // Pairwise, so that the steps overlap.
  for (size_t next = 0; next + 1 < partials.size(); next += 2)
    partials.push_back(combine(b, kind, partials[next], partials[next + 1]));
  Value total = partials.back();
  if (isa<VectorType>(total.getType()))
    total = vector::ReductionOp::create(b, kind, total,
                                        isa<FloatType>(type)
                                            ? arith::FastMathFlags::reassoc
                                            : arith::FastMathFlags::none);
  return isIdempotent() ? total
                        : combine(b, kind, resizeInteger(b, total, type), old);
}
