// Where the elements of a contraction's operands lie.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_OPERAND_H
#define ARMATURE_KERNELS_OPERAND_H

#include "armature/Kernels/Builder.h"

namespace armature {

/// Positions that count through nested axes, as the pixels of a convolution
/// count through an image's rows and columns.
class Axes {
public:
  struct Axis {
    Index size, stride;
  };

  /// Every position is at offset 0.
  Axes() = default;
  explicit Axes(Index stride) : axes({{0, stride}}) {}
  /// Outermost first. The size of the outermost axis does not matter.
  explicit Axes(ArrayRef<Axis> axes) : axes(axes) {}

  /// Whether positions are evenly spaced.
  bool isLinear() const { return axes.size() <= 1; }
  /// The distance between neighbours along the innermost axis.
  Index getStride() const { return axes.empty() ? 0 : axes.back().stride; }
  /// Unless linear, the axes, and how many positions precede position 0.
  ArrayRef<Axis> getAxes() const { return axes; }
  Index getFirst() const { return first; }

  /// In elements. Unless linear, it costs a division per inner axis.
  Index getOffset(KernelBuilder &b, Index position) const;

  /// Makes `position` the first, and returns how far the base must move.
  Index skip(KernelBuilder &b, Index position);

private:
  SmallVector<Axis, 2> axes;
  Index first;
};

/// A layout into which constant operands are rearranged at compile time:
///
///     [panel][run][k / kGroup][panelWidth][kGroup]
///
/// A panel holds `panelWidth` columns of the right operand, or rows of the
/// left. Zeros fill the last panel, and the last group of each run.
struct PackedLayout {
  int64_t panelWidth = 1;
  int64_t kGroup = 1;
  /// Whether the zeros are -0.0.
  bool padsWithNegativeZero = false;
  /// Unless 0, each two stretches of so many elements of a panel share as many
  /// bytes, the first in their low halves. The strides along K are then halved.
  int64_t nibbleSpan = 0;

  bool operator==(const PackedLayout &other) const {
    return panelWidth == other.panelWidth && kGroup == other.kGroup &&
           padsWithNegativeZero == other.padsWithNegativeZero &&
           nibbleSpan == other.nibbleSpan;
  }
};

/// A position in a contraction.
struct Position {
  Index m = 0, n = 0, outerK = 0, k = 0;
};

/// One of a contraction's two operands. Strides count elements, and are 0 along
/// an axis that the operand does not depend on.
///
/// In a packed operand, the stride along K is the panel's width, and that along
/// M or N is `kGroup`. They hold within a panel, and between multiples of
/// `kGroup` along K.
struct Operand {
  Pointer base;
  bool isUnsigned = false;
  Axes mAxes;
  Index nStride = 0;
  Axes outerKAxes;
  Index kStride = 0;

  /// Whether the elements are known at compile time, so that it can be packed.
  bool isConstant = false;
  /// Whether it is a constant that should be packed with a `nibbleSpan`.
  bool fitsNibbles = false;
  /// Whether the driver converts or decodes it, and so cuts it into blocks.
  bool isConverted = false;
  std::optional<PackedLayout> packed;
  Index panelStride = 0;

  Type getElementType() const { return base.element; }
  Pointer getAddress(KernelBuilder &b, const Position &position) const;
  /// The part that begins at `origin`, which, if packed, begins a panel.
  Operand slice(KernelBuilder &b, const Position &origin) const;
};

} // namespace armature

#endif // ARMATURE_KERNELS_OPERAND_H
