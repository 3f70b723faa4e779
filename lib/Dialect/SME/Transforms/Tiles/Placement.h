// Decides which tile of ZA holds each web, and over which ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_TILES_PLACEMENT_H
#define ARMATURE_DIALECT_SME_TRANSFORMS_TILES_PLACEMENT_H

#include "TileLiveness.h"

namespace armature::sme {

/// A web's stay in ZA over a run of sibling ops, or over the whole function.
/// Between its stays a web lives in memory, where only copies access it.
struct Stay {
  const Web *web = nullptr;
  Operation *first = nullptr, *last = nullptr;
  NodeRange range;
  ArrayRef<TileAccess> accesses;
  unsigned tile = 0;
  /// Whether the tile holds reserved data, to be set aside meanwhile.
  bool borrows = false;

  bool needsLoad() const { return web->liveIn.test(range.first); }
  bool needsStore() const;
};

/// Never fails: in the worst case a stay lasts for one op.
SmallVector<Stay> placeWebs(const TileLiveness &liveness);

/// Numbers the tiles of `function`, and expands its copies and spills.
void applyPlacement(FunctionOpInterface function, const TileLiveness &liveness,
                    ArrayRef<Stay> stays);

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_TILES_PLACEMENT_H
