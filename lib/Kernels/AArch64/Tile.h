// One block of sums, kept in registers from start to finish.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_AARCH64_TILE_H
#define ARMATURE_LIB_KERNELS_AARCH64_TILE_H

#include "Panels.h"

namespace armature::aarch64 {

/// The rows of the left operand that a tile multiplies.
struct TileRows : RowBlock {
  /// Each row's first element. Unless they are packed, rows are contiguous
  /// along K.
  SmallVector<Pointer> addresses;
  /// The same rows as a panel, in whole quads.
  std::optional<Pointer> packed;
};

struct TileColumns {
  Index first;
  int64_t vectors;
  /// How many columns there are, unless they fill the vectors.
  std::optional<Index> count;
};

/// With fewer independent sums than this, multiply-adds wait for each other. So
/// a small tile keeps several sets of them, which its steps use in turn.
constexpr int64_t busySums = 8;

void emitTile(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns);

} // namespace armature::aarch64

#endif // ARMATURE_LIB_KERNELS_AARCH64_TILE_H
