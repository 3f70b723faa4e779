// The inner loop of the SME micro-kernels, and the operands that it reads.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_KLOOP_H
#define ARMATURE_LIB_KERNELS_SME_KLOOP_H

#include "Slices.h"

namespace armature::sme {

/// How an operand's words lie in memory. A *lane* is a row of the left operand
/// or a column of the right.
enum class Layout {
  /// A step's words are contiguous across lanes.
  Rows,
  /// Each depth is contiguous across lanes; a step interleaves its depths.
  SplitRows,
  /// A strip holds one vector of lanes, step after step, so that one load
  /// serves four steps.
  Strips,
  /// A single lane, contiguous in depth. Each 128 bits of a vector get the
  /// words of consecutive steps.
  Quads,
};

/// How the inner loop walks one operand. Construction fills registers with
/// offsets, so it belongs outside the loops over register blocks.
struct Walk {
  Walk(KernelBuilder &b, const MatrixUnit &unit, Layout layout,
       const Operand &operand, unsigned reach = Stride::usualReach);

  Layout layout;
  const Operand &operand;
  unsigned stepsPerLoad = 1, loadsPerStep = 1;
  /// The elements between consecutive loads.
  Stride stride;
  /// Whether `SplitRows` of floats end in -0.0, as the right operand's must.
  bool padsWithNegativeZero = true;
};

/// The part of an operand that one register block reads.
struct Stream {
  struct Part {
    Index firstLane;
    /// Of rows: how many lanes exist from the first on, and the vectors to
    /// load.
    Index lanes = 0;
    unsigned vectors = 1;
  };
  const Walk &walk;
  SmallVector<Part, 4> parts;
};

/// One step of the inner loop.
struct Step {
  /// The vectors of a part of a stream. They are loaded at their first use.
  function_ref<Values(unsigned stream, unsigned part)> get;
  /// Which word of each 128 bits of a `Quads` vector belongs to this step.
  unsigned quadLane;
  /// Counts from 0 within the run.
  Index number;
  /// Counts from 0 within a straight line of code.
  unsigned inTrip;
};

/// Emits `body` for each step of one run of `depth`, with `unroll` steps, a
/// power of two, to a trip of the main loop.
void forEachStep(KernelBuilder &b, const MatrixUnit &unit,
                 ArrayRef<Stream> streams, Index run, Index depth,
                 unsigned unroll, function_ref<void(const Step &)> body);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_KLOOP_H
