// Applies an epilogue to sums that wait in scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_MVE_EPILOGUEPASS_H
#define ARMATURE_LIB_KERNELS_MVE_EPILOGUEPASS_H

#include "armature/Kernels/Accumulation.h"
#include "armature/Kernels/Chunks.h"

namespace armature::mve {

/// A larger buffer of sums gains little time, and RAM is scarce.
constexpr int64_t ampleBufferBytes = 2048;

/// An epilogue is one long chain of instructions. So each trip of the pass
/// takes a few vectors, whose chains overlap in the pipes.
struct EpiloguePass {
  static constexpr int64_t mostChains = 4;

  /// How many the registers hold: `most`, or a divisor of it.
  static int64_t countChains(const VectorUnit &unit, const Epilogue &epilogue,
                             int64_t most = mostChains);
  /// The cycles for each vector, given all that the epilogue does for one.
  static double estimateVector(const VectorUnit &unit, const Work &epilogue);

  /// Whether a store can move its pointer on to the next row of `output`.
  static bool stepsForFree(const Matrix &output) {
    return output.nStride.is(1) &&
           llvm::isUInt<7>(output.mStride.getConstantOr(-1));
  }

  /// A trip takes a chunk of `rows`, `mostChains` at a time.
  void emit(KernelBuilder &b, const Chunks &rows, Index columns) const;

  const VectorUnit &unit;
  const Epilogue &epilogue;
  Matrix sums;
  /// What is still to be added to the sums, if anything: the init, and one
  /// vector for all.
  const Init *init = nullptr;
  Value offset = nullptr;
  /// Whether to finish a vector of columns in all rows before the next. That
  /// pays for many rows, since their shared operands stay in registers.
  bool goesDown = true;
};

} // namespace armature::mve

#endif // ARMATURE_LIB_KERNELS_MVE_EPILOGUEPASS_H
