// The offsets of a convolution's pixels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_PIXELTABLE_H
#define ARMATURE_LIB_KERNELS_SME_PIXELTABLE_H

#include "MatrixUnit.h"

namespace armature::sme {

/// Pixels are evenly spaced only within a line of the image, so all runs share
/// a table of their offsets in bytes. The offsets repeat with each step of the
/// outermost axis, and if that period is short, one table serves all strips.
class PixelTable {
public:
  /// For `rows` rows of `image`. It belongs outside the loops over blocks.
  PixelTable(KernelBuilder &b, const MatrixUnit &unit, const Operand &image,
             Index rows);

  struct Strip {
    Pointer offsets;
    /// The element that they count from.
    Index origin;
  };
  /// The `count` pixels from position `first` of a block's `rows` on.
  Strip getStrip(KernelBuilder &b, const Axes &rows, Index first,
                 Index count) const;

private:
  void fill(KernelBuilder &b, const Axes &rows, Index first, Index count) const;

  int64_t elementBytes, period = 0;
  Pointer table;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_PIXELTABLE_H
