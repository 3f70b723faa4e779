// Masks that are true in a box at the origin, and ops that only reindex.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_TILES_BOXES_H
#define ARMATURE_CONVERSION_TILES_BOXES_H

#include "Lines.h"

namespace armature::tiles {

/// A value indexed by the dimensions of a larger space; see Line::project.
struct View {
  Value source;
  SmallVector<int> dims;
};

/// Describes a broadcast, a transpose or a cast of unit dimensions.
std::optional<View> getView(Value value);

/// The indices below a bound in each dimension, or none if `condition` fails.
struct Box {
  /// Nothing where the whole dimension is inside.
  SmallVector<std::optional<Index>, 3> bounds;
  Value condition;

  explicit Box(int64_t rank) : bounds(rank) {}
  void limit(KernelBuilder &b, int dim, Index bound);
  /// Intersects with a box whose dimension `i` is `dims[i]` of ours.
  void intersect(KernelBuilder &b, const Box &other, ArrayRef<int> dims);

  /// Whether `line` is inside in all dimensions but those `ignored`. Null if
  /// so.
  Value getCondition(KernelBuilder &b, const Line &line,
                     ArrayRef<int> ignored) const;
  /// The lanes of `line` that are inside along its own dimension. Null if all.
  Value getLaneMask(KernelBuilder &b, const Line &line) const;
  /// The elements of `line` that are inside.
  Value read(KernelBuilder &b, const Line &line) const;
  /// How many lines of a block, counted along `dim`, have elements inside.
  Index countLines(KernelBuilder &b, const Line &block, int dim) const;
};

bool isBox(Value mask);
/// `mask` must be a box.
Box getBox(KernelBuilder &b, Value mask);

} // namespace armature::tiles

#endif // ARMATURE_CONVERSION_TILES_BOXES_H
