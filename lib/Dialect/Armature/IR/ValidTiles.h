// Which tiles a contraction has. Nothing here creates IR.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_ARMATURE_IR_VALIDTILES_H
#define ARMATURE_LIB_DIALECT_ARMATURE_IR_VALIDTILES_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"

namespace armature::tiling {

using Indices = SmallVector<OpFoldResult>;

inline AffineMap getMap(ContractionOp op, unsigned operand) {
  return cast<AffineMapAttr>(op.getIndexingMaps()[operand]).getValue();
}

inline bool isReduced(ContractionOp op, unsigned dimension) {
  return !op.getOutputMap().isFunctionOfDim(dimension);
}

/// What is known at compile time of a tile, along one dimension.
struct Extent {
  bool isCut;
  /// The offset is a multiple of this, and so is 0 if this is.
  int64_t alignment;
  bool hasStaticSize;
};

/// Whether two sizes or offsets are known to be the same.
bool areEqual(OpFoldResult a, OpFoldResult b);

SmallVector<Extent> getExtents(ContractionOp op, ArrayRef<OpFoldResult> offsets,
                               ArrayRef<OpFoldResult> sizes);

/// Whether `index` depends on a dimension that the tile does not span.
bool isCut(AffineExpr index, ArrayRef<Extent> extents);

/// Why there can be no such tile, or nothing.
StringRef findObstacle(ContractionOp op, ArrayRef<Extent> extents);

/// Finds the tile of `op` that takes exactly the given slice of each of some
/// operands, one of which may be the output.
LogicalResult findTileOfSlices(ContractionOp op, ArrayRef<unsigned> operands,
                               ArrayRef<Indices> sliceOffsets,
                               ArrayRef<Indices> sliceSizes,
                               SmallVectorImpl<OpFoldResult> &offsets,
                               SmallVectorImpl<OpFoldResult> &sizes);

} // namespace armature::tiling

#endif // ARMATURE_LIB_DIALECT_ARMATURE_IR_VALIDTILES_H
