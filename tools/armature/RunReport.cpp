// Formats calls, values and profiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RunReport.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatAdapters.h"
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

static void printCosts(raw_ostream &stream, StringRef heading,
                       ArrayRef<NamedCost> rows, const Cost &total) {
  size_t width = heading.size();
  for (const NamedCost &row : rows)
    width = std::max(width, row.name.size());
  auto pad = [&](StringRef name) {
    return llvm::left_justify(name, static_cast<unsigned>(width));
  };

  stream << "  " << pad(heading)
         << llvm::formatv("{0,15}{1,16}{2,15}{3,15}{4,15}", "instructions",
                          "outer products", "vector", "memory", "scalar")
         << (total.modelledCycles ? "  modelled cycles\n" : "\n");
  auto printRow = [&](StringRef name, const Cost &cost) {
    stream << "  " << pad(name)
           << llvm::formatv("{0,15:N}{1,16:N}{2,15:N}{3,15:N}{4,15:N}",
                            cost.countInstructions(), cost.outerProducts,
                            cost.vectorArithmetic, cost.memory, cost.scalar);
    if (cost.modelledCycles)
      stream << llvm::formatv("{0,17:N}", std::llround(*cost.modelledCycles));
    stream << "\n";
  };
  for (const NamedCost &row : rows)
    printRow(row.name, row.cost);
  printRow("total", total);
}

void tool::printProfile(raw_ostream &stream, const Profile &profile) {
  printCosts(stream, "function", profile.functions, profile.total);
}

void tool::printIndented(raw_ostream &stream, StringRef text) {
  for (StringRef line : llvm::split(text.rtrim('\n'), '\n'))
    stream << "  " << line << "\n";
}
