// Draws arguments from a seed. The values are the same on every host.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Seed.h"

#include "armature/Errors.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/TypeUtilities.h"

#include <array>
#include <cmath>
#include <random>

using namespace armature;
using namespace armature::run;

namespace {
/// The standard fixes this engine's output, but not its distributions'.
using Random = std::mt19937_64;
} // namespace

/// In [0, 1).
static double drawFraction(Random &random) {
  return static_cast<double>(random() >> 11) * 0x1p-53;
}

static double drawExtremeFloat(Random &random, bool isFinite) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array specials = {0.0, -0.0, infinity, -infinity,
                                   std::numeric_limits<double>::quiet_NaN()};
  uint64_t choice = random() % 64;
  if (choice < specials.size() &&
      (!isFinite || std::isfinite(specials[choice])))
    return specials[choice];
  double fraction = 2 * drawFraction(random) - 1;
  return std::ldexp(fraction, static_cast<int>(random() % 16) - 8);
}

static void fillFloats(Array &array, Random &random,
                       const SeedOptions &options) {
  auto [low, high] = options.range.value_or(std::pair(-1.0, 1.0));
  double steps = array.element.bits == 16 ? 16 : 1024;
  for (int64_t i = 0, count = array.countValues(); i < count; ++i) {
    if (options.distribution == Distribution::Extreme) {
      array.setFloat(i, drawExtremeFloat(random, options.isFinite));
      continue;
    }
    double fraction = drawFraction(random);
    if (options.distribution == Distribution::Coarse)
      fraction = std::round(fraction * steps) / steps;
    array.setFloat(i, low + fraction * (high - low));
  }
}

static void fillIntegers(Array &array, Random &random,
                         const SeedOptions &options) {
  const ElementType &element = array.element;
  bool isSigned = element.kind == ElementType::Kind::Signed;
  int64_t low = isSigned ? llvm::minIntN(element.bits) : 0;
  int64_t high = isSigned ? llvm::maxIntN(element.bits)
                          : static_cast<int64_t>(llvm::maxUIntN(element.bits));
  if (options.range) {
    // Wider bounds than these do not survive the trip through a double.
    double least = std::max(static_cast<double>(low), -0x1p62);
    double most = std::min(std::ldexp(1, element.bits - isSigned) - 1, 0x1p62);
    low =
        std::llround(std::clamp(std::ceil(options.range->first), least, most));
    high = std::max<int64_t>(
        low, std::llround(
                 std::clamp(std::floor(options.range->second), least, most)));
  } else if (element.name == "index" ||
             llvm::is_contained(options.indexWidths, element.bits)) {
    low = 0;
    high = 1;
  }

  // The span wraps to 0 for all 64 bits.
  uint64_t span = static_cast<uint64_t>(high) - low + 1;
  for (int64_t i = 0, count = array.size(); i < count; ++i) {
    uint64_t value = random();
    if (options.distribution == Distribution::Extreme && random() % 2) {
      std::array<uint64_t, 4> edges = {0, 1, span - 1, -uint64_t(low)};
      value = edges[value % edges.size()];
    }
    array.setInteger(i, low + (span ? value % span : value));
  }
}

SmallVector<unsigned> run::findIndexWidths(ModuleOp module) {
  SmallVector<unsigned> widths;
  module.walk([&](Operation *op) {
    Value index;
    if (isa<tosa::GatherOp, tosa::ScatterOp>(op))
      index = op->getOperand(1);
    else if (isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
             isa<BlockArgument>(op->getOperand(0)) &&
             op->getParentOp()->getName().getDialectNamespace() == "linalg")
      index = op->getOperand(0);
    // Narrower integers index tables that cover their whole range.
    if (auto type = index ? dyn_cast<IntegerType>(getElementTypeOrSelf(index))
                          : IntegerType();
        type && type.getWidth() >= 32)
      widths.push_back(type.getWidth());
  });
  return widths;
}

llvm::Expected<std::vector<Array>>
run::seedArguments(const Entry &entry, ArrayRef<ArgumentSize> sizes,
                   const SeedOptions &options) {
  Random random(options.seed);
  std::vector<Array> arguments;
  for (auto [parameter, size] : llvm::zip_equal(entry.arguments, sizes)) {
    llvm::Expected<Array> array =
        size.value ? parseScalar(std::to_string(*size.value), parameter.element)
                   : Array::create(parameter.element, size.shape);
    if (!array)
      return array.takeError();
    if (!size.value)
      (array->holdsIntegers() ? fillIntegers : fillFloats)(*array, random,
                                                           options);
    arguments.push_back(std::move(*array));
  }
  return arguments;
}
