// One view of `scf.for` and of top- and bottom-tested `scf.while`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_COUNTEDLOOP_H
#define ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_COUNTEDLOOP_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

namespace armature::mve {

/// A value that passes from trip to trip, or out of the loop.
struct Carried {
  /// Null if no trip reads the value.
  Value argument;
  /// Null if the loop is bottom-tested and `argument` is null.
  Value init;
  Value next;
  /// Null if the value does not leave the loop.
  Value result;

  /// What each trip adds to every lane, if that is a constant.
  std::optional<int64_t> getStep() const;
};

/// A loop that makes ceil((end - begin) / step) trips, provided that
/// `begin entry end` holds. Otherwise it makes none if it is top-tested, and an
/// unknown number if not.
struct CountedLoop {
  Operation *op = nullptr;
  Block *body = nullptr;
  SmallVector<Carried> carried;
  /// Set for `scf.for` alone, whose counter is not carried.
  Value inductionVar;
  /// Null for zero.
  Value begin;
  Value end;
  int64_t step = 0;
  arith::CmpIPredicate entry = arith::CmpIPredicate::ne;
  bool isBottomTested = false;

  static std::optional<CountedLoop> match(Operation *op);

  bool isSigned() const { return entry == arith::CmpIPredicate::slt; }
  const Carried *findArgument(Value argument) const;
  const Carried *findResult(Value result) const;
};

/// Turns each `cf` loop of one block, or of a header and a body, into
/// `scf.while`, if `isWanted` holds for one of its ops.
void raiseBranchLoops(Region &region, function_ref<bool(Operation &)> isWanted);

} // namespace armature::mve

#endif // ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_COUNTEDLOOP_H
