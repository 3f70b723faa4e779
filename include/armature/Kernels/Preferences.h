// What the kernels do fastest, for passes that shape a contraction before any
// kernel is chosen.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_PREFERENCES_H
#define ARMATURE_KERNELS_PREFERENCES_H

#include "armature/Kernels/VectorUnit.h"

namespace armature {

/// Whether the matrix unit multiplies operands of this type, as they are or
/// once they are widened. Its tiles are far wider than a vector.
bool canUseMatrixUnit(const VectorUnit &unit, Type operand, Type sum);

/// Whether the kernels can keep sums of this type in their vectors.
bool canAccumulate(const VectorUnit &unit, Type sum);

/// A wider type than `sum`, into which the kernels multiply integers of type
/// `operand` faster; or null.
Type findFasterIntegerSum(const VectorUnit &unit, Type operand, Type sum,
                          bool mixesSigns);

/// Whether the kernels multiply f16 faster into f16 than into f32.
bool prefersF16Sums(const VectorUnit &unit);

/// On a contraction: its constant bytes were given in four bits, and should be
/// stored so.
constexpr StringLiteral nibblesAttrName = "armature.nibbles";

/// Whether the two 4-bit codes of a byte decode faster as neighbours along N
/// than along K.
bool prefersPairsAlongN(const Target &target);

} // namespace armature

#endif // ARMATURE_KERNELS_PREFERENCES_H
