// Makes columns of a whole line's channels, where one pixel's would leave much
// of a short vector empty.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_JOINEDPIXELS_H
#define ARMATURE_LIB_KERNELS_WINDOW_JOINEDPIXELS_H

#include "armature/Kernels/Product.h"

namespace armature {

/// The product with lines as its rows, if the pixels of a line follow one
/// another and vectors of `lanes` gain by it. What all rows share has still to
/// go through the two functions below.
std::optional<Product> joinPixels(const Product &product, int64_t lanes);

/// Copies what all rows of `joined` share to tables, in which `lanes` elements
/// go on from any of the `channels`.
void repeatChannels(KernelBuilder &b, Product &joined, int64_t channels,
                    int64_t lanes);

/// `joined`, as it is for the vector that begins at `column`.
Product alignChannels(KernelBuilder &b, Product joined, int64_t channels,
                      Index column);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_JOINEDPIXELS_H
