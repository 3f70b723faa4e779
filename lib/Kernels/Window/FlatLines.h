// Makes one axis of a line's pixels and their channels, so that few channels
// still fill long vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_FLATLINES_H
#define ARMATURE_LIB_KERNELS_WINDOW_FLATLINES_H

#include "../SME/MatrixUnit.h"
#include "WindowKernel.h"

namespace armature::sme {

/// A product's rows are pixels, and its columns their channels. A *flat line*
/// has a column for every element of the input from one pixel to a later one,
/// and the other operands are made to match:
///
/// - What all pixels share is repeated in a table, with the pixels' *period*.
///   A group of vectors reads it from its position modulo the period.
/// - Where pixels do not follow one another, as with a stride, the columns in
///   the gaps are computed and dropped. Operands then pass through buffers.
class FlatLines {
public:
  /// Whether the product has flat lines, given the scratch for them.
  static bool takes(const Product &product);

  /// A block has at most `lines` lines, and a group `vectors` vectors.
  FlatLines(const MatrixUnit &unit, const Product &product, int64_t lines,
            unsigned vectors);

  int64_t getScratchBytes() const;
  /// The operands that pass through buffers.
  int64_t countBuffers() const { return buffers; }
  int64_t getPeriod() const { return period; }

  /// Takes a product of `pixels` pixels a row, and builds its tables, which
  /// then replace what they repeat.
  void prepare(KernelBuilder &b, Product &lines, Index pixels);
  /// Calls `body` for parts of some rows of a prepared product, as flat lines.
  void forEachPart(KernelBuilder &b, const Product &lines, Index pixels,
                   function_ref<void(const Product &)> body) const;

private:
  enum Place { InPlace, Table, Buffer };
  struct Source {
    Place place;
    Type element;
    Index pixelStride;
    Pointer buffer = {};
  };

  /// Repeats the columns of each tap of `from`, to `length` elements.
  Pointer buildTable(KernelBuilder &b, const Operand &from, int64_t runs,
                     int64_t depth, Index length) const;

  const MatrixUnit &unit;
  int64_t channels, period, mostLines;
  unsigned vectors;
  /// The elements of a table's row, and the pixels of a buffer's.
  int64_t tablePitch, bufferPixels;
  int64_t weightRows = 0, buffers = 0;
  SmallVector<Source> operands;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_WINDOW_FLATLINES_H
