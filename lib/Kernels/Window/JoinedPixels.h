// Joins the pixels of a line into one row, so that few channels fill vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// With channels last, neighbouring pixels follow one another in memory. So a
// vector can run on from one pixel into the next, if what depends only on the
// channel, such as a weight or a bias, is read from a *table* that repeats it:
//
//     input   r0 g0 b0 r1 | g1 b1 r2 g2 | b2 r3 g3 b3
//     table   r  g  b  r  g  b      The vectors read it from r, g and b on.

#ifndef ARMATURE_LIB_KERNELS_WINDOW_JOINEDPIXELS_H
#define ARMATURE_LIB_KERNELS_WINDOW_JOINEDPIXELS_H

#include "armature/Kernels/Product.h"

namespace armature {

/// Whether the pixels of a line follow one another in every operand.
bool canJoinPixels(Product product);

/// `product` with `pixels` of its rows in each row. That is all of a line,
/// unless there is only one. Its tables are yet to be built.
Product joinPixels(KernelBuilder &b, Product product, Index pixels);

/// The element type of each table. Each tap's weights are one.
SmallVector<Type> listTables(Product product);

/// Builds the tables of `joined`, and makes it read them. Each holds `length`
/// elements, and has room for `pitch`.
void buildTables(KernelBuilder &b, const VectorUnit &unit, Product &joined,
                 int64_t channels, Index length, int64_t pitch);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_JOINEDPIXELS_H
