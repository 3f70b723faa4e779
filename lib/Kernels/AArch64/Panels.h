// The layouts in which register tiles read their operands, and packing into
// them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_AARCH64_PANELS_H
#define ARMATURE_LIB_KERNELS_AARCH64_PANELS_H

#include "Multiplier.h"

namespace armature::aarch64 {

/// The vectors of sums that a panel packed at run time spans, and the most
/// columns that it has at any vector length.
constexpr int64_t panelVectors = 4;
constexpr int64_t widestPanel = 64;
/// The bytes past a packed block that packing may overwrite. A step is stored
/// in whole vectors: at most eight, of at most 256 bytes.
constexpr int64_t packingSlack = 2048;

/// A *line* is a row of the left operand or a column of the right. A panel
/// holds a few lines, step after step. With a `kGroup` of 2, lines a and b lie
/// as `a0 a1 b0 b1 | a2 a3 b2 b3`, so that a step is one run of loads.
///
/// This is a block of the right operand: panels in the form of PackedLayout, or
/// rows as they lie in memory.
struct Panels {
  Pointer base;
  /// A power of two, or 0 for rows in memory.
  Index width = 0;
  /// The distance between panels, divided by their width.
  Index columnSpan = 1;
  int64_t kGroup = 1;
  Axes runs;
  Index kStride;
  /// Whether that is a known number of vectors, which a load can add for free.
  bool hasImmediateStride = false;

  /// For an operand that is packed, or contiguous along N.
  static Panels describe(KernelBuilder &b, const Operand &rhs);
  /// Where packRhs puts `block` in `scratch`.
  static Panels describe(KernelBuilder &b, const Multiplier &multiplier,
                         const Product &block, Pointer scratch);

  Pointer getAddress(KernelBuilder &b, Index column, Index run) const;
};

/// How far `run` is from the first run of `operand`.
inline Index getRunOffset(KernelBuilder &b, const Operand &operand, Index run) {
  return b.sub(operand.outerKAxes.getOffset(b, run),
               operand.outerKAxes.getOffset(b, 0));
}

/// Loads `kGroup` rows along K, `stride` apart, and interleaves them into as
/// many vectors. Rows from `length` on are zero, or with `negativeZero` -0.0.
Values loadInterleaved(KernelBuilder &b, const Multiplier &multiplier,
                       Pointer from, Index stride, Index length,
                       const ActiveLanes &active, bool negativeZero = false);

/// Sets the floats from `count` on in each quad to -0.0. The products of
/// padding must be that, or they would flip a sum of -0.0.
Value padWithIdentity(KernelBuilder &b, const Multiplier &multiplier,
                      Value quad, Index count);

/// Copies the right operand of `block`, which is contiguous along N or K, into
/// `panels`.
void packRhs(KernelBuilder &b, const Multiplier &multiplier,
             const Product &block, const Panels &panels);

/// Copies `rows` of the left operand, which are contiguous along K, into
/// a panel. The last row fills the last quad.
void packRowsAlongK(KernelBuilder &b, const Multiplier &multiplier,
                    const Product &block, ArrayRef<Pointer> rows, Pointer to);

/// The same for `count` rows from `first` on, which are contiguous along M
/// and padded to `height`.
void packRowsAcross(KernelBuilder &b, const Multiplier &multiplier,
                    const Product &block, Pointer first, Index count,
                    int64_t height, Pointer to);

/// The cycles that those three take for so many `lines`.
double estimatePacking(const Multiplier &multiplier, const Workload &block,
                       int64_t lines, bool isContiguousAlongK);

} // namespace armature::aarch64

#endif // ARMATURE_LIB_KERNELS_AARCH64_PANELS_H
