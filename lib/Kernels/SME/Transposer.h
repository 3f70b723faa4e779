// Transposes words through ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_TRANSPOSER_H
#define ARMATURE_LIB_KERNELS_SME_TRANSPOSER_H

#include "Slices.h"

namespace armature::sme {

/// Takes lanes that are contiguous in depth into the rows of ZA's tiles, and
/// stores the columns, which are steps. Its accesses count bytes.
class Transposer {
public:
  /// As many steps as the tiles take at once.
  struct Chunk {
    /// Where it begins: as a step, and as bytes into a lane.
    Index first, offset;
    /// Where tuned but not constant, it may exceed what the tiles hold.
    Index steps;
    /// For the loads. Zeros fill a last word that the depth ends in.
    GroupMask mask;
  };

  /// The rows in a straight line of code.
  static constexpr unsigned unroll = 16;

  Transposer(KernelBuilder &b, const MatrixUnit &unit) : b(b), unit(unit) {}

  void forEachChunk(Index depth, function_ref<void(const Chunk &)> body) const;

  /// Loads `count` evenly spaced lanes into the rows from `firstRow` on, which
  /// is 0 unless `count` is constant.
  void loadRows(Pointer first, const Stride &stride, Index count,
                const GroupMask &mask, int64_t firstRow = 0) const;
  /// Stores whole vectors one after another, to a multiple of four.
  void storeStrip(const Chunk &chunk, Pointer to) const;
  /// Stores the first `lanes` words of each column, `stride` words apart. Where
  /// tuned, the steps must be constant.
  void storeApart(const Chunk &chunk, Pointer to, const Stride &stride,
                  Index lanes) const;

private:
  KernelBuilder &b;
  const MatrixUnit &unit;
};

/// `pointer`, as one to bytes.
inline Pointer asBytes(KernelBuilder &b, Pointer pointer) {
  return {pointer.address, b.getI8Type()};
}

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_TRANSPOSER_H
