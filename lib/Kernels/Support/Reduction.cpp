// Emits the partial results of a reduction, and their combination.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Reduction.h"

#include "armature/Dialect/VectorUtils.h"

using namespace armature;
using vector::CombiningKind;

Task Reduction::getStepTask() const {
  if (!dot && !isa<FloatType>(type))
    return kind == CombiningKind::MUL ? Task::IntegerMultiply
                                      : Task::VectorInteger;
  if (dot || kind == CombiningKind::MUL)
    return Task::VectorMultiply;
  return isIdempotent() ? Task::VectorExtreme : Task::VectorFloat;
}

Value Reduction::getIdentity(KernelBuilder &b) const {
  CombiningKind plain = kind;
  if (watchesNaN)
    plain = kind == CombiningKind::MAXNUMF ? CombiningKind::MAXIMUMF
                                           : CombiningKind::MINIMUMF;
  return arith::ConstantOp::create(b, getNeutral(plain, type));
}

bool Reduction::isIdempotent() const {
  return kind != CombiningKind::ADD && kind != CombiningKind::MUL &&
         kind != CombiningKind::XOR;
}

Reduction Reduction::create(CombiningKind kind, Type type, unsigned output,
                            const VectorUnit &unit) {
  Reduction reduction{kind, type, output};
  if (!unit.getTraits().propagatesNaN &&
      (kind == CombiningKind::MAXIMUMF || kind == CombiningKind::MINIMUMF)) {
    reduction.watchesNaN = true;
    reduction.kind = kind == CombiningKind::MAXIMUMF ? CombiningKind::MAXNUMF
                                                     : CombiningKind::MINNUMF;
  }
  return reduction;
}

Values Reduction::start(KernelBuilder &b, const VectorUnit &unit,
                        VectorType shape, Value old) const {
  if (isOrdered)
    return {old};
  if (dot && type.isInteger())
    return {b.zero(unit.getDotAccumulator(*dot))};
  if (dot)
    shape = cast<VectorType>(unit.getDotAccumulator(*dot));
  Values partial = {splat(b, shape, isIdempotent() ? old : getIdentity(b))};
  if (watchesNaN)
    partial.push_back(splat(b, shape, arith::MulFOp::create(b, old, old)));
  return partial;
}

void Reduction::add(KernelBuilder &b, const VectorUnit &unit,
                    MutableArrayRef<Value> partial, ValueRange results,
                    const ActiveLanes &active) const {
  Value term = results[output];
  if (dot) {
    partial[0] = unit.accumulateDot(b, *dot, partial[0], term,
                                    results[rhsResult], active);
  } else if (isOrdered) {
    Value nothing = splat(b, cast<VectorType>(term.getType()), getIdentity(b));
    partial[0] = vector::ReductionOp::create(
        b, kind, active.select(b, term, nothing), partial[0]);
  } else {
    auto flags = b.getAttr<arith::FastMathFlagsAttr>(
        unit.isStrictFp() ? arith::FastMathFlags::none
                          : arith::FastMathFlags::contract);
    Value next = vector::makeArithReduction(b, b.getLoc(), kind, term,
                                            partial[0], flags);
    partial[0] = active.select(b, next, partial[0]);
  }
  if (watchesNaN)
    partial[1] = active.select(
        b, vector::FMAOp::create(b, term, term, partial[1]), partial[1]);
}

/// Combines every `stride`th of `values`, and then the lanes.
static Value combineAll(KernelBuilder &b, CombiningKind kind, ValueRange values,
                        unsigned stride) {
  Values queue;
  for (size_t next = 0; next < values.size(); next += stride)
    queue.push_back(values[next]);
  // Pairwise, so that the steps overlap.
  for (size_t next = 0; next + 1 < queue.size(); next += 2)
    queue.push_back(b.combine(kind, queue[next], queue[next + 1]));
  auto type = dyn_cast<VectorType>(queue.back().getType());
  if (!type)
    return queue.back();
  Type element = type.getElementType();
  if (element.isInteger())
    return vector::ReductionOp::create(b, kind, queue.back());
  // Upstream would start a sum at +0.0.
  Value start = kind == CombiningKind::ADD ? getEmptySum(b, element) : nullptr;
  return vector::ReductionOp::create(b, kind, queue.back(), start,
                                     arith::FastMathFlags::reassoc);
}

Value Reduction::finish(KernelBuilder &b, ValueRange partials,
                        Value old) const {
  Value total = combineAll(b, kind, partials, getStateSize());
  if (watchesNaN) {
    Value witness = combineAll(b, CombiningKind::ADD, partials.drop_front(), 2);
    Value isNaN =
        arith::CmpFOp::create(b, arith::CmpFPredicate::UNO, witness, witness);
    return arith::SelectOp::create(b, isNaN, witness, total);
  }
  if (isOrdered || isIdempotent())
    return total;
  return b.combine(kind, resizeInteger(b, total, type), old);
}
