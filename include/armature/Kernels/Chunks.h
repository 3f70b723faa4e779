// Cuts a length into whole chunks and a tail.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_CHUNKS_H
#define ARMATURE_KERNELS_CHUNKS_H

#include "armature/Kernels/Builder.h"

namespace armature {

/// A length that is cut into chunks: 10 in chunks of 4 is 4, 4 and a tail of 2.
/// Each method calls `body` with a chunk's start and length. They differ in how
/// many copies of it they emit, and so in what each copy knows.
struct Chunks {
  Index total, size;
  /// `total % size`, if that is known although `total` is not. `total` may also
  /// turn out to have no tail.
  std::optional<int64_t> rest = std::nullopt;

  /// One copy for all chunks. A `size` of 0 makes a single chunk.
  void forEachAlike(KernelBuilder &b,
                    function_ref<void(Index, Index)> body) const;

  /// If `size` is constant, one copy for whole chunks and one for the tail.
  void forEach(KernelBuilder &b, function_ref<void(Index, Index)> body) const;

  /// Every copy has a constant length. A tail that is not known is cut into the
  /// `smaller` lengths, which end in 1.
  void forEachConstant(KernelBuilder &b,
                       function_ref<void(Index, int64_t)> body,
                       ArrayRef<int64_t> smaller = {1}) const;
};

/// The multiple of `unit`, up to `most`, that cuts `length` into the fewest
/// chunks, all nearly alike: 10 in chunks of up to 8 is 5 and 5.
inline int64_t getEvenChunk(int64_t length, int64_t most, int64_t unit = 1) {
  int64_t units = std::max<int64_t>(llvm::divideCeilSigned(length, unit), 1);
  int64_t chunks =
      llvm::divideCeilSigned(units, std::max<int64_t>(most / unit, 1));
  return llvm::divideCeilSigned(units, chunks) * unit;
}

} // namespace armature

#endif // ARMATURE_KERNELS_CHUNKS_H
