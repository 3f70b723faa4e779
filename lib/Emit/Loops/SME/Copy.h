// A nest that only moves elements, and the ways in which SME can move them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_SME_COPY_H
#define ARMATURE_LIB_EMIT_LOOPS_SME_COPY_H

#include "../../../Kernels/SME/Slices.h"
#include "../LoopNest.h"

namespace armature::sme {

/// A batch of matrices to copy. Each row is contiguous in the source. The
/// target has either its rows or its columns contiguous.
struct Copy {
  /// Its operands are the source and the target, as integers of 1 to 16 bytes.
  LoopNest nest;
  unsigned rowLoop = 0, columnLoop = 0;
  /// Of rows that stay contiguous: a loop along which they follow each other in
  /// the source, two to eight in a group of vectors of the usual length.
  std::optional<unsigned> runLoop = std::nullopt;

  const Access &getSource() const { return nest.operands.front(); }
  const Access &getTarget() const { return nest.operands.back(); }
  Type getElement() const { return getSource().base.element; }
  Index getRows() const { return nest.loops[rowLoop].size; }
  Index getColumns() const { return nest.loops[columnLoop].size; }

  /// Emits `body` with the first elements of each source and target matrix,
  /// under all loops but those above.
  void forEachMatrix(KernelBuilder &b,
                     function_ref<void(Pointer, Pointer)> body) const;
};

// Each of these runs within `MatrixUnit::enter`, on a unit whose words are the
// elements.

/// Loads rows into ZA's tiles, and stores their columns.
void transposeTiles(KernelBuilder &b, MatrixUnit &unit, const Copy &copy);
/// Transposes dense records of two to four fields, which are the source's rows
/// with `splits`, or else the target's columns.
void transposeRecords(KernelBuilder &b, MatrixUnit &unit, const Copy &copy,
                      bool splits);
/// Copies rows that stay contiguous.
void moveRows(KernelBuilder &b, MatrixUnit &unit, const Copy &copy);

} // namespace armature::sme

#endif // ARMATURE_LIB_EMIT_LOOPS_SME_COPY_H
