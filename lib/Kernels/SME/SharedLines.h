// Packs a convolution's input once for all rows of its filter.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_SHAREDLINES_H
#define ARMATURE_LIB_KERNELS_SME_SHAREDLINES_H

#include "Packing.h"

namespace armature::sme {

/// In a convolution, M counts pixels and the outer K counts the filter's rows.
/// A *line* is a row of the image. Output line y under filter row r reads the
/// same input line as output line y+1 under filter row r-1. So the lines are
/// transposed once, into a *plane*, and each row of the filter starts one line
/// further into it:
///
///     plane:          line 0   line 1   line 2   line 3
///     filter row 0:   output 0 output 1
///     filter row 1:            output 0 output 1
///     filter row 2:                     output 0 output 1
///
/// With a vertical stride of 2, only every second row of the filter meets the
/// same lines. Each such *phase* has planes of its own. With three filter rows,
/// `phases` is 2 and `shift` is 1: rows 0 and 2 share a plane, one line apart,
/// and row 1 has its own.
class SharedLines {
public:
  /// Null unless the geometry is static, and some rows of the filter share.
  static std::optional<SharedLines> find(const MatrixUnit &unit,
                                         const Product &whole);

  /// For blocks of up to `pixels`.
  int64_t getScratchWords(int64_t pixels) const {
    return phases * planesPerPhase * steps * getPitch(pixels);
  }
  /// The cycles of `pack` for so many pixels.
  double estimateCycles(const MatrixUnit &unit, int64_t pixels) const;
  /// Copies `panel`, which is whole lines of one image and all of K, to a
  /// `scratch` that was sized for `mostPixels`. Returns the copy.
  Panel pack(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
             Pointer scratch, int64_t mostPixels) const;

  /// The pixels of a line of the output; and of an image, if there are several.
  int64_t width = 0, imagePixels = 0;

private:
  /// The pixels beyond a block's own that the later rows of `phase` reach.
  int64_t getExtraPixels(int64_t phase) const {
    return (filterRows - 1 - phase) / phases * shift * width;
  }
  /// The distance in words between consecutive steps of a plane. Stores are
  /// faster if it is a whole number of vectors.
  int64_t getPitch(int64_t pixels) const {
    return llvm::alignTo(pixels + getExtraPixels(0), alignment);
  }

  int64_t lineStride = 0, steps = 0, alignment = 0;
  /// The filter's rows are the outermost axis of the outer K. Each position of
  /// its other axes has a plane in every phase.
  int64_t filterRows = 0, planesPerPhase = 1;
  /// `shift` is the lines between consecutive filter rows of a phase.
  int64_t phases = 0, shift = 0;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_SHAREDLINES_H
