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

/// The share of its magnitude by which an operation on such floats may be off.
double getNoise(const ElementType &element);

/// The most that is allowed by default: the absolute part follows the largest
/// finite value in `expected`. An element gets only as much of that part as a
/// Leeway shows it to need.
Tolerance getDefaultTolerance(const Array &expected);

/// Evidence of how far a right outcome may lie from the expected one.
struct Leeway {
  /// The outcome if f16 and bf16 are computed in f32. What is no further from
  /// it than the expected one is right too.
  std::optional<Outcome> wide;
  /// The coarsest floats that the program has, if any are.
  std::optional<ElementType> coarsest;
  /// How far each value has moved under noise: by argument, and then by result.
  std::vector<std::vector<double>> spread;
  /// The bytes that the program rounds floats to, which a small error can flip
  /// by one step. Integers then have a spread too, and floats a higher ceiling.
  struct Codes {
    bool areSigned = false, areUnsigned = false;

    explicit operator bool() const { return areSigned || areUnsigned; }
  } codes;
  /// Stands for a spread without bounds.
  bool isUnbounded = false;

  void addSpread(const Outcome &expected, const Outcome &noisy);
};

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
                              std::optional<Tolerance> tolerance,
                              const Leeway &leeway = {});

} // namespace armature::run

#endif // ARMATURE_RUN_COMPARE_H
