// What the plan stage knows of an op's operands, kept as attributes on the op
// for its expansion. Dropping one costs speed alone.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MATHFACTS_H
#define ARMATURE_DIALECT_MATHFACTS_H

#include "armature/Namespace.h"

namespace armature::vmath {

/// On `math.exp`: the argument is at most zero, or is NaN.
constexpr StringLiteral nonPositiveAttrName = "armature.non_positive";

/// On `tosa.apply_scale`: the least and the greatest shift, as an i32 array.
constexpr StringLiteral shiftsAttrName = "armature.shifts";

/// On `tosa.apply_scale`: the shift is `31 - amount`, and truncating that to i8
/// loses nothing.
constexpr StringLiteral precomputedAttrName = "armature.precomputed";

/// On `arith.extsi`: the greatest magnitude of its operand, as an i64.
constexpr StringLiteral boundAttrName = "armature.bound";

/// On `tosa.apply_scale`: its users treat all results up to zero alike.
constexpr StringLiteral rectifiedAttrName = "armature.rectified";

} // namespace armature::vmath

#endif // ARMATURE_DIALECT_MATHFACTS_H
