// Finds and describes the elements in which two outcomes differ.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Compare.h"

#include "armature/Errors.h"

#include <cmath>

using namespace armature;
using namespace armature::run;

static constexpr size_t differencesShown = 5;

namespace {
struct Precision {
  double relative;
  double noise;
  /// Covers denormals that were flushed on the way.
  double negligible;
};
} // namespace

static Precision getPrecision(const ElementType &element) {
  StringRef name = element.name;
  if (name.contains("f64"))
    return {1e-12, 1e-13, 1e-290};
  if (name.contains("f32"))
    return {1e-4, 1e-5, 1e-30};
  return name == "bf16" ? Precision{4e-2, 4e-2, 1e-30}
                        : Precision{5e-3, 5e-3, 0x1p-22};
}

double run::getNoise(const ElementType &element) {
  return getPrecision(element).noise;
}

static double findLargest(const Array &array) {
  double largest = 0;
  for (int64_t i = 0, count = array.countValues(); i < count; ++i)
    if (double value = array.getFloat(i); std::isfinite(value))
      largest = std::max(largest, std::abs(value));
  return largest;
}

Tolerance run::getDefaultTolerance(const Array &expected) {
  Precision precision = getPrecision(expected.element);
  return {precision.relative, precision.noise * findLargest(expected)};
}

/// Numbers the arguments, and then the results.
static const Array &getArray(const Outcome &outcome, size_t number) {
  size_t arguments = outcome.arguments.size();
  return number < arguments ? outcome.arguments[number]
                            : outcome.results[number - arguments];
}

/// How far apart two integers are, where bytes are such `codes`.
static double countSteps(const Array &x, const Array &y, int64_t i,
                         Leeway::Codes codes) {
  int64_t a = x.getInteger(i), b = y.getInteger(i);
  if (x.element.bits != 8)
    return std::abs(double(a) - double(b));
  return std::min(codes.areSigned ? std::abs(int8_t(a) - int8_t(b)) : UINT8_MAX,
                  codes.areUnsigned ? std::abs(uint8_t(a) - uint8_t(b))
                                    : UINT8_MAX);
}

void Leeway::addSpread(const Outcome &expected, const Outcome &noisy) {
  spread.resize(expected.arguments.size() + expected.results.size());
  for (auto [number, distances] : llvm::enumerate(spread)) {
    const Array &from = getArray(expected, number);
    const Array &to = getArray(noisy, number);
    if ((from.holdsIntegers() && !codes) || from.shape != to.shape ||
        from.data == to.data)
      continue;
    distances.resize(from.countValues());
    for (auto [i, distance] : llvm::enumerate(distances)) {
      double moved = from.holdsIntegers()
                         ? countSteps(to, from, i, codes)
                         : std::abs(to.getFloat(i) - from.getFloat(i));
      distance = std::max(distance, std::isnan(moved) ? HUGE_VAL : moved);
    }
  }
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

namespace {
/// Decides which values may stand for those of one expected array.
class Judge {
public:
  Judge(const Array &expected, size_t number, std::optional<Tolerance> given,
        const Leeway &leeway)
      : expected(expected), given(given),
        precision(getPrecision(expected.element)), codes(leeway.codes),
        isUnbounded(leeway.isUnbounded) {
    if (leeway.wide && getArray(*leeway.wide, number).shape == expected.shape)
      wide = &getArray(*leeway.wide, number);
    if (number < leeway.spread.size())
      spread = leeway.spread[number];
    if (expected.holdsIntegers()) {
      ceiling = codes && !given ? INFINITY : 0;
      return;
    }
    double noise = getNoise(leeway.coarsest.value_or(expected.element));
    // A clamp can leave every result far smaller than the terms of its sum.
    constexpr double margin = 8, mostShare = 0.04, mostForFlips = 0.25;
    ceiling = (codes ? mostForFlips
                     : std::min(margin * std::max(precision.noise, noise),
                                mostShare)) *
              std::max(findLargest(expected), wide ? findLargest(*wide) : 0);
  }

  bool accepts(const Array &got, int64_t i) const {
    if (expected.holdsIntegers())
      return got.getInteger(i) == expected.getInteger(i) ||
             (wide && got.getInteger(i) == wide->getInteger(i)) ||
             (ceiling > 0 &&
              countSteps(got, expected, i, codes) <= getTolerance(i).absolute);
    double value = got.getFloat(i), narrow = expected.getFloat(i);
    Tolerance tolerance = getTolerance(i);
    if (agree(value, narrow, tolerance))
      return true;
    if (!wide)
      return false;
    double accurate = wide->getFloat(i), error = std::abs(narrow - accurate);
    // A narrow sum that stalled is far off, and must not excuse a wrong one.
    if ((tolerance.relative > 0 || tolerance.absolute > 0) &&
        std::isfinite(error))
      tolerance.absolute += std::min(error, ceiling);
    return agree(value, accurate, tolerance);
  }

private:
  Tolerance getTolerance(int64_t i) const {
    if (given)
      return *given;
    double moved = isUnbounded ? ceiling : spread.empty() ? 0 : spread[i];
    return {precision.relative,
            std::min(ceiling, moved + precision.negligible)};
  }

  const Array &expected;
  const Array *wide = nullptr;
  std::optional<Tolerance> given;
  Precision precision;
  ArrayRef<double> spread;
  Leeway::Codes codes;
  bool isUnbounded;
  double ceiling = 0;
};
} // namespace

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
                                             const Judge &judge) {
  Mismatch mismatch{what.str(), got.formatType(), expected.formatType(),
                    0,          got.size(),       {}};
  if (got.shape != expected.shape)
    return mismatch;

  int64_t parts = got.element.kind == ElementType::Kind::Complex ? 2 : 1;
  for (int64_t i = 0; i < mismatch.total; ++i) {
    if (llvm::all_of(llvm::seq(i * parts, (i + 1) * parts),
                     [&](int64_t value) { return judge.accepts(got, value); }))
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
                                   std::optional<Tolerance> tolerance,
                                   const Leeway &leeway) {
  std::vector<Mismatch> mismatches;
  auto add = [&](const Twine &what, size_t number) {
    const Array &left = getArray(got, number);
    const Array &right = getArray(expected, number);
    if (left.shape == right.shape && left.data == right.data)
      return;
    if (std::optional<Mismatch> found = compareArrays(
            what, left, right, Judge(right, number, tolerance, leeway)))
      mismatches.push_back(std::move(*found));
  };
  for (auto [i, argument] : llvm::enumerate(entry.arguments))
    if (argument.kind == Parameter::Kind::MemRef)
      add("argument " + Twine(i), i);
  for (size_t i = 0; i < got.results.size(); ++i)
    add("result " + Twine(i), got.arguments.size() + i);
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
