// The limits within which rewrites of float sums keep their accuracy.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ACCURACY_H
#define ARMATURE_DIALECT_ACCURACY_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// How many terms may be added up in f16. So many equal ones err by up to 0.8%,
/// and twice as many by twice as much.
constexpr int64_t mostF16Terms = 64;

/// On a contraction of f16 that sums in f32: the program asked only for a sum
/// in f16, so stretches of `mostF16Terms` may be added up in that.
constexpr StringLiteral narrowStretchesAttrName = "armature.narrow_stretches";

/// A scale whose magnitude lies between these may change places with another
/// factor, or with a sum. That can overflow or underflow only where the values
/// are near the ends of f32's range already.
constexpr double leastModerateScale = 0x1p-20, greatestModerateScale = 0x1p20;

inline bool isModerate(double scale) {
  return std::abs(scale) >= leastModerateScale &&
         std::abs(scale) <= greatestModerateScale;
}

/// Whether `output` of a linalg op is a 16-bit float that takes in too many
/// terms to be summed in its own type.
bool needsWideSum(OpOperand &output);

/// Whether a bias that is added to `output` afterwards may start its sum
/// instead. Each term then rounds at the magnitude of the bias.
bool mayStartFromBias(OpOperand &output);

/// Extends or rounds a float, or a vector of them, to `element`.
Value resizeFloat(ImplicitLocOpBuilder &b, Value value, Type element);

} // namespace armature

#endif // ARMATURE_DIALECT_ACCURACY_H
