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
};

struct NamedCost {
  std::string name;
  Cost cost;
};

struct Profile {
  Cost total;
  /// The costliest first.
  std::vector<NamedCost> functions;
};

} // namespace armature::run

#endif // ARMATURE_RUN_PROFILE_H
