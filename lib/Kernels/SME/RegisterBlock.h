// A block of sums that the four tiles of ZA hold.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_REGISTERBLOCK_H
#define ARMATURE_LIB_KERNELS_SME_REGISTERBLOCK_H

#include "KLoop.h"

namespace armature::sme {

/// How a register block arranges its tiles. Any shape is right for any part of
/// a product.
struct Shape {
  unsigned rows, columns;

  /// Vectors are loaded and moved in ones, twos and fours.
  unsigned getWidth() const { return llvm::bit_ceil(columns); }
};

/// Gives the tiles their first values, adds one outer product to each at every
/// step of K, and runs the epilogue on their rows.
///
/// A *slice* is the same row of all the tiles, which one move carries. It is
/// named by its first vector in ZA.
class RegisterBlock {
public:
  RegisterBlock(KernelBuilder &b, const MatrixUnit &unit, Shape shape,
                const Panel &lhs, const Panel &rhs, const Accumulation &acc,
                Index row, Index column);

  /// Gives the tiles their first values, unless the block above has done so.
  void start() const;
  /// `sideWork` runs among the outer products; see `forEachStep`.
  void multiply(function_ref<void(Index)> sideWork) const;

  /// Both empty the tiles, and refill each slice for the block below as soon as
  /// it is free. The first runs the epilogue. The second only sets the sums
  /// aside in `buffer`, which is as large as ZA.
  void finish() const;
  void setAside(Pointer buffer) const;

  /// The epilogue of the block's columns.
  GroupEpilogue prepare(const Epilogue &epilogue) const;
  /// Runs `epilogue` on a slice that the block above has set aside.
  void finishAbove(const GroupEpilogue &epilogue, Pointer buffer,
                   Index slice) const;

  /// The first row of the block below, and whether there is such a block.
  Index getRowBelow() const { return b.add(row, getHeight()); }
  Value hasBlockBelow() const { return b.less(getRowBelow(), lhs.lanes); }

private:
  Index getHeight() const { return b.mul(unit.words, shape.rows); }
  /// A single-vector MOVA merges into its destination, and so depends on the
  /// register's old value. A slice is therefore at least two vectors.
  unsigned getSliceSize() const {
    return std::max(llvm::bit_ceil(shape.rows) * shape.getWidth(), 2U);
  }
  /// Calls `body` with each tile, and its row and column in the shape.
  void forEachTile(function_ref<void(Value, unsigned, unsigned)> body) const;
  void forEachUsedSlice(function_ref<void(Index)> body) const;

  /// Whether `init` is written slice by slice, and not to whole tiles.
  bool startsBySlices(const Init &init) const;
  /// The row that `init` gives to all rows, or nothing if they differ.
  Values loadSharedRow(const Init &init) const;
  /// Writes a slice of the block whose first row is `top`.
  void startSlice(const Init &init, const Values &sharedRow, Index top,
                  Index slice) const;
  /// Calls `body` with each slice and its sums, and then refills the slice.
  void drain(function_ref<void(Index, const Values &)> body) const;
  /// Stores a slice of the block whose first row is `top`.
  void storeSlice(const GroupEpilogue &epilogue, const Matrix &output,
                  Index top, Index slice, ArrayRef<Value> sums) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  Shape shape;
  const Panel &lhs, &rhs;
  const Accumulation &acc;
  Index row, column, columns;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_REGISTERBLOCK_H
