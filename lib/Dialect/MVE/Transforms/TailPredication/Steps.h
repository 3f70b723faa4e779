// The steps of tail predication, in the order in which they run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_STEPS_H
#define ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_STEPS_H

#include "TailMasks.h"
#include "armature/Dialect/MVE/IR/HardwareLoop.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature::mve {

/// Marks the copy of a loop that runs when the run-time tests fail.
constexpr StringLiteral generalCaseAttrName = "mve.general_case";

/// Whether all dimensions of `type` but the last are 1.
bool isOneRow(VectorType type);

/// Rewrites masks, reductions and vectors of one row into their plainest forms.
LogicalResult normalize(Operation *function);

/// Turns the contiguous 1-D transfers in `body` into loads and stores, and
/// returns the masks that it made for their bounds.
SmallVector<BoundsMask> expandTransfers(Block &body);

/// An `scf.for` from 0 to an unsigned count, a vector at a time.
struct TailLoop {
  scf::ForOp loop;
  /// The `vctp` in the loop.
  Value mask;
  /// The `vctp` after the loop: the last trip's mask, or all true if there was
  /// no trip.
  Value lastMask;
};

/// Rebuilds `loop` with `vctp` for its tail masks, and without what that leaves
/// dead.
TailLoop replaceTailMasks(const CountedLoop &loop, const TailMasks &tail);

/// Works out what inactive lanes hold, by folding the body with the mask off.
class InactiveLanes {
public:
  explicit InactiveLanes(Value mask) : mask(mask) {}

  /// A value that equals `value` in inactive lanes: a constant, a value of the
  /// loop, or a temporary op on those.
  Value get(Value value, unsigned depth = 0);

private:
  Value evaluate(Value value, unsigned depth);

  Value mask;
  Block scratch;
  DenseMap<Value, Value> known;
};

/// Turns integer reductions, and vector accumulators that end in one, into
/// predicated across-lane ops.
void formReductions(const TailLoop &tail);

/// Turns the loop into `mve.loop`, or says what prevents that.
std::optional<Obstacle> formHardwareLoop(const TailLoop &tail);

} // namespace armature::mve

#endif // ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_TAILPREDICATION_STEPS_H
