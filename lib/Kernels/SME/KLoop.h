// The loop over K of the SME micro-kernels, and the layouts that it reads.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_KLOOP_H
#define ARMATURE_LIB_KERNELS_SME_KLOOP_H

#include "MatrixUnit.h"

namespace armature::sme {

/// A *word* is as large as a sum, and holds `kGroup` operands that are
/// neighbours along K. A *step* consumes one word of each row and column. A
/// *trip* is an iteration of the main loop.
constexpr int64_t stepsPerTrip = 4;

/// How an operand lies in memory, and so how a step loads it. In the examples a
/// letter is a lane, a digit is a position along K, and a word holds two f16.
enum class Layout {
  /// A step's words are contiguous: `a0 a1 b0 b1 ... | a2 a3 b2 b3 ...`.
  Words,
  /// Narrow elements as in a plain matrix, `a0 b0 ... | a1 b1 ...`. A step zips
  /// them into words.
  Rows,
  /// The same memory, for vertical dot products, which need no zip. A step
  /// gives the first vector of each of its rows, then the second, and so on.
  VerticalRows,
  /// A *strip* is a packed panel that is one vector wide. All its steps follow
  /// each other, so one load serves four of them.
  Strips,
  /// A single lane, `a0 a1 a2 a3 ...`. One load repeats 128 bits of it, a
  /// *quad*, all over a vector.
  Quads,
};

/// One operand of a cache block.
struct Panel {
  Operand operand;
  bool isLeft;
  Layout layout;
  /// `lanes` is M for the left operand, and N for the right. A *run* is the `k`
  /// elements at one index of the outer K.
  Index lanes, outerK, k;

  static Panel get(const Product &block, bool isLeft, Layout layout) {
    return {isLeft ? block.lhs : *block.rhs, isLeft,       layout,
            isLeft ? block.m : block.n,      block.outerK, block.k};
  }
  Pointer getAddress(KernelBuilder &b, Index lane, Index run,
                     Index first = 0) const {
    return operand.getAddress(b, {lane, lane, run, first});
  }
};

/// Up to four vectors of a panel's lanes. Lanes past its last hold anything.
struct Stream {
  const Panel &panel;
  Index firstLane = 0;
  unsigned vectors = 1;
};

struct Step {
  /// The vectors of a stream. They are loaded at their first use.
  function_ref<Values(size_t stream)> get;
  /// Which word of a quad belongs to this step.
  unsigned quadWord;
  /// Its place in the outer K, and its first in K.
  Index run, k;
};

/// Emits `body` for each step of the streams' panels. `sideWork` follows each
/// trip, and takes its number among the trips of all runs.
void forEachStep(KernelBuilder &b, const MatrixUnit &unit,
                 ArrayRef<Stream> streams,
                 function_ref<void(const Step &)> body,
                 function_ref<void(Index)> sideWork = nullptr);
/// The trips of all runs of that loop.
Index countTrips(KernelBuilder &b, const MatrixUnit &unit,
                 ArrayRef<Stream> streams);

/// Spreads `count` pieces of side work evenly over so many `trips`. Without
/// any trip, there must be no piece.
class Pace {
public:
  Pace(KernelBuilder &b, Index count, Index trips);
  /// Calls `body` with the number of each piece that falls to `trip`.
  void forEachDue(KernelBuilder &b, Index trip,
                  function_ref<void(Index)> body) const;

private:
  /// The pieces of a trip, in fixed point.
  Index rate;
};

/// What a step does to load `vectors` vectors in `layout`.
Work getLoadWork(const MatrixUnit &unit, Layout layout, unsigned vectors);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_KLOOP_H
