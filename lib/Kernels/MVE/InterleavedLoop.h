// A loop whose instructions issue in a chosen order.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_MVE_INTERLEAVEDLOOP_H
#define ARMATURE_LIB_KERNELS_MVE_INTERLEAVEDLOOP_H

#include "armature/Kernels/Builder.h"

namespace armature::mve {

/// LLVM's loop passes would move a pointer's step and add copies. They cannot
/// see through this intrinsic, which is dropped before instruction selection.
Value keepStep(KernelBuilder &b, Pointer stepped);

/// A software-pipelined loop of multiplies, with other work between them.
///
/// A multiply holds its unit for two cycles but takes one to issue, so one
/// other instruction is free after each. Gap `i` is that place after multiply
/// `i`. A gap below 0 lies in the trip before, and one past the last in the
/// trip after. Barriers keep LLVM's schedulers from undoing the order. With two
/// multiplies, and their loads in gaps -1 and 0:
///
///     before   load a
///     loop     multiply a, load b, multiply b, load the next a
///     after    multiply a, load b, multiply b
class InterleavedLoop {
public:
  struct Trip {
    /// As they are at the start of the trip.
    SmallVector<Pointer> pointers;
    /// What the trip's steps pass to each other, by numbers of their choice.
    Values values;
    /// What one trip passes to the next.
    Values *sums;
  };
  using Step = std::function<void(Trip &)>;

  InterleavedLoop(KernelBuilder &b, int multiplies, unsigned values)
      : b(b), multiplies(multiplies), values(values), crowds(multiplies) {}

  /// Adds a pointer that each trip advances, and returns its number.
  unsigned addPointer(Pointer first, Index stride);

  void addMultiply(int position, Step step);
  /// Puts `step` in the emptiest gap from `preferred` to `limit`, as near to
  /// the first as it can, and returns that gap. It follows what is there
  /// already.
  int addBetween(int preferred, int limit, Step step);

  /// Emits `trips` trips, at least one, and returns the last sums. No step
  /// runs for a trip past the last.
  Values emit(Index trips, Values sums = {});

private:
  struct Placed {
    /// Multiply `i` is at `2 * i`, and its gap follows.
    int time;
    Step step;
  };

  void place(int time, Step step);

  KernelBuilder &b;
  int multiplies;
  unsigned values;
  SmallVector<int> crowds;
  SmallVector<Placed> steps;
  SmallVector<Pointer> pointers;
  /// In bytes.
  SmallVector<Index> strides;
};

} // namespace armature::mve

#endif // ARMATURE_LIB_KERNELS_MVE_INTERLEAVEDLOOP_H
