// Orders straight-line MVE code so that its pipes overlap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_MVE_PIPESCHEDULE_H
#define ARMATURE_LIB_KERNELS_MVE_PIPESCHEDULE_H

#include "armature/Kernels/Builder.h"

namespace armature::mve {

/// One instruction issues per cycle, and a vector one then holds its pipe for
/// two. LLVM's scheduler misses most overlaps when registers are this scarce.
class PipeSchedule {
public:
  /// `Folded` is arithmetic on an address that is part of a load.
  enum Pipe { Folded, Scalar, Memory, Multiply, Add };
  /// An instruction, or its result.
  using Id = unsigned;
  using Emitter = std::function<Value(ValueRange inputs)>;

  explicit PipeSchedule(int registers) : registers(registers) {}

  Id add(Pipe pipe, ArrayRef<Id> inputs, Emitter emitter);
  /// Marks a result that outlives the code.
  void keep(Id result) { ++instructions[result].uses; }

  /// Moves instructions up into cycles that would be idle, as far as the
  /// registers allow. Returns the cycles taken, or nothing if even the order in
  /// which they were added needs too many registers.
  std::optional<int64_t> arrange();
  /// Emits code that has been arranged, and returns each instruction's result.
  Values emit(KernelBuilder &b) const;

private:
  struct Instruction {
    Pipe pipe;
    SmallVector<Id, 3> inputs;
    Emitter emitter;
    int uses = 0;

    bool isVector() const { return pipe >= Memory; }
  };

  /// Counts the live vectors as instructions issue.
  struct Pressure {
    SmallVector<int> usesLeft;
    int live = 0;
  };
  Pressure getInitialPressure() const;
  void issue(Pressure &pressure, Id id, int direction = 1) const;
  bool fits(Pressure &pressure, ArrayRef<Id> sequence) const;
  SmallVector<unsigned> assignRegisters() const;

  int registers;
  SmallVector<Instruction, 0> instructions;
  SmallVector<Id> order;
};

} // namespace armature::mve

#endif // ARMATURE_LIB_KERNELS_MVE_PIPESCHEDULE_H
