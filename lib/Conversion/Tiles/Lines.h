// Lines: the 1-D parts through which 2-D scalable vectors are read and written.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_TILES_LINES_H
#define ARMATURE_CONVERSION_TILES_LINES_H

#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/ArmSME/IR/ArmSME.h"

namespace armature::tiles {

/// Whether `type` is a vector with two or more scalable dimensions.
bool isTiled(Type type);
bool touchesTiles(Operation *op);
/// The ops that touch such vectors, each after the definitions that it uses. A
/// `vector.mask` stands for the op in it.
SmallVector<Operation *> getTileOpsInOrder(Operation *root);
SmallVector<int> getScalableDims(VectorType type);

/// The index `base * vscale + offset`. Along a scalable dimension the offset is
/// less than `span * vscale`; along a fixed one, `base` and `span` are zero.
struct Position {
  Index offset;
  int64_t base = 0;
  int64_t span = 0;

  /// A position that may be anywhere along dimension `dim` of `type`.
  static Position anywhere(VectorType type, int dim, Index offset);
  Index getIndex(KernelBuilder &b) const;
};

/// The `span * vscale` elements that start at a position and run along the
/// scalable dimension `lane`. Without a lane dimension, one element.
struct Line {
  static constexpr int noLane = -1;
  SmallVector<Position, 3> at;
  int lane = noLane;

  bool hasLanes() const { return lane != noLane; }
  Type getType(Type element) const;
  /// The same elements in a value whose dimension `i` is `dims[i]` of ours. A
  /// negative entry stands for index zero.
  Line project(ArrayRef<int> dims) const;
};

/// `count * vscale`.
Index scaled(KernelBuilder &b, int64_t count);
/// The conjunction of two conditions or masks, of which null means true.
Value conjoin(KernelBuilder &b, Value first, Value second);
/// Broadcasts `value` if it is a scalar and `line` has lanes.
Value spread(KernelBuilder &b, Value value, const Line &line);
/// The `lanes * vscale` lanes of `vector` from `first * vscale` on.
Value getLanes(KernelBuilder &b, Value vector, int64_t first, int64_t lanes);
/// Extends `vector` with zeros to `lanes * vscale` lanes.
Value padLanes(KernelBuilder &b, Value vector, int64_t lanes);

/// The mask with which the `sme` ops on slices of `tile` do as `mask` says. It
/// is null for all lanes, and has two lanes for each quadword.
Value fitSliceMask(ImplicitLocOpBuilder &b, Value mask, Value tile);

/// Cuts `type` into blocks: single indices of its fixed dimensions, and at most
/// `side * vscale` of its scalable ones. Gives the first line of each.
SmallVector<Line> getBlocks(VectorType type, int lane, int64_t side);

/// How a vector with two scalable dimensions is laid over a grid of tiles. A
/// tile at the grid's edge may be used in part.
class TileGrid {
public:
  /// Nothing if no tile holds the elements, or the dimensions are not two.
  static std::optional<TileGrid> get(VectorType type);

  VectorType getTileType() const { return tileType; }
  int64_t getSide() const { return tileType.getDimSize(0); }
  int64_t size() const;
  int getRowDim() const { return rowDim; }
  int getColumnDim() const { return columnDim; }
  int getOtherDim(int dim) const { return dim == rowDim ? columnDim : rowDim; }
  arm_sme::TileSliceLayout getLayout(int lane) const;

  Value read(KernelBuilder &b, ValueRange tiles, const Line &line) const;
  /// `line` must span one tile, or what is used of it.
  void write(KernelBuilder &b, MutableArrayRef<Value> tiles, const Line &line,
             Value vector) const;
  /// Sets one slice of one tile to the elements of a line.
  Value writeSlice(KernelBuilder &b, Value tile, Index slice, int lane,
                   Value vector) const;

private:
  /// A slice that holds a line's first element if `condition` is null or true.
  struct Slice {
    int64_t tile;
    Index index;
    Value condition;
  };
  SmallVector<Slice> locate(KernelBuilder &b, const Line &line) const;
  int64_t getExtent(int dim) const;
  Value readSlice(KernelBuilder &b, Value tile, Index slice, int lane) const;

  VectorType type, tileType;
  int rowDim = 0, columnDim = 0;
};

} // namespace armature::tiles

#endif // ARMATURE_CONVERSION_TILES_LINES_H
