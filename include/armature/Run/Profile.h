// What a call executed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_PROFILE_H
#define ARMATURE_RUN_PROFILE_H

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace armature::run {

/// Executed instructions by class, and the time that a model of the CPU gives
/// them.
struct Cost {
  uint64_t outerProducts = 0;
  uint64_t vectorArithmetic = 0;
  uint64_t memory = 0;
  uint64_t scalar = 0;
  double modelledCycles = 0;
  /// At the profile's clock.
  double milliseconds = 0;
  /// How long each pipe of the model was busy, by its name.
  std::map<std::string, double> pipeCycles;

  uint64_t countInstructions() const {
    return outerProducts + vectorArithmetic + memory + scalar;
  }
  /// Empty if nothing was executed.
  std::string getBusiestPipe() const;
};

struct NamedCost {
  std::string name;
  Cost cost;
};

struct LayerCost : NamedCost {
  unsigned number = 0;
  /// The fewest cycles that its arithmetic or its memory accesses could take.
  std::optional<double> floor;
};

struct Profile {
  /// The clock that is assumed of the CPU.
  double gigahertz = 0;
  Cost total;
  /// The costliest first.
  std::vector<NamedCost> functions;
  /// In the program's order. See armature/Run/Layers.h.
  std::vector<LayerCost> layers;
};

} // namespace armature::run

#endif // ARMATURE_RUN_PROFILE_H
