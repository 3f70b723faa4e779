// Adds vectors of integers or floats.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_SUMS_H
#define ARMATURE_LIB_KERNELS_SUPPORT_SUMS_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

inline Value addSums(KernelBuilder &b, Value x, Value y) {
  return vector::makeArithReduction(b, b.getLoc(), vector::CombiningKind::ADD,
                                    x, y);
}

/// The vector of `type` that changes no sum: zero, or -0.0.
inline Value getEmptySum(KernelBuilder &b, VectorType type) {
  return isa<FloatType>(type.getElementType()) ? getNegativeZero(b, type)
                                               : b.zero(type);
}

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_SUMS_H
