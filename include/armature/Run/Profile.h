// What a call executed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_PROFILE_H
#define ARMATURE_RUN_PROFILE_H

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace armature::run {

/// Executed instructions by class, and the cycles that LLVM's model gives them.
struct Cost {
  uint64_t outerProducts = 0;
  uint64_t vectorArithmetic = 0;
  uint64_t memory = 0;
  uint64_t scalar = 0;
  /// Absent where LLVM has no model of the CPU or of the instructions.
  std::optional<double> modelledCycles;

  uint64_t countInstructions() const {
    return outerProducts + vectorArithmetic + memory + scalar;
  }
  /// Modelled cycles if there are any, and otherwise instructions.
  double getMeasure() const {
    return modelledCycles.value_or(countInstructions());
  }
};

struct NamedCost {
  std::string name;
  Cost cost;
};

struct LayerCost : NamedCost {
  unsigned number = 0;
  /// The least that its multiplies or its memory accesses could cost, in the
  /// unit of Cost::getMeasure.
  std::optional<double> floor;
};

struct Profile {
  Cost total;
  /// The costliest first.
  std::vector<NamedCost> functions;
  /// In the program's order. See armature/Run/Layers.h.
  std::vector<LayerCost> layers;
};

} // namespace armature::run

#endif // ARMATURE_RUN_PROFILE_H
