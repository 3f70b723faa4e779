// Transposes words through ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_TRANSPOSER_H
#define ARMATURE_LIB_KERNELS_SME_TRANSPOSER_H

#include "MatrixUnit.h"

namespace armature::sme {

/// Loads rows of memory into the rows of up to four tiles, which lie side by
/// side, and stores the tiles' columns. With vectors of two words:
///
///               tile 0   tile 1
///     row a:    a0 a1    a2 a3       columns: a0 b0, a1 b1, a2 b2, a3 b3
///     row b:    b0 b1    b2 b3
class Transposer {
public:
  /// As much of the rows as the tiles take at once.
  struct Chunk {
    /// Its first word in each row, and its words.
    Index first, words;
    /// For the loads. Zeros fill a last word that the row ends in.
    GroupMask mask;
  };

  Transposer(KernelBuilder &b, const MatrixUnit &unit) : b(b), unit(unit) {}

  /// Cuts rows of `elements` operands into chunks.
  void forEachChunk(Index elements,
                    function_ref<void(const Chunk &)> body) const;
  /// Loads a chunk of `count` rows into the tiles' rows from `firstRow` on. It
  /// begins at `first`, and `stride` counts the elements of that.
  void loadRows(const Chunk &chunk, Pointer first, Index stride, Index count,
                Index firstRow = 0) const;
  /// Stores whole columns one after another, and up to three too many.
  void storeStrip(const Chunk &chunk, Pointer to) const;
  /// Stores the first `count` words of each column, `stride` words apart.
  void storeApart(const Chunk &chunk, Pointer to, Index stride,
                  Index count) const;

  /// The cycles for `rows` rows of `elements`, of which the stores are aligned.
  static double estimateCycles(const MatrixUnit &unit, int64_t rows,
                               int64_t elements, bool storesApart);

private:
  /// Calls `body` with a tile, every `step`th of its columns, and an address
  /// that moves by `stride` each time.
  void forEachColumn(const Chunk &chunk, unsigned step, Pointer to,
                     Index stride,
                     function_ref<void(Value, Value, Pointer)> body) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_TRANSPOSER_H
