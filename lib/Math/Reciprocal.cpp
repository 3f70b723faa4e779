// Quotients and reciprocal square roots, for units with slow ones or none.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Functions.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature::vmath {

using arith::CmpFPredicate;

Lanes divideInRange(Lanes x, Lanes y) {
  if (x.getPrimitives().hasDivideAndRoot)
    return x / y;
  // Negating the exponent field gives 1 / y within 5%. A step of third order
  // and one of second order follow.
  Lanes inverse = (0x7ef311c7 - y.asBits()).asFloat();
  Lanes error = fma(inverse, -y, 1);
  inverse = fma(inverse, fma(error, error, error), inverse);
  return x * fma(inverse, fma(inverse, -y, 1), inverse);
}

Lanes divideByScalar(Lanes x, Lanes y) {
  auto spread = [&](Lanes scalar) {
    return x.emit<vector::BroadcastOp>(x.getValue().getType(),
                                       scalar.getValue());
  };
  // Both sides shrink if the inverse would be denormal.
  Lanes shrink = select(abs(y) > 0x1p126, y.constant(0.25), 1);
  x = x * spread(shrink);
  y = y * shrink;
  // With a correctly rounded inverse, one correction rounds the quotient
  // correctly. Where there is nothing to correct, it would spoil zeros' signs
  // and infinities.
  Lanes inverse = spread(y.constant(1) / y);
  Lanes estimate = x * inverse;
  Lanes remainder = fma(estimate, spread(-y), x);
  Lanes corrected = fma(remainder, inverse, estimate);
  return select(compare(CmpFPredicate::ONE, corrected, estimate), corrected,
                estimate);
}

/// 1 / sqrt(x) to 8 bits, as Primitives::rsqrtEstimate gives it.
static Lanes estimateRsqrt(Lanes x) {
  if (Instruction instruction = x.getPrimitives().rsqrtEstimate)
    return apply(instruction, x);
  // Halving and negating the exponent field is within 3.5%.
  Lanes r = (0x5f375a86 - shiftInZeros(x.asBits(), 1)).asFloat();
  r = r * fma(x * r * r, -0.5, 1.5);
  // Flipping the exponent field exchanges zero and infinity.
  constexpr int32_t exponentField = 0x7f800000;
  Lanes flipped =
      ((x.asBits() & (signBit | exponentField)) ^ exponentField).asFloat();
  r = select((x >= 0x1p-126) & (x < infinity), r, flipped);
  return select(x >= 0, r, notANumber);
}

Lanes rsqrt(Lanes x) {
  const Primitives &primitives = x.getPrimitives();
  if (primitives.hasDivideAndRoot && !primitives.rsqrtEstimate)
    return x.constant(1) / x.emit<math::SqrtOp>(x.getValue());
  // r / sqrt(1 - error), by its Taylor series. The error is NaN just where the
  // estimate is already exact.
  Lanes r = estimateRsqrt(x);
  Lanes error = fma(x * r, -r, 1);
  Lanes refined = fma(r * error, polynomial(error, {0.5, 0.375, 0.3125}), r);
  return select(error > -1, refined, r);
}

} // namespace armature::vmath
