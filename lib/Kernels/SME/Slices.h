// Loops over the slices of tiles, and the addresses that go with them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_SLICES_H
#define ARMATURE_LIB_KERNELS_SME_SLICES_H

#include "MatrixUnit.h"
#include "armature/Kernels/Chunks.h"
#include "armature/Kernels/Cursor.h"

namespace armature::sme {

/// The stride of `count` vectors of `type`, which needs no register.
Stride getVectorStride(KernelBuilder &b, const MatrixUnit &unit,
                       VectorType type, unsigned count);

/// A loop whose index selects slices of ZA. The index is opaque, as a slice's
/// must be, so that it can stay in the register that selects them.
Values forEachSlice(KernelBuilder &b, Index begin, Index end, int64_t step,
                    ValueRange carried, KernelBuilder::LoopBody body);

/// The first rows of some neighbouring tiles.
struct TileRows {
  /// From 1 to the rows of a tile.
  Index count;
  Index firstTile = 0;
  /// Null if the rows have no address.
  Pointer memory = {};
  const Stride *stride = nullptr;
};

/// Takes a row's number, its first vector of ZA, and its address.
using RowBody = function_ref<void(Index, Index, Pointer)>;

/// Visits `rows`. A trip takes at most `unroll`, which is a power of two.
/// A count that is not constant must be less than a tile's, unless `unroll` is.
void forEachRow(KernelBuilder &b, const MatrixUnit &unit, const TileRows &rows,
                unsigned unroll, RowBody body);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_SLICES_H
