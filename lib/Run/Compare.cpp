// Finds and describes the elements in which two outcomes differ.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Compare.h"

#include "Support.h"

#include <cmath>

using namespace armature;
using namespace armature::run;

static constexpr size_t differencesShown = 5;

Tolerance run::getDefaultTolerance(const Array &expected) {
  double largest = 0;
  for (int64_t i = 0, count = expected.countValues(); i < count; ++i)
    if (double value = expected.getFloat(i); std::isfinite(value))
      largest = std::max(largest, std::abs(value));

  StringRef name = expected.element.name;
  if (name.contains("f64"))
    return {1e-12, 1e-13 * largest};
  if (name.contains("f32"))
    return {1e-4, 1e-5 * largest};
  double relative = name == "bf16" ? 4e-2 : 5e-3;
  return {relative, relative * largest};
}

static bool agree(double got, double expected, Tolerance tolerance) {
  if (std::isnan(expected))
    return std::isnan(got);
  if (std::isinf(expected) ||
      (tolerance.relative == 0 && tolerance.absolute == 0))
    return got == expected && std::signbit(got) == std::signbit(expected);
  return std::abs(got - expected) <=
         tolerance.relative * std::abs(expected) + tolerance.absolute;
}

static SmallVector<int64_t> getPosition(int64_t index,
                                        ArrayRef<int64_t> shape) {
  SmallVector<int64_t> position(shape.size());
  for (size_t dim = shape.size(); dim--; index /= shape[dim])
    position[dim] = index % shape[dim];
  return position;
}

static std::optional<Mismatch> compareArrays(const Twine &what,
                                             const Array &got,
                                             const Array &expected,
                                             std::optional<Tolerance> given) {
  if (got.shape == expected.shape && got.data == expected.data)
    return std::nullopt;
  Mismatch mismatch{what.str(), got.formatType(), expected.formatType(),
                    0,          got.size(),       {}};
  if (got.shape != expected.shape)
    return mismatch;

  bool integers = got.holdsIntegers();
  Tolerance tolerance = given      ? *given
                        : integers ? Tolerance()
                                   : getDefaultTolerance(expected);
  int64_t parts = got.element.kind == ElementType::Kind::Complex ? 2 : 1;
  for (int64_t i = 0; i < mismatch.total; ++i) {
    bool same = !integers || got.getInteger(i) == expected.getInteger(i);
    for (int64_t j = i * parts; !integers && j < (i + 1) * parts; ++j)
      same &= agree(got.getFloat(j), expected.getFloat(j), tolerance);
    if (same)
      continue;
    ++mismatch.count;
    if (mismatch.firstDifferences.size() < differencesShown)
      mismatch.firstDifferences.push_back({getPosition(i, got.shape),
                                           got.formatElement(i),
                                           expected.formatElement(i)});
  }
  return mismatch.count ? std::optional(mismatch) : std::nullopt;
}

std::vector<Mismatch> run::compare(const Entry &entry, const Outcome &got,
                                   const Outcome &expected,
                                   std::optional<Tolerance> tolerance) {
  std::vector<Mismatch> mismatches;
  auto add = [&](const Twine &what, const Array &left, const Array &right) {
    if (std::optional<Mismatch> found =
            compareArrays(what, left, right, tolerance))
      mismatches.push_back(std::move(*found));
  };
  for (auto [i, argument] : llvm::enumerate(entry.arguments))
    if (argument.kind == Parameter::Kind::MemRef)
      add("argument " + Twine(i), got.arguments[i], expected.arguments[i]);
  for (auto [i, result] : llvm::enumerate(got.results))
    add("result " + Twine(i), result, expected.results[i]);
  return mismatches;
}

std::string Mismatch::str() const {
  if (!count)
    return llvm::formatv("{0} is {1}, expected {2}", what, type, expectedType);
  std::string text = llvm::formatv("{0} ({1}) differs in {2} of {3} elements",
                                   what, type, count, total);
  for (const Difference &difference : firstDifferences)
    text += llvm::formatv("\n  [{0}] is {1}, expected {2}",
                          llvm::iterator_range(difference.position),
                          difference.got, difference.expected);
  return text;
}
