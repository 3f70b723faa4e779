// Copies lines whose elements take turns, or are repeated.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_DEINTERLEAVE_H
#define ARMATURE_LIB_KERNELS_WINDOW_DEINTERLEAVE_H

#include "armature/Kernels/VectorUnit.h"

namespace armature {

/// The most fields of a structure that one instruction loads or stores.
constexpr int64_t mostFields = 4;

/// Reads `count` structures of `fields` elements. Each of the first fields goes
/// to a line of its own in `to`, where it is repeated `repeats` times.
void deinterleaveLine(KernelBuilder &b, const VectorUnit &unit, Pointer from,
                      int64_t fields, ArrayRef<Pointer> to, int64_t repeats,
                      Index count);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_DEINTERLEAVE_H
