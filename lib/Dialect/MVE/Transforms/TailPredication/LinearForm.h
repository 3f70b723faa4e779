// Integers and vectors as linear functions of a loop's trip and of the lane.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_LINEARFORM_H
#define ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_LINEARFORM_H

#include "CountedLoop.h"

namespace armature::mve {

/// constant + trip * (the trip's number) + lane * (the lane's) + a sum of
/// multiples of other values. The arithmetic wraps.
struct LinearForm {
  uint64_t constant = 0;
  uint64_t trip = 0;
  uint64_t lane = 0;
  llvm::SmallMapVector<Value, uint64_t, 4> terms = {};

  /// This plus `factor` times `other`.
  LinearForm plus(const LinearForm &other, int64_t factor = 1) const;
  LinearForm minus(const LinearForm &other) const { return plus(other, -1); }
};

/// Writes values in and after a loop as linear forms modulo 2^bits. After the
/// loop, the trip is the last one.
class Linearizer {
public:
  Linearizer(const CountedLoop &loop, unsigned bits) : loop(loop), bits(bits) {}

  /// `value` has at least `bits` bits, or is null for zero.
  LinearForm get(Value value, unsigned depth = 0);

  uint64_t wrap(uint64_t number) const {
    return number & llvm::maskTrailingOnes<uint64_t>(bits);
  }
  bool hasTerms(const LinearForm &form) const;
  bool areEqual(const LinearForm &a, const LinearForm &b) const;

private:
  std::optional<LinearForm> expand(Value value, unsigned depth);
  std::optional<LinearForm> expandConstant(DenseIntElementsAttr lanes) const;
  std::optional<LinearForm> addDisjoint(LinearForm base, LinearForm lanes,
                                        Type type) const;
  Value getRepresentative(Value value);

  const CountedLoop &loop;
  unsigned bits;
  DenseMap<Value, LinearForm> known;
  SmallVector<Operation *> sizes;
};

} // namespace armature::mve

#endif // ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_LINEARFORM_H
