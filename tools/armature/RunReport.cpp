// Formats calls, values and profiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RunReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

using namespace armature;
using namespace armature::run;

std::string tool::describeCall(const Entry &entry, ArrayRef<Array> arguments,
                               ArrayRef<VectorLengths> lengths) {
  SmallVector<std::string> shown, bits;
  for (auto [parameter, argument] : llvm::zip(entry.arguments, arguments))
    shown.push_back(parameter.kind == Parameter::Kind::Scalar &&
                            argument.size() == 1
                        ? argument.formatElement(0)
                        : argument.formatType());
  for (const VectorLengths &each : lengths)
    if (!each.str().empty())
      bits.push_back(each.str());
  return "@" + entry.name + "(" + llvm::join(shown, ", ") + ")" +
         (bits.empty() ? "" : " at " + llvm::join(bits, ", ") + " bits");
}

static void printArray(raw_ostream &stream, const Twine &name,
                       const Array &array, int64_t maxElements) {
  stream << "  " << name << ": " << array.formatType() << " = ";
  if (array.shape.empty()) {
    stream << array.formatElement(0) << "\n";
    return;
  }
  llvm::ListSeparator separator;
  stream << "[";
  for (int64_t i = 0; i < std::min(array.size(), maxElements); ++i)
    stream << separator << array.formatElement(i);
  if (array.size() > maxElements)
    stream << separator << "...";
  stream << "]\n";
}

void tool::printValues(raw_ostream &stream, ArrayRef<Array> arguments,
                       const Outcome &outcome, int64_t maxElements) {
  for (auto [i, before, after] : llvm::enumerate(arguments, outcome.arguments))
    if (before.data != after.data)
      printArray(stream, "argument " + Twine(i), after, maxElements);
  for (auto [i, result] : llvm::enumerate(outcome.results))
    printArray(stream, "result " + Twine(i), result, maxElements);
}

static std::string formatWhole(double value) {
  return llvm::formatv("{0:N}", std::llround(value));
}

static std::string formatShare(double part, double all) {
  return llvm::formatv("{0:P0}", all ? part / all : 0);
}

/// With at least three significant digits, and no exponent.
static std::string formatMilliseconds(double value) {
  int decimals =
      value ? std::clamp(2 - int(std::floor(std::log10(value))), 0, 9) : 0;
  return llvm::formatv(("{0:F" + std::to_string(decimals) + "}").c_str(),
                       value);
}

/// The busiest first, each with the share of the time for which it was busy.
static std::string formatPipes(const Cost &cost, size_t most) {
  SmallVector<std::pair<std::string, double>> pipes(cost.pipeCycles.begin(),
                                                    cost.pipeCycles.end());
  llvm::sort(pipes, [](auto &a, auto &b) {
    return std::tie(b.second, a.first) < std::tie(a.second, b.first);
  });
  SmallVector<std::string> shown;
  // A layer's work can overlap its neighbour's, and so exceed its own time.
  for (const auto &[name, busy] : ArrayRef(pipes).take_front(most))
    shown.push_back(name + " " +
                    formatShare(busy, std::max(busy, cost.modelledCycles)));
  return llvm::join(shown, ", ");
}

static void printFunctions(raw_ostream &stream, const Profile &profile) {
  size_t width = StringRef("function").size();
  for (const NamedCost &function : profile.functions)
    width = std::max(width, function.name.size());
  auto pad = [&](StringRef name) {
    return name.str().append(width - name.size(), ' ');
  };
  constexpr const char *row = "  {0}{1,15}{2,16}{3,15}{4,15}{5,15}{6,17}\n";
  stream << llvm::formatv(row, pad("function"), "instructions",
                          "outer products", "vector", "memory", "scalar",
                          "modelled cycles");
  auto print = [&](StringRef name, const Cost &cost) {
    stream << llvm::formatv(
        row, pad(name), formatWhole(cost.countInstructions()),
        formatWhole(cost.outerProducts), formatWhole(cost.vectorArithmetic),
        formatWhole(cost.memory), formatWhole(cost.scalar),
        formatWhole(cost.modelledCycles));
  };
  for (const NamedCost &function : profile.functions)
    print(function.name, function.cost);
  print("total", profile.total);
}

/// Names go last here, as front ends make long ones.
static void printLayers(raw_ostream &stream, const Profile &profile) {
  constexpr const char *row = "  {0,15}{1,12}{2,7}{3,14}{4,12}  {5,-22} {6}\n";
  stream << "\n"
         << llvm::formatv(row, "modelled cycles", "ms", "share", "floor",
                          "floor/cost", "busiest pipe", "layer");
  for (const LayerCost &layer : profile.layers) {
    double cycles = layer.cost.modelledCycles;
    stream << llvm::formatv(
        row, formatWhole(cycles), formatMilliseconds(layer.cost.milliseconds),
        formatShare(cycles, profile.total.modelledCycles),
        layer.floor ? formatWhole(*layer.floor) : "-",
        layer.floor ? formatShare(*layer.floor, cycles) : "-",
        formatPipes(layer.cost, 1), layer.name);
  }
}

void tool::printProfile(raw_ostream &stream, const Profile &profile) {
  printFunctions(stream, profile);
  stream << "  modelled time: "
         << formatMilliseconds(profile.total.milliseconds)
         << llvm::format(" ms at %g GHz", profile.gigahertz)
         << "; busiest pipes: " << formatPipes(profile.total, 4) << "\n";
  if (!profile.layers.empty())
    printLayers(stream, profile);
}

void tool::printIndented(raw_ostream &stream, StringRef text) {
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    stream << "  " << line << "\n";
}
