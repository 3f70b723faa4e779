// One block of sums, kept in registers from start to finish.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_AARCH64_TILE_H
#define ARMATURE_LIB_KERNELS_AARCH64_TILE_H

#include "Panels.h"

namespace armature::aarch64 {

/// The rows of the left operand that a tile multiplies.
struct TileRows : RowBlock {
  /// Each row's first element. Unless interleaved, the depth stride is 1.
  SmallVector<Pointer> addresses;
  /// The same rows as [run][depth / group][row][group], in whole quads.
  std::optional<Pointer> interleaved;
};

struct TileColumns {
  Index first;
  int64_t vectors;
  /// How many columns there are, unless they fill the vectors.
  std::optional<Index> count;
  /// Whether a trip of the main loop takes several steps.
  bool unrolled = true;
};

/// The vectors of a tile must come in multiples of this: a row of the right
/// operand that is not packed yet feeds several at once.
inline int64_t getVectorUnit(const Multiplier &multiplier, const Panels &rhs) {
  int64_t rows = multiplier.getGroup() / rhs.group;
  return multiplier.takesPairs() ? std::min<int64_t>(rows, 2) : rows;
}

void emitTile(KernelBuilder &b, const Multiplier &multiplier,
              const Product &block, const Panels &rhs, const TileRows &rows,
              const TileColumns &columns);

} // namespace armature::aarch64

#endif // ARMATURE_LIB_KERNELS_AARCH64_TILE_H
