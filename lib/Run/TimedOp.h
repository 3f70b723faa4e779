// An AArch64 instruction, reduced to what its timing depends on.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_TIMEDOP_H
#define ARMATURE_RUN_TIMEDOP_H

#include "Image.h"
#include "armature/Target/CostModel.h"

namespace armature::run {

/// Registers by number. Those that overlap, such as s3, q3 and z3, share one.
enum TimedRegister : uint8_t {
  FirstScalar = 0,
  FirstVector = 32,
  /// ZT0, which counts as a vector.
  LookupTable = 64,
  FirstPredicate,
  Flags = FirstPredicate + 16,
  NumTimedRegisters,
};

inline bool isVector(unsigned number) {
  return number >= FirstVector && number < FirstPredicate;
}

inline bool isPredicate(unsigned number) {
  return number >= FirstPredicate && number < Flags;
}

/// A part of ZA. `za1h.s[w13, 2:3]` is slices 2 and 3 past w13, in tile 1 of 4.
/// The whole array counts as the only tile of 1.
struct ZAOperand {
  unsigned tile = 0, tileCount = 1;
  /// The index into ProfileAccess::selectors, or nothing for the whole tile.
  std::optional<unsigned> selector;
  unsigned offset = 0, slices = 1;
  /// The N of `vgxN`: the slices recur in each Nth of the array.
  unsigned groups = 1;
};

struct TimedOp {
  Task task = Task::Scalar;
  /// How many times it does the task, such as once for each register of a
  /// group. It is 0 for what takes no pipe, such as a move that renames.
  unsigned count = 1;
  bool switchesMode = false;
  bool isLoad = false, isStore = false;
  SmallVector<uint8_t, 8> reads, writes;
  /// The address register of a load or store that advances it.
  std::optional<uint8_t> steppedBase;
  SmallVector<ZAOperand, 1> za;
  bool readsZA = false, writesZA = false;
};

class TimedOpDecoder {
public:
  TimedOpDecoder(const Platform &platform, VectorLengths lengths);

  TimedOp decode(const Instruction &instruction, bool isStreaming) const;

private:
  SmallVector<uint8_t, 4> getNumbers(llvm::MCRegister reg) const;
  /// Returns the most vector registers that one operand has.
  unsigned addRegisters(const llvm::MCInst &instruction, TimedOp &op) const;

  MachineCode machine;
  unsigned gatherLanes;
  /// The TimedRegister of the narrowest of LLVM's registers that overlap.
  DenseMap<unsigned, uint8_t> numbers;
};

} // namespace armature::run

#endif // ARMATURE_RUN_TIMEDOP_H
