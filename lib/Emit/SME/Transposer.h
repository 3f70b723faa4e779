// Transposes words through ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_SME_TRANSPOSER_H
#define ARMATURE_LIB_EMIT_SME_TRANSPOSER_H

#include "Slices.h"

namespace armature::sme {

/// Takes lanes that are contiguous in depth into the rows of ZA's tiles, and
/// stores the columns, which are steps. Its accesses count bytes.
class Transposer {
public:
  /// Loads rows, from `offset` bytes into each lane on, with `mask`.
  using Loader = function_ref<void(Index offset, const GroupMask &mask)>;
  /// Stores the first `count` columns, which are the steps from `first` on.
  using Storer = function_ref<void(Index first, Index count)>;

  /// The rows in a straight line of code.
  static constexpr unsigned unroll = 16;

  Transposer(KernelBuilder &b, const MatrixUnit &unit) : b(b), unit(unit) {}

  /// Transposes up to a tile's height of lanes, as many steps at a time as fit.
  /// Zeros fill a last word that `depth` ends in.
  void transpose(Index depth, Loader load, Storer store) const;

  /// Loads `count` evenly spaced lanes into the rows from `firstRow` on, which
  /// is 0 unless `count` is constant.
  void loadRows(Pointer first, const Stride &stride, Index count,
                const GroupMask &mask, int64_t firstRow = 0) const;
  /// Stores whole vectors one after another, to a multiple of four.
  void storeStrip(Index count, Pointer to) const;
  /// Stores the first `lanes` words of each column, `stride` words apart.
  void storeApart(Index count, Pointer to, const Stride &stride,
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

#endif // ARMATURE_LIB_EMIT_SME_TRANSPOSER_H
