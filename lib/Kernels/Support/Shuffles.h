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

/// A fixed vector of `count` lanes. Lane i is lane `pick(i)` of `x` followed by
/// `y`.
Value pickLanes(KernelBuilder &b, Value x, Value y, int64_t count,
                function_ref<int64_t(int64_t)> pick);

/// Interleaves the elements of a power of two of vectors.
Values zipAll(KernelBuilder &b, Values vectors);

/// The lower or the upper half of a vector's lanes.
Value getHalf(KernelBuilder &b, Value whole, bool upper);

/// One vector with the lanes of each of `parts` in turn.
Value concatenate(KernelBuilder &b, ValueRange parts);

/// A fixed `vector` lengthened to a register, whose other lanes do not matter.
Value fillRegister(KernelBuilder &b, Value vector);

/// Transposes a square whose rows are vectors, of which there are a power of
/// two. Scalable vectors hold one square in each 128 bits.
void transposeSquare(KernelBuilder &b, MutableArrayRef<Value> rows);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_SHUFFLES_H
