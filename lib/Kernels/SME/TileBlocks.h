// The register blocks of the outer-product kernel.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H
#define ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H

#include "KLoop.h"

namespace armature::sme {

/// The tiles of a register block. Any shape is right for any part of a product.
struct Shape {
  unsigned rows, columns;

  /// Vectors are loaded and moved in ones, twos and fours.
  unsigned getWidth() const { return llvm::bit_ceil(columns); }
  bool operator==(Shape other) const {
    return rows == other.rows && columns == other.columns;
  }
};

/// A cache block whose operands are ready to read.
struct ReadyBlock {
  Product product;
  Layout lhs, rhs;
  /// The whole product's. Where tuned, other blocks than the last along an axis
  /// are whole vectors; or else these are not constant.
  Index allRows, allColumns;
  /// What run time has found out about rows that are not constant: whether they
  /// fit in one tile.
  std::optional<bool> hasFewRows = std::nullopt;
};

/// Some of a block's rows or columns, from the start of a vector on.
struct Span {
  Index begin, end;
};

struct TileSchedule {
  Shape shape;
  /// The steps to a trip of the inner loop, and the most rows to a trip of a
  /// loop that starts or finishes the tiles.
  unsigned steps, rows;
};

/// Computes part of `block`.
void emitTileBlocks(KernelBuilder &b, const MatrixUnit &unit, ReadyBlock block,
                    const TileSchedule &schedule, Span rows, Span columns);

/// Computes all of `block`, in the shapes that suit its sizes.
void coverWithTiles(KernelBuilder &b, const MatrixUnit &unit, ReadyBlock block);

/// `size` modulo the expected words, if it is known.
inline std::optional<int64_t> getLastLanes(const MatrixUnit &unit, Index size) {
  if (!size.isConstant())
    return std::nullopt;
  return size.getConstant() % unit.getExpectedWords();
}

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H
