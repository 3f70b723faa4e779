// Moves elements between the lanes of NEON or SVE registers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_SHUFFLES_H
#define ARMATURE_LIB_KERNELS_SUPPORT_SHUFFLES_H

#include "armature/Kernels/Builder.h"

namespace armature {

/// Of `abcd` and `ABCD`, a Zip makes `aAbB` and `cCdD`, an Unzip makes `acAC`
/// and `bdBD`, and a Transpose makes `aAcC` and `bBdD`.
enum class Shuffle { Zip, Unzip, Transpose };

/// Both results, where elements are taken to be `bits` wide: at least as wide
/// as they are.
std::array<Value, 2> shuffle(KernelBuilder &b, Shuffle kind, Value x, Value y,
                             unsigned bits);

/// One vector with the lanes of each of `parts` in turn.
Value concatenate(KernelBuilder &b, ValueRange parts);

/// Transposes a square whose rows are vectors, of which there are a power of
/// two. Scalable vectors hold one square in each 128 bits.
void transposeSquare(KernelBuilder &b, MutableArrayRef<Value> rows);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_SHUFFLES_H
