// The register blocks of the outer-product kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H
#define ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H

#include "KLoop.h"

namespace armature::sme {

/// How a register block arranges its tiles. Any shape is right for any part of
/// a product.
struct Shape {
  unsigned rows, columns;

  /// Vectors are loaded and moved in ones, twos and fours.
  unsigned getWidth() const { return llvm::bit_ceil(columns); }
};

/// The shapes that cover the cache blocks of `whole`, widest first.
SmallVector<Shape, 3> chooseShapes(const MatrixUnit &unit,
                                   const Product &whole);

/// Adds the product of two panels to `acc`.
void coverWithTiles(KernelBuilder &b, const MatrixUnit &unit,
                    ArrayRef<Shape> shapes, Panel lhs, Panel rhs,
                    Accumulation acc);

/// The cycles of that.
double estimateCover(const MatrixUnit &unit, ArrayRef<Shape> shapes,
                     const Workload &block, Layout lhs, Layout rhs);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H
