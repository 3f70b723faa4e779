// The register blocks of the outer-product kernel.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_SME_TILEBLOCKS_H
#define ARMATURE_LIB_EMIT_SME_TILEBLOCKS_H

#include "Streams.h"

namespace armature::sme {

/// The tiles of a register block. Any shape is right for any part of a product.
struct Shape {
  unsigned rows, columns;

  /// Vectors are loaded and moved in ones, twos and fours.
  unsigned getWidth() const { return llvm::bit_ceil(columns); }
};

struct TileSchedule {
  Shape shape;
  Layout lhs, rhs;
  /// The steps to a trip of the inner loop.
  unsigned unroll;
  /// Whether the number of rows is known to be a multiple of four.
  bool rowsInFours;
};

/// Computes columns [begin, end) of `block`, whose factors are ready to read.
void emitTileBlocks(KernelBuilder &b, const MatrixUnit &unit,
                    const Product &block, const TileSchedule &schedule,
                    Index begin, Index end);

} // namespace armature::sme

#endif // ARMATURE_LIB_EMIT_SME_TILEBLOCKS_H
