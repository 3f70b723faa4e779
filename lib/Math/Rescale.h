// Recognition and analysis of fixed-point rescales.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_MATH_RESCALE_H
#define ARMATURE_LIB_MATH_RESCALE_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace armature::vmath {

/// The shift that a doubling multiply does by itself.
constexpr int doublingShift = 31;

/// Both ends belong to the interval.
struct Interval {
  int64_t least;
  int64_t greatest;
};

/// The constant behind `value`, which may be an element of a constant operand
/// of a linalg op. Null if there is none, or if it is a scalar.
DenseIntElementsAttr getConstantElements(Value value);

/// The shifts that `op` may see: at worst, all the legal ones.
Interval getShifts(tosa::ApplyScaleOp op);

/// What some steps make of a value: `min(max(value + offset, least),
/// greatest)`.
struct Clamp {
  int64_t offset = 0;
  std::optional<int64_t> least, greatest;
  SmallVector<Operation *> steps;
};

/// Follows the only use of `op` through additions, minima and maxima with small
/// constants. It takes no step unless the shifts exceed 31: results then take
/// at most 31 bits, so that none of these wraps.
Clamp followClamp(tosa::ApplyScaleOp op);

/// The signed values of `value`, if it comes from a constant.
std::optional<Interval> getConstantInterval(Value value);

/// Whether the users of `op` treat all results up to zero alike, as a ReLU
/// does.
bool isRectified(tosa::ApplyScaleOp op);

/// The steps that take a rescale's result to a byte: add a zero point, clamp,
/// and truncate.
struct ByteResult {
  int64_t zeroPoint;
  /// All within the signed bytes, or all within the unsigned ones.
  Interval bounds;
  /// In order, up to the truncation.
  SmallVector<Operation *> steps;
};

/// Those steps, if nothing else uses `op` and its shifts exceed 31.
std::optional<ByteResult> matchByteResult(tosa::ApplyScaleOp op);

/// Replaces each `(a * b + half) >> shift` on i64 values that come from i32
/// with a `tosa.apply_scale`.
void raiseWideRescales(Operation *root);

} // namespace armature::vmath

#endif // ARMATURE_LIB_MATH_RESCALE_H
