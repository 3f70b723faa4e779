// Comparison of a call's outcome with the expected one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_COMPARE_H
#define ARMATURE_RUN_COMPARE_H

#include "armature/Run/Executable.h"

namespace armature::run {

/// Floats agree if |got - want| <= relative * |want| + absolute. NaN agrees
/// only with NaN, and an infinity only with itself. With no slack at all, the
/// sign of zero counts too. Integers must be equal.
struct Tolerance {
  double relative = 0;
  double absolute = 0;
};

/// Allows for sums in another order: the absolute part follows the largest
/// finite value in `expected`.
Tolerance getDefaultTolerance(const Array &expected);

struct Difference {
  SmallVector<int64_t> position;
  std::string got;
  std::string expected;
};

/// An argument or result that is not as expected.
struct Mismatch {
  /// Such as "argument 2" or "result 0".
  std::string what;
  std::string type;
  /// Differs from `type` if the shapes do. Then no element is compared.
  std::string expectedType;
  int64_t count = 0;
  int64_t total = 0;
  std::vector<Difference> firstDifferences;

  std::string str() const;
};

/// Compares the memref arguments and the results.
std::vector<Mismatch> compare(const Entry &entry, const Outcome &got,
                              const Outcome &expected,
                              std::optional<Tolerance> tolerance);

} // namespace armature::run

#endif // ARMATURE_RUN_COMPARE_H
