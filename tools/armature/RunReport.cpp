// Formats calls, values and profiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RunReport.h"

#include "llvm/ADT/StringExtras.h"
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

static std::string formatHeadings(const Cost &total) {
  return llvm::formatv("{0,15}{1,16}{2,15}{3,15}{4,15}{5}", "instructions",
                       "outer products", "vector", "memory", "scalar",
                       total.modelledCycles ? "  modelled cycles" : "");
}

static std::string formatCost(const Cost &cost) {
  std::string text = llvm::formatv(
      "{0,15:N}{1,16:N}{2,15:N}{3,15:N}{4,15:N}", cost.countInstructions(),
      cost.outerProducts, cost.vectorArithmetic, cost.memory, cost.scalar);
  if (cost.modelledCycles)
    text += llvm::formatv("{0,17:N}", std::llround(*cost.modelledCycles));
  return text;
}

/// Names go last here, as front ends make long ones.
static void printLayers(raw_ostream &stream, const Profile &profile) {
  constexpr const char *row = "  {0,16}{1,8}{2,16}{3,12}  {4}\n";
  stream << "\n"
         << llvm::formatv(row,
                          profile.total.modelledCycles ? "modelled cycles"
                                                       : "instructions",
                          "share", "floor", "floor/cost", "layer");
  auto whole = [](double value) {
    return llvm::formatv("{0:N}", std::llround(value)).str();
  };
  auto percent = [](double part, double all) {
    return llvm::formatv("{0:P0}", all ? part / all : 0).str();
  };
  for (const LayerCost &layer : profile.layers) {
    double cost = layer.cost.getMeasure();
    stream << llvm::formatv(
        row, whole(cost), percent(cost, profile.total.getMeasure()),
        layer.floor ? whole(*layer.floor) : "-",
        layer.floor ? percent(*layer.floor, cost) : "-", layer.name);
  }
}

void tool::printProfile(raw_ostream &stream, const Profile &profile) {
  size_t width = StringRef("function").size();
  for (const NamedCost &function : profile.functions)
    width = std::max(width, function.name.size());
  auto printRow = [&](StringRef name, StringRef columns) {
    stream << "  " << llvm::left_justify(name, width) << columns << "\n";
  };
  printRow("function", formatHeadings(profile.total));
  for (const NamedCost &function : profile.functions)
    printRow(function.name, formatCost(function.cost));
  printRow("total", formatCost(profile.total));
  if (!profile.layers.empty())
    printLayers(stream, profile);
}

void tool::printIndented(raw_ostream &stream, StringRef text) {
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    stream << "  " << line << "\n";
}
