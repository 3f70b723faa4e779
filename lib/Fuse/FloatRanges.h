// Bounds f32 values, from the constants and clamps that they come from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_FLOATRANGES_H
#define ARMATURE_LIB_FUSE_FLOATRANGES_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"

#include <cmath>

namespace armature {

/// Where the values that are not NaN lie.
struct FloatRange {
  double low = -INFINITY, high = INFINITY;
  bool mayBeNaN = true;

  double getMagnitude() const { return std::max(-low, high); }
  /// Whether no rounding or reordering on the way could have overflowed.
  bool isBounded() const { return getMagnitude() < 0x1p100; }
};

class FloatRanges {
public:
  /// For a scalar, or for all elements of a tensor. It looks back only so far,
  /// and remembers what it finds, so ask in program order.
  FloatRange get(Value value);

private:
  FloatRange ofArgument(BlockArgument argument);
  FloatRange ofResult(OpResult result);
  FloatRange ofSums(ContractionOp op);

  DenseMap<Value, FloatRange> known;
  unsigned depth = 0;
};

} // namespace armature

#endif // ARMATURE_LIB_FUSE_FLOATRANGES_H
