// Repeatable made-up data for an entry's arguments.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_SEED_H
#define ARMATURE_RUN_SEED_H

#include "armature/Run/Array.h"
#include "armature/Run/Sizes.h"

namespace armature::run {

enum class Distribution : uint8_t {
  /// Floats in [-1, 1] with few bits, so that most sums are exact in any order.
  Coarse,
  /// Floats in [-1, 1] with every bit in use.
  Fine,
  /// Floats of many magnitudes, zeros of both signs, infinities and NaN; and
  /// integers that are often at the ends of their range.
  Extreme,
};

struct SeedOptions {
  uint64_t seed = 0;
  Distribution distribution = Distribution::Coarse;
  /// Inclusive bounds for all values. By default integers span their type.
  std::optional<std::pair<double, double>> range;
  /// Widths of the integers that may be indices. These get 0 or 1.
  SmallVector<unsigned> indexWidths;
  /// Leave out infinities and NaN, as code for `--fast-fp` assumes.
  bool isFinite = false;
};

/// Finds the widths of the integers that `module` loads and then indexes with.
SmallVector<unsigned> findIndexWidths(ModuleOp module);

llvm::Expected<std::vector<Array>> seedArguments(const Entry &entry,
                                                 ArrayRef<ArgumentSize> sizes,
                                                 const SeedOptions &options);

} // namespace armature::run

#endif // ARMATURE_RUN_SEED_H
