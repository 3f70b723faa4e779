// Chooses which loop of a nest the lanes run along, and how far to unroll.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_SCHEDULE_H
#define ARMATURE_LIB_EMIT_LOOPS_SCHEDULE_H

#include "Folds.h"

namespace armature {

/// How the vectors of a block reach one operand.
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

struct Schedule {
  const VectorUnit *unit = nullptr;
  /// With `folds`, the body yields their terms.
  Block *body = nullptr;
  ArrayRef<Fold> folds;
  /// The whole body of a search, whose `body` yields the key.
  Block *searchBody = nullptr;

  unsigned vectorLoop = 0;
  VectorType shape;
  StripOptions strip;
  /// How many vectors of a row are loaded before the first is stored.
  unsigned together = 1;
  /// A trip also covers `blockSize` consecutive indices of `blockLoop`.
  std::optional<unsigned> blockLoop;
  unsigned blockSize = 1;
  /// The partial results that each fold keeps for a row.
  unsigned slots = 1;
  /// Estimated instructions for each element.
  double cost = 0;

  /// The route to `access` where the block and its vectors are whole.
  Route getRoute(const LoopNest &nest, const Access &access) const;
  bool transposes(const LoopNest &nest) const;
  /// Whether `loop`, covered `step` at a time, ends with a whole step that
  /// repeats some elements, and so leaves no edge to move lane by lane.
  bool overlapsLastStep(const LoopNest &nest, unsigned loop,
                        int64_t step) const;
  /// The pointers with which a block of `rows` reaches `access`.
  unsigned countCursors(const LoopNest &nest, const Access &access,
                        unsigned rows) const;
  /// Whether loops step their own pointers. A hardware loop's loads do that.
  bool stepsCursors() const { return !unit->getTraits().hardwareLoops; }
  std::string describe(const LoopNest &nest) const;
};

/// The cheapest schedule that runs the lanes of `unit` along `vectorLoop`. If
/// there is none, `obstacle` is set to the op that has no vector form.
std::optional<Schedule> scheduleAlong(const LoopNest &nest, unsigned vectorLoop,
                                      const VectorUnit &unit, Block &body,
                                      ArrayRef<Fold> folds,
                                      Operation *&obstacle);

/// Emits the loops of `nest`.
void emitNest(KernelBuilder &b, const LoopNest &nest, const Schedule &schedule);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_SCHEDULE_H
