// The logarithms, and the powers that are built on them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Coefficients.h"
#include "Functions.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/Support/MathExtras.h"

namespace armature::vmath {

using arith::CmpFPredicate;

namespace {
/// x = 2^exponent * (1 + offset), with 1 + offset within sqrt 2 of 1.
struct Split {
  Lanes exponent;
  Lanes offset;
};
} // namespace

static Split splitNormal(Lanes bits) {
  constexpr int32_t rootOfHalf = 0x3f3504f3;
  Lanes moved = bits - rootOfHalf;
  Lanes mantissa = (moved & ((1 << mantissaBits) - 1)) + rootOfHalf;
  return {moved >> mantissaBits, mantissa.asFloat() - 1};
}

static Split split(Lanes x) {
  if (x.getPrimitives().flushesDenormals)
    return splitNormal(x.asBits());
  // A denormal is normalised, and its exponent field goes below zero.
  Lanes normalised = (x * 0x1p23).asBits() - (23 << mantissaBits);
  return splitNormal(select(x < 0x1p-126, normalised, x.asBits()));
}

static Lanes logNearOne(Lanes r) {
  return fma(r * r, polynomial(r, coefficients::logTail), r);
}

/// `result` where `x` is positive and finite, and log's special values
/// elsewhere.
static Lanes withSpecialValues(Lanes x, Lanes result) {
  Lanes outside = select(equal(x, 0), -infinity, x.constant(notANumber));
  return select(x > 0, select(x < infinity, result, x), outside);
}

Lanes log(Lanes x) {
  auto [exponent, offset] = split(x);
  return withSpecialValues(
      x, fma(exponent.toFloat(), llvm::numbers::ln2, logNearOne(offset)));
}

Lanes log2(Lanes x) {
  auto [exponent, offset] = split(x);
  return withSpecialValues(
      x, fma(logNearOne(offset), llvm::numbers::log2e, exponent.toFloat()));
}

Lanes log1p(Lanes x) {
  Lanes sum = x + 1;
  auto [exponent, offset] = splitNormal(sum.asBits());
  // What the sum lost goes back into the offset, scaled by 2^-exponent.
  Lanes lost = x - (sum - 1);
  Lanes scale = (atLeast(127 - exponent, 0) << mantissaBits).asFloat();
  Lanes result = fma(exponent.toFloat(), llvm::numbers::ln2,
                     logNearOne(fma(lost, scale, offset)));
  return select(equal(x, 0), x, withSpecialValues(sum, result));
}

/// ln x to about 34 bits, as 2 atanh s with s = f / (2 + f).
static Wide wideLog(Lanes x) {
  auto [exponent, f] = split(x);
  Lanes inverse = divideInRange(f.constant(1), f + 2);
  Lanes s = f * inverse;
  Lanes sTail = fma(-s, f, fma(s, -2, f)) * inverse;

  Wide square = multiplyExactly(s, s);
  Wide cube = multiplyExactly(square.head, s);
  auto [twoThirds, twoThirdsTail] = coefficients::twoThirds;
  Wide cubic = multiplyExactly(cube.head, s.constant(twoThirds));
  Lanes series =
      fma(square.head, polynomial(square.head, coefficients::atanhTail),
          twoThirdsTail);
  Lanes tail = fma(fma(square.tail, s, cube.tail), twoThirds, cubic.tail);
  tail = fma(fma(sTail, square.head, sTail), 2, tail);
  tail = fma(cube.head, series, tail);

  Lanes n = exponent.toFloat();
  Wide linear = addExactly(n * coefficients::ln2[0], s + s);
  Wide total = addExactly(linear.head, cubic.head);
  tail = fma(n, coefficients::ln2[1], tail + (linear.tail + total.tail));
  return addExactly(total.head, tail);
}

/// |x|^y, with every special value of C's pow that is not a matter of sign.
static Lanes powOfMagnitude(Lanes x, Lanes y) {
  Lanes magnitude = abs(x);
  Wide logarithm = wideLog(magnitude);
  Lanes head = select(magnitude < infinity, logarithm.head, magnitude);
  head = select(equal(magnitude, 0), -infinity, head);
  Wide product = multiplyExactly(y, head);
  Lanes result = exp(Wide{product.head, fma(y, logarithm.tail, product.tail)});
  Lanes isOne = equal(y, 0) | equal(x, 1) |
                (equal(magnitude, 1) & compare(CmpFPredicate::ORD, y, y));
  return select(isOne, 1, result);
}

static Lanes hasFraction(Lanes x) {
  return compare(CmpFPredicate::ONE, x.emit<math::TruncOp>(x.getValue()), x);
}

Lanes pow(Lanes x, Lanes y) {
  Lanes result = powOfMagnitude(x, y);
  Lanes whole = select(hasFraction(y * 0.5), copySign(result, x), result);
  Lanes broken = select((x < 0) & (x > -infinity), notANumber, result);
  return select(hasFraction(y), broken, whole);
}

Lanes powi(Lanes x, Lanes n) {
  Type i32 = x.getSite().builder.getI32Type();
  Lanes sign = x.asBits() & (n.convertTo(i32) << 31);
  // Past 2^31 every result is 0, 1 or infinite, and M-profile has no
  // instruction that converts an i64.
  if (getElementTypeOrSelf(n.getValue()).getIntOrFloatBitWidth() > 32)
    n = atMost(atLeast(n, signBit), ~signBit);
  Lanes magnitude = powOfMagnitude(x, n.convertTo(i32).toFloat());
  return (magnitude.asBits() | sign).asFloat();
}

} // namespace armature::vmath
