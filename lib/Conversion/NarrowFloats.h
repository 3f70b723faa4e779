// Converts to and from narrow floats with integer arithmetic, on scalars and
// vectors alike.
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

} // namespace armature

#endif // ARMATURE_LIB_CONVERSION_NARROWFLOATS_H
