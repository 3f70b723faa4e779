// Winograd's algorithm F(m x m, 3 x 3), which computes a tile of m x m outputs
// from a patch of (m + 2) x (m + 2) inputs with one multiply for each input:
//
//     tile = At [(G filter Gt) * (Bt patch B)] A
//
// Summed over the channels, the multiplies become one product of matrices for
// each point of the patch, whose rows are the tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_WINOGRAD_WINOGRAD_H
#define ARMATURE_LIB_FUSE_WINOGRAD_WINOGRAD_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Kernels/VectorUnit.h"

namespace armature::winograd {

/// The side of a filter.
constexpr int64_t taps = 3;

/// One of the two directions of an image.
struct Direction {
  /// The contraction's dimensions along the output, and along the filter.
  unsigned loop, tapLoop;
  int64_t outputs;
  /// The input's index under the first tap of the first output. It is negative
  /// in the padding.
  int64_t origin;
  /// The places from `origin` that the filter reads and that are not padding.
  int64_t begin, end;
};

/// A contraction on memrefs, seen as a convolution with a 3 x 3 filter.
struct Convolution {
  ContractionOp op;
  Direction y, x;
  unsigned channelLoop, filterLoop;
  std::optional<unsigned> imageLoop;
  /// Only `images` may be dynamic.
  int64_t images, channels, filters;
  /// The constant that the right operand views.
  ElementsAttr weights;
};

/// Returns what keeps `op` from being such a convolution, or else fills in
/// `found` and returns nothing.
StringRef matchConvolution(ContractionOp op, SymbolTable &symbols,
                           Convolution &found);

/// How a convolution is cut into tiles, and those into bands.
struct Tiling {
  Tiling(const Convolution &convolution, int64_t side, const Tuning &tuning);

  /// Of a tile, and of the patch of inputs under it.
  int64_t side, patch;
  /// The tiles of an image.
  int64_t rows, columns;
  /// The rows of tiles that one product takes. They may be of several images.
  int64_t bandRows;
  /// The transformed weights, and all temporaries.
  int64_t weightBytes, temporaryBytes;

  int64_t getBandTiles() const { return bandRows * columns; }
};

double estimateDirectCycles(const Convolution &convolution,
                            const VectorUnit &unit);
double estimateCycles(const Convolution &convolution, const Tiling &tiling,
                      const VectorUnit &unit);

/// Bt times a row or column of a patch.
Values transformInputs(ImplicitLocOpBuilder &b, ValueRange inputs);
/// At times a row or column of sums.
Values transformSums(ImplicitLocOpBuilder &b, ValueRange sums);
/// G filter Gt of every filter and channel, as patch x patch x filters x
/// channels.
DenseElementsAttr transformWeights(const Convolution &convolution,
                                   int64_t patch);

/// Builds the loop over bands at `b`. `weights` holds what transformWeights
/// gave.
void buildBands(ImplicitLocOpBuilder &b, const Convolution &convolution,
                const Tiling &tiling, Value weights);

} // namespace armature::winograd

#endif // ARMATURE_LIB_FUSE_WINOGRAD_WINOGRAD_H
