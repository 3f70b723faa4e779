// The math functions on f32 lanes. docs/numerics.md gives their error bounds.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_MATH_FUNCTIONS_H
#define ARMATURE_LIB_MATH_FUNCTIONS_H

#include "Lanes.h"

namespace armature::vmath {

/// Adding this to a float below 2^22 rounds it to an integer, which the low
/// bits of the sum then hold.
constexpr double roundingOffset = 0x1.8p23;

/// A number with twice the precision of a float: `head + tail`.
struct Wide {
  Lanes head;
  Lanes tail;
};

/// The exact sum, if `larger` is zero or no smaller in magnitude.
inline Wide addExactly(Lanes larger, Lanes smaller) {
  Lanes sum = larger + smaller;
  return {sum, (larger - sum) + smaller};
}

inline Wide multiplyExactly(Lanes x, Lanes y) {
  Lanes product = x * y;
  return {product, fma(x, y, -product)};
}

// Exponential.cpp
Lanes exp(Lanes x);
/// Cheaper than exp, for an `x` that is at most zero or is NaN.
Lanes expOfNonPositive(Lanes x);
Lanes exp(Wide x);
Lanes exp2(Lanes x);
Lanes expm1(Lanes x);
/// 1 + e^x, or with `negate`, 1 + e^-x.
Lanes onePlusExp(Lanes x, bool negate);
/// 1 / (1 + e^x), the sigmoid of -x.
Lanes mirroredSigmoid(Lanes x);
/// y / (1 + e^x), or with `negate`, y / (1 + e^-x): the swish, if y is x.
Lanes gate(Lanes y, Lanes x, bool negate);

// Logarithm.cpp
Lanes log(Lanes x);
Lanes log2(Lanes x);
Lanes log1p(Lanes x);
Lanes pow(Lanes x, Lanes y);
/// x to the power of an integer of any width.
Lanes powi(Lanes x, Lanes n);

// Saturating.cpp
Lanes erf(Lanes x);
/// height * (1 + erf(slope * x)), with an error that is relative to `height`.
Lanes onePlusErf(Lanes x, double slope, double height);
Lanes tanh(Lanes x);

// Trigonometric.cpp
Lanes sin(Lanes x);
Lanes cos(Lanes x);

// Reciprocal.cpp
/// x / y within 2 ULP, for 1 <= y < 2^100.
Lanes divideInRange(Lanes x, Lanes y);
/// The correctly rounded x / y, where `y` is a scalar and `x` a vector.
Lanes divideByScalar(Lanes x, Lanes y);
Lanes rsqrt(Lanes x);

} // namespace armature::vmath

#endif // ARMATURE_LIB_MATH_FUNCTIONS_H
