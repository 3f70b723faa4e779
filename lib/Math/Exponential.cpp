// The exponentials: each writes its result as 2^n times a polynomial in a
// small remainder.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Coefficients.h"
#include "Functions.h"

#include "llvm/Support/MathExtras.h"

namespace armature::vmath {

namespace {
/// The arguments at which a function leaves the range of floats.
struct Limits {
  double roundsToZero;
  double lastNormal;
  double lastFinite;
  double overflows;
};
constexpr Limits expLimits{-104, -0x1.5d589ep6, 0x1.62e42ep6, 89};
constexpr Limits exp2Limits{-151, -126, 0x1.fffffep6, 128};

/// x = n ln 2 + remainder. The low bits of `rounded` hold n + bias.
struct Reduced {
  Lanes rounded;
  Lanes remainder;
};

/// raise * e^x = power * e^remainder.
struct Raised {
  Lanes power;
  Lanes remainder;
};
} // namespace

using llvm::numbers::ln2;
using llvm::numbers::log2e;

constexpr int exponentBias = 127;
/// The bias of a sum of two exponents.
constexpr int scaleBias = 2 * exponentBias;
/// Like roundingOffset, but it keeps the six fraction bits of the table.
constexpr double tableOffset = 0x1p17;
constexpr int raisedBits = 65;
constexpr double raise = 0x1p65;

static Lanes clamp(Lanes x, const Limits &limits) {
  return atMost(atLeast(x, limits.roundsToZero), limits.overflows);
}

/// Reduces `sign * x`, and gives `sign` times its remainder.
static Reduced reduceSigned(Lanes x, int bias, double sign) {
  Lanes rounded = fma(x, sign * log2e, roundingOffset + bias);
  Lanes n = rounded - (roundingOffset + bias);
  auto [head, tail] = coefficients::ln2;
  return {rounded, fma(n, -sign * tail, fma(n, -sign * head, x))};
}

static Reduced reduce(Lanes x, int bias) { return reduceSigned(x, bias, 1); }

/// The float whose exponent field is the low bits of `biased`.
static Lanes fromExponentField(Lanes biased) {
  return (biased << mantissaBits).asFloat();
}

/// x * 2^n, where `rounded` is n + roundingOffset + scaleBias and |n| < 250.
static Lanes scale(Lanes x, Lanes rounded) {
  Lanes biased = rounded.asBits();
  if (Instruction instruction = x.getPrimitives().scale)
    return apply(instruction,
                 {x, biased - x.constant(roundingOffset + scaleBias).asBits()});
  // 2^n may not be a float, but its two halves are.
  Lanes half = shiftInZeros(biased, 1);
  return x * fromExponentField(half) * fromExponentField(biased - half);
}

/// The shared course of exp and exp2.
static Lanes exponential(Lanes x, const Limits &limits,
                         function_ref<Reduced(Lanes, int bias)> reduction,
                         ArrayRef<float> terms) {
  if (!x.getPrimitives().flushesDenormals) {
    auto [rounded, remainder] = reduction(clamp(x, limits), scaleBias);
    return scale(polynomial(remainder, terms), rounded);
  }
  // With no denormal results, n can go straight into the exponent field.
  auto [rounded, remainder] = reduction(x, 0);
  Lanes result = (polynomial(remainder, terms).asBits() +
                  (rounded.asBits() << mantissaBits))
                     .asFloat();
  result = select(x <= limits.lastFinite, result, x + infinity);
  return select(x < limits.lastNormal, 0, result);
}

/// (e^r - 1) / r, for the remainder that the table leaves.
static Lanes getSlopeNearZero(Lanes r) {
  return polynomial(r, ArrayRef(coefficients::expNearZero).drop_front());
}

/// The table holds only normal numbers, so it supplies the square root of the
/// scale. The last product then overflows and underflows as it should.
static Lanes expByTable(Lanes x) {
  constexpr double offset = tableOffset + exponentBias;
  x = clamp(x, expLimits);
  Lanes rounded = fma(x, log2e / 2, offset);
  Lanes root = apply(x.getPrimitives().expTable, rounded.asBits());
  Lanes n = rounded - offset;
  constexpr double head = static_cast<float>(2 * ln2);
  Lanes r = fma(n, head - 2 * ln2, fma(n, -head, x));
  return fma(getSlopeNearZero(r), root * r, root) * root;
}

Lanes exp(Lanes x) {
  if (x.getPrimitives().expTable)
    return expByTable(x);
  return exponential(x, expLimits, reduce, coefficients::exp);
}

/// Splits `sign * x`, for a power that is normal once `raised` is added to its
/// exponent.
static Raised reduceRaised(Lanes x, int raised, double sign = 1) {
  int bias = exponentBias + raised;
  Instruction table = x.getPrimitives().expTable;
  if (!table) {
    auto [rounded, remainder] = reduceSigned(x, bias, sign);
    return {fromExponentField(rounded.asBits()), remainder};
  }
  // n times the count of steps is exact, so one subtraction is enough.
  double offset = tableOffset + bias;
  auto [count, step] = coefficients::ln2Steps;
  Lanes rounded = fma(x, sign * log2e, offset);
  return {apply(table, rounded.asBits()),
          fma(fma(rounded, count, -offset * count), -sign * step, x)};
}

/// With no large results, 2^n can be raised clear of the denormals.
static Raised reduceNonPositive(Lanes x) {
  return reduceRaised(atLeast(x, expLimits.roundsToZero), raisedBits);
}

/// The polynomial for the remainder of `reduceRaised`.
static ArrayRef<float> getTerms(Lanes x) {
  if (x.getPrimitives().expTable)
    return coefficients::expNearZero;
  return coefficients::exp;
}

Lanes expOfNonPositive(Lanes x) {
  auto [power, r] = reduceNonPositive(x);
  return polynomial(r, getTerms(x), 1 / raise) * power;
}

Lanes onePlusExp(Lanes x, bool negate) {
  // No power is denormal, as the sum is 1 long before. It is lowered,
  // as 2^128 is no float, to a bias of few bits, which keeps the steps exact.
  constexpr double roundsToOne = -18;
  constexpr int lowered = 31;
  double sign = negate ? -1 : 1;
  auto [low, high] =
      std::minmax({sign * roundsToOne, sign * expLimits.overflows});
  auto [power, r] = reduceRaised(atMost(atLeast(x, low), high), -lowered, sign);
  SmallVector<float> terms(getTerms(x));
  for (size_t odd = 1; negate && odd < terms.size(); odd += 2)
    terms[odd] = -terms[odd];
  return fma(polynomial(r, terms, 1U << lowered), power, 1);
}

Lanes exp(Wide x) {
  Lanes head = clamp(x.head, expLimits);
  Lanes tail = select(equal(head, x.head), x.tail, 0);
  Lanes rounded = fma(head, log2e, roundingOffset + scaleBias);
  Lanes n = rounded - (roundingOffset + scaleBias);
  Wide r = addExactly(fma(n, -coefficients::ln2[0], head),
                      fma(n, -coefficients::ln2[1], tail));
  Wide sum = addExactly(head.constant(1), r.head);
  Lanes small =
      fma(r.head * r.head, polynomial(r.head, coefficients::expm1Tail),
          fma(r.tail, sum.head, sum.tail));
  return scale(sum.head + small, rounded);
}

Lanes exp2(Lanes x) {
  auto reduction = [](Lanes value, int bias) -> Reduced {
    Lanes rounded = value + (roundingOffset + bias);
    return {rounded, value - (rounded - (roundingOffset + bias))};
  };
  return exponential(x, exp2Limits, reduction, coefficients::exp2);
}

Lanes expm1(Lanes x) {
  // Half of the result is computed, since 2^128 is not a float.
  constexpr double roundsToMinusOne = -18;
  auto [rounded, r] =
      reduce(atMost(atLeast(x, roundsToMinusOne), expLimits.overflows),
             exponentBias - 1);
  Lanes half = fromExponentField(rounded.asBits());
  Lanes small = fma(r * r, polynomial(r, coefficients::expm1Tail), r);
  return select(abs(x) < 0x1p-24, x, fma(small, half, half - 0.5) * 2);
}

Lanes mirroredSigmoid(Lanes x) {
  // The quotient adds error, so the exponential rounds less than exp's does.
  auto [power, r] = reduceNonPositive((x.asBits() | signBit).asFloat());
  Lanes slope = x.getPrimitives().expTable
                    ? getSlopeNearZero(r)
                    : fma(polynomial(r, coefficients::expm1Tail), r, 1);
  Lanes e = fma(slope, power * r, power);
  return divideInRange(select(x > 0, e, raise), e + raise);
}

Lanes gate(Lanes y, Lanes x, bool negate) {
  Lanes sum = onePlusExp(x, negate);
  const Primitives &primitives = x.getPrimitives();
  if (!primitives.recipEstimate)
    return y / sum;
  // Each of Newton's steps doubles the 8 bits, and keeps the 0 of an infinity.
  Lanes inverse = apply(primitives.recipEstimate, sum);
  for (int step = 0; step < 2; ++step)
    inverse = inverse * apply(primitives.recipStep, {sum, inverse});
  return y * inverse;
}

} // namespace armature::vmath
