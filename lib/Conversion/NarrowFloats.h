// Converts to and from narrow floats and long integers with integer arithmetic,
// on scalars and vectors alike.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_CONVERSION_NARROWFLOATS_H
#define ARMATURE_LIB_CONVERSION_NARROWFLOATS_H

#include "armature/Namespace.h"
#include "mlir/IR/Builders.h"

namespace armature {

/// Widens a float of at most 19 bits to f32, exactly.
Value widenToF32(ImplicitLocOpBuilder &b, Value narrow);

/// Rounds an f32 or f64 to the nearest `type`, with ties to even.
Value roundToNarrow(ImplicitLocOpBuilder &b, Value wide, FloatType type);

/// Converts an integer of any width to `type`, an f32 or f64. It is first cut
/// to `precision` bits, of which the last says whether any that went was set.
/// So a rounding to two bits fewer, or less, is as if it were the only one.
Value convertLongInteger(ImplicitLocOpBuilder &b, Value integer, bool isSigned,
                         FloatType type, unsigned precision);

/// Rounds an f64 toward zero, to an integer of over 64 bits.
Value truncateToLongInteger(ImplicitLocOpBuilder &b, Value wide, Type type);

} // namespace armature

#endif // ARMATURE_LIB_CONVERSION_NARROWFLOATS_H
