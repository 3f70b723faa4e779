// Sine and cosine, over the whole range of floats.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Coefficients.h"
#include "Functions.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/Support/MathExtras.h"

namespace armature::vmath {

namespace {
/// An angle of `quadrant` times pi/2, plus `remainder`. Only the two low bits
/// of `quadrant` count.
struct Angle {
  Lanes quadrant;
  Lanes remainder;
};
} // namespace

/// Angles from 2^16 up are too large for three floats of pi/2.
constexpr int largeExponent = 16;

static Angle reduceSmall(Lanes x) {
  Lanes rounded = fma(x, 2 / llvm::numbers::pi, roundingOffset);
  Lanes n = rounded - roundingOffset;
  for (float part : coefficients::halfPi)
    x = fma(n, -part, x);
  return {rounded.asBits(), x};
}

/// The 96 bits of 2/pi that start `position` bits into its table.
static SmallVector<Lanes> selectWindow(Lanes position) {
  auto words =
      llvm::map_to_vector(coefficients::twoOverPiBits, [&](uint32_t word) {
        return position.constant(word);
      });
  for (unsigned distance : {2, 1}) {
    Lanes stays = equal(position & (32 * distance), 0);
    for (unsigned i = 0; i + distance < words.size(); ++i)
      words[i] = select(stays, words[i], words[i + distance]);
    words.pop_back_n(distance);
  }
  Lanes shift = position & 31;
  for (unsigned i = 0; i + 1 < words.size(); ++i)
    words[i] = (words[i] << shift) |
               shiftInZeros(shiftInZeros(words[i + 1], 1), 31 - shift);
  words.pop_back();
  return words;
}

/// Payne and Hanek's reduction: x * 2/pi modulo 4, in 64-bit fixed point. The
/// earlier bits of 2/pi would add only whole turns.
static Angle reduceLarge(Lanes x) {
  constexpr int32_t leadingBit = 1 << mantissaBits;
  Lanes mantissa = (x.asBits() & (leadingBit - 1)) | leadingBit;
  SmallVector<Lanes> window =
      selectWindow((x.asBits() >> mantissaBits) - (127 + largeExponent));
  Lanes middle = mantissa * window[1];
  Lanes low = middle + mulHighUnsigned(mantissa, window[2]);
  Lanes high = mantissa * window[0] + mulHighUnsigned(mantissa, window[1]);
  high =
      select(compare(arith::CmpIPredicate::ult, low, middle), high + 1, high);

  // Both words become signed, so that a small fraction does not cancel.
  high = high - (low >> 31);
  Lanes quadrant = (high + (1 << 29)) >> 30;
  high = high - (quadrant << 30);
  Lanes head = high.toFloat();
  Lanes tail = fma(low.toFloat(), 0x1p-32, (high - head.toInteger()).toFloat());
  double unit = coefficients::halfPi[0] * 0x1p-30;
  double unitTail = coefficients::halfPi[1] * 0x1p-30;
  return {quadrant, fma(head, unit, fma(tail, unit, head * unitTail))};
}

/// Whether any lane is set, or null for shapes that have no cheap answer.
static Value anyLane(Lanes mask) {
  auto type = dyn_cast<VectorType>(mask.getValue().getType());
  if (!type)
    return mask.getValue();
  if (type.getRank() != 1)
    return nullptr;
  return mask
      .emit<vector::ReductionOp>(vector::CombiningKind::OR, mask.getValue())
      .getValue();
}

/// Reduces an `x` that is not negative. Large angles are rare, so their long
/// reduction is behind a branch.
static Angle reduce(Lanes x) {
  Site &site = x.getSite();
  Angle small = reduceSmall(x);
  Lanes isLarge = x >= (1 << largeExponent);
  auto reduceBoth = [&]() -> Angle {
    Angle large = reduceLarge(x);
    Lanes chosen = isLarge & (x < infinity);
    return {select(chosen, large.quadrant, small.quadrant),
            select(chosen, large.remainder, small.remainder)};
  };
  Value anyLarge = anyLane(isLarge);
  if (!anyLarge)
    return reduceBoth();

  auto yield = [&](Angle angle) {
    scf::YieldOp::create(
        site.builder, site.loc,
        ValueRange{angle.quadrant.getValue(), angle.remainder.getValue()});
  };
  auto branch = scf::IfOp::create(
      site.builder, site.loc, anyLarge,
      [&](OpBuilder &, Location) { yield(reduceBoth()); },
      [&](OpBuilder &, Location) { yield(small); });
  return {{site, branch.getResult(0)}, {site, branch.getResult(1)}};
}

static Lanes sinOf(Angle angle) {
  Lanes r = angle.remainder;
  Lanes square = r * r;
  Lanes sine = fma(r * square, polynomial(square, coefficients::sinTail), r);
  Lanes cosine = fma(square, polynomial(square, coefficients::cosTail), 1);
  Lanes result = select(equal(angle.quadrant & 1, 0), sine, cosine);
  return (result.asBits() ^ ((angle.quadrant << 30) & signBit)).asFloat();
}

Lanes sin(Lanes x) {
  return (sinOf(reduce(abs(x))).asBits() ^ (x.asBits() & signBit)).asFloat();
}

Lanes cos(Lanes x) {
  Angle angle = reduce(abs(x));
  return sinOf({angle.quadrant + 1, angle.remainder});
}

} // namespace armature::vmath
