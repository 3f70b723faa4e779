// Emits the vector form of a block of scalar ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_BODYVECTORIZER_H
#define ARMATURE_KERNELS_BODYVECTORIZER_H

#include "armature/Kernels/VectorUnit.h"
#include "llvm/ADT/SmallBitVector.h"

namespace armature {

/// What the vector form of a block would be like.
struct BodySummary {
  /// The first op that has no vector form on the unit, or null.
  Operation *obstacle = nullptr;
  /// The widest and narrowest elements of its vectors, masks aside; or 0.
  unsigned widestBits = 0, narrowestBits = 0;
  /// What it does for each register of its widest elements.
  Work work;
  /// Whether it meets StripOptions::laneWise, in lanes of `widestBits`.
  bool laneWise = true;
  bool gathers = false;
};

/// Examines `body`, which ends in a terminator that yields its results.
/// `varying` has a bit for each argument that differs from lane to lane, and
/// `vectorLoop` is the dimension of `linalg.index` along which the lanes run.
BodySummary summarizeBody(const VectorUnit &unit, Block &body,
                          const llvm::SmallBitVector &varying,
                          std::optional<unsigned> vectorLoop = std::nullopt);

/// The same, where all arguments vary.
inline BodySummary
summarizeBody(const VectorUnit &unit, Block &body,
              std::optional<unsigned> vectorLoop = std::nullopt) {
  return summarizeBody(unit, body,
                       llvm::SmallBitVector(body.getNumArguments(), true),
                       vectorLoop);
}

/// Whether vectorizeBody takes `body`, whichever of its arguments vary.
bool canVectorizeBody(const VectorUnit &unit, Block &body);

/// Where a vector lies in the loops that `linalg.index` counts.
struct BodyPosition {
  /// Each loop's index, for the first lane.
  ArrayRef<Index> indices;
  std::optional<unsigned> vectorLoop;
};

/// Emits `body` for all lanes of `shape` at once, and returns its results as
/// vectors. Each argument is a vector, or a scalar that all lanes share; work
/// on such scalars alone stays scalar. Vectors hold an `index` as an integer.
/// Loads and integer divisions are safe whatever the inactive lanes hold.
Values vectorizeBody(KernelBuilder &b, const VectorUnit &unit, Block &body,
                     VectorType shape, ValueRange arguments,
                     const ActiveLanes &active = {},
                     const BodyPosition &position = {});

} // namespace armature

#endif // ARMATURE_KERNELS_BODYVECTORIZER_H
