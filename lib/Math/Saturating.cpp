// The odd functions that level off at 1: erf and tanh.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Coefficients.h"
#include "Functions.h"

namespace armature::vmath {

Lanes erf(Lanes x) {
  // erf = 1 - (1 - w)^8 for a w that a short polynomial gives. Each of three
  // steps squares 1 - w without forming it, so small results keep their
  // precision and no result exceeds 1. They start from 8w, and halve the
  // excess.
  Lanes a = atMost(abs(x), 4);
  Lanes w = a * polynomial(a, coefficients::erfRoot);
  for (double factor : {-1.0 / 16, -1.0 / 8, -1.0 / 4})
    w = fma(w * factor, w, w);
  return copySign(w, x);
}

Lanes onePlusErf(Lanes x, double slope, double height) {
  // Beside 1, a small erf needs no precision of its own, so 1 - w is squared as
  // it is. The slope goes into the coefficients.
  SmallVector<float> terms = {1};
  double factor = -1.0 / 8;
  for (float coefficient : coefficients::erfRoot)
    terms.push_back(static_cast<float>(coefficient * (factor *= slope)));
  Lanes root = polynomial(atMost(abs(x), 4 / slope), terms);
  root = root * root;
  root = root * root;
  return fma(copySign(fma(-root, root, 1), x), height, height);
}

Lanes tanh(Lanes x) {
  // By 10 the quotient is clearly above 1, so large arguments give exactly 1.
  Lanes a = atMost(abs(x), 10);
  Lanes square = a * a;
  Lanes numerator = a * polynomial(square, coefficients::tanhNumerator);
  Lanes denominator = polynomial(square, coefficients::tanhDenominator);
  return copySign(atMost(divideInRange(numerator, denominator), 1), x);
}

} // namespace armature::vmath
