// Proves which of a loop's masks are its tail mask.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_TAILMASKS_H
#define ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_TAILMASKS_H

#include "LinearForm.h"

namespace armature::mve {

/// The elements that a loop covers, if it runs: `high - low + bias`, where a
/// null value is zero. The last trip has at least one of them.
struct ElementCount {
  Value high;
  Value low;
  int64_t bias = 0;
};

/// A mask that keeps a transfer inside its memref.
struct BoundsMask {
  Value bounds;
  /// The transfer's own mask, or null.
  Value own;
};

/// The masks that equal `vctp` of the elements that remain, and what must hold
/// at run time for that. Facts that are known at compile time are left out.
struct TailMasks {
  unsigned lanes = 0;
  ElementCount count;
  SetVector<Value> inside;
  /// Masks after the loop that equal the last trip's, if there was a trip.
  SetVector<Value> after;
  /// The pure ops that follow the loop and compute from its results.
  SetVector<Operation *> epilogue;
  bool isKnownToRun = false;

  /// `start + count <= limit`, unsigned and without wrapping.
  struct Range {
    LinearForm start;
    uint64_t limit;
  };
  /// `available` is at least the count, or if `isExact`, equals it.
  struct Extent {
    LinearForm available;
    bool isExact;
  };
  SmallVector<Range> ranges;
  SmallVector<Extent> extents;
};

std::optional<TailMasks> findTailMasks(const CountedLoop &loop,
                                       ArrayRef<BoundsMask> boundsMasks);

/// Whether a branch around `at` shows that `value` is not zero, or if
/// `isSigned`, that it is positive.
bool isGuardedPositive(Value value, Operation *at, bool isSigned);

/// A bound on `value` at `at`, read as unsigned. If `isSigned`, the bound need
/// not hold for negative values.
uint64_t getUpperBound(Value value, Operation *at, bool isSigned);

} // namespace armature::mve

#endif // ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_TAILMASKS_H
