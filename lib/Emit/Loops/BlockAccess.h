// Loads and stores the vectors that one trip of a nest needs of an operand.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_BLOCKACCESS_H
#define ARMATURE_LIB_EMIT_LOOPS_BLOCKACCESS_H

#include "Emitters.h"

namespace armature {

/// Where a block starts in an operand: one pointer, or one for each row.
using Pointers = SmallVector<Pointer, 4>;

/// The pointers of `access` for the block of `rows` that starts at `position`.
Pointers locateRows(KernelBuilder &b, const Schedule &schedule,
                    const Access &access, const NestPosition &position,
                    unsigned rows);

/// An operand's part of a trip: `rows` indices of the block loop, with the
/// vectors of a strip in each.
class BlockAccess {
public:
  BlockAccess(KernelBuilder &b, const Schedule &schedule, const Access &access,
              const Pointers &pointers, unsigned rows, const Strip &strip);

  /// A vector, or a scalar if the lanes share it. Nothing is loaded twice.
  Value load(unsigned row, unsigned vector);
  /// Rows must come in order, since some routes wait for the last.
  void store(unsigned row, unsigned vector, Value value);
  /// Where the strip's vector of that number starts, or would start.
  const Pointers &getPointers(unsigned vector);

private:
  Pointer locate(unsigned row, unsigned vector, unsigned lane = 0);
  Values loadAllRows(unsigned vector);
  void storeAllRows(unsigned vector, Values values);

  KernelBuilder &b;
  const Schedule &schedule;
  const Access &access;
  unsigned rows;
  ActiveLanes active;
  Route route;
  /// By vector.
  SmallVector<Pointers, 0> starts;
  VectorType type;
  Index rowStride, laneStride;
  /// By vector, then by row.
  SmallVector<Values> loaded, pending;
};

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_BLOCKACCESS_H
