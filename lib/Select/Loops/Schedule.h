// One way to run a nest: its kernel, and the shape of a trip of its inner loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_SELECT_LOOPS_SCHEDULE_H
#define ARMATURE_LIB_SELECT_LOOPS_SCHEDULE_H

#include "ScalarBody.h"

#include "armature/Dialect/Armature/IR/ScheduleAttr.h"

namespace armature {

enum class LoopKernel : uint8_t {
  /// The op's body on NEON, SVE or MVE.
  Vector,
  /// Copies on the SME unit: through ZA's tiles, or of rows that stay whole.
  MatrixTranspose,
  MatrixCopy,
  /// A sum of one input, or of the products of two, in ZA's vector groups.
  MatrixSum,
};

/// How the vectors of a trip reach one operand.
enum class Route : uint8_t {
  /// All lanes share an element.
  Uniform,
  Contiguous,
  Strided,
  /// Contiguous along the block loop, and transposed in registers.
  Transposed,
  /// The block loop runs over the few fields of consecutive records.
  Interleaved,
};

/// The cycles of a nest's instructions, and of bringing its data from L2 or
/// beyond. The two overlap.
struct Estimate {
  double busy = 0, traffic = 0;

  double getCycles() const { return std::max(busy, traffic); }
};

/// The lanes run along `vectorLoop`. A trip takes `strip.unroll` vectors of it
/// in each of `blockSize` rows, which are consecutive indices of `blockLoop`.
struct Schedule {
  /// ZA has this many groups at any vector length, each of as many vectors.
  static constexpr unsigned groupSize = 4;

  LoopKernel kernel = LoopKernel::Vector;
  const LoopNest *nest = nullptr;
  const VectorUnit *unit = nullptr;
  /// With `reductions`, the body yields their terms.
  Block *body = nullptr;
  BodySummary summary = {};
  ArrayRef<Reduction> reductions = {};
  /// The whole body of a search, whose `body` yields the key.
  Block *searchBody = nullptr;

  unsigned vectorLoop = 0;
  VectorType shape = {};
  StripOptions strip = {};
  std::optional<unsigned> blockLoop = {};
  unsigned blockSize = 1;
  /// The partial results that each reduction keeps for a row, so that one step
  /// need not wait for the last.
  unsigned slots = 1;
  /// At the loops' expected sizes, with the way to the SME unit and back.
  Estimate time = {};

  bool usesZA() const { return kernel != LoopKernel::Vector; }
  bool isAlongReduction() const { return nest->loops[vectorLoop].isReduction; }
  /// The registers that a vector of `bits`-wide elements takes.
  unsigned countRegisters(unsigned bits) const {
    return llvm::divideCeil(shape.getNumElements() * bits, 128);
  }
  /// How many vectors of a row the registers hold at once.
  unsigned countLiveVectors() const;

  /// The route to `access` where the block and its vectors are whole.
  Route getRoute(const Access &access) const;
  bool takes(Route route) const;
  /// Whether `loop`, covered `step` at a time, ends with a whole step that
  /// repeats some elements, and so leaves no edge to move lane by lane.
  bool overlapsLastStep(unsigned loop, int64_t step) const;
  /// Whether a transpose on the SME unit interleaves two or four rows, which
  /// zips do with whole stores.
  bool zipsRows() const;
  /// The pointers with which a block of `rows` reaches `access`.
  unsigned countPointers(const Access &access, unsigned rows) const;
  /// Whether loops step their own pointers. A hardware loop's loads do that.
  bool stepsPointers() const { return !unit->getTraits().hardwareLoops; }

  ScheduleAttr getAttr(std::optional<uint64_t> cycles = std::nullopt) const;
  /// Whether this has every parameter that `request` states.
  bool meets(ScheduleAttr request) const;
  /// For a remark.
  std::string describe() const;
};

/// How long `schedule` takes if its nest's loops have `sizes`, without
/// the way to the SME unit and back.
Estimate estimate(const Schedule &schedule, ArrayRef<int64_t> sizes);

} // namespace armature

#endif // ARMATURE_LIB_SELECT_LOOPS_SCHEDULE_H
