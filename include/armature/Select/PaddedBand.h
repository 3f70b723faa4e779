// Pads or deinterleaves a contraction's input, a bounded band at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_PADDEDBAND_H
#define ARMATURE_SELECT_PADDEDBAND_H

#include "armature/Select/Nest.h"

namespace armature {

/// A buffer that holds the padded input of some of a contraction's output, so
/// that micro-kernels never meet an edge.
///
/// It can also deinterleave the input of a convolution whose groups are too
/// small to fill vectors. Each channel of a group gets a line of its own, and
/// is repeated there for each of the group's filters. The convolution is then
/// depthwise.
class PaddedBand {
public:
  /// Whether `nest` has groups that a band of that size can deinterleave.
  static bool canDeinterleave(KernelBuilder &b, const Nest &nest,
                              int64_t wantedBytes) {
    return findGroups(b, nest, wantedBytes).has_value();
  }

  /// Allocates the band and makes it the input of `nest`, which gains an outer
  /// loop for each dimension that is split between bands.
  PaddedBand(KernelBuilder &b, Nest &nest, int64_t wantedBytes,
             bool deinterleaves);

  bool deinterleaves() const { return groups.has_value(); }
  /// What it takes to fill all bands.
  Work getWork(const VectorUnit &unit) const;

  /// Fills the band for one trip of each outer loop.
  void fill(KernelBuilder &b, const VectorUnit &unit,
            ArrayRef<Index> trips) const;
  void release(KernelBuilder &b) const;

private:
  /// A dimension of the input.
  struct Extent {
    int64_t inputSize, bandSize, bandStride;
    Index inputStride;
    /// The input's index at the band's start: a constant, and a step for each
    /// outer loop.
    int64_t origin;
    SmallVector<int64_t> steps;
    /// Whether any band reaches past the input.
    bool overhangs;
  };

  struct Groups {
    /// Dimensions of the nest, where there is more than one of each.
    std::optional<size_t> group, channel, filter = {};
    int64_t count = 1, channels = 1, filters = 1;
    /// The dimensions of the input that count pixels.
    size_t pixelRank = 0;

    int64_t getLanes() const { return count * filters; }
  };

  static std::optional<Groups> findGroups(KernelBuilder &b, const Nest &nest,
                                          int64_t wantedBytes);
  void fillPart(KernelBuilder &b, const VectorUnit &unit,
                ArrayRef<Extent> inner, ArrayRef<Index> trips, Pointer from,
                Pointer to) const;

  /// If set, the last extent is a line of pixels.
  std::optional<Groups> groups;
  SmallVector<Extent> extents;
  Pointer input;
  Value padding, buffer;
  int64_t bands = 1;
};

} // namespace armature

#endif // ARMATURE_SELECT_PADDEDBAND_H
