// What 'armature run' prints.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_ARMATURE_RUNREPORT_H
#define ARMATURE_TOOLS_ARMATURE_RUNREPORT_H

#include "armature/Run/Executable.h"

namespace armature::tool {

/// Such as "@f(3x4xf32, 7) at 128, 256 bits".
std::string describeCall(const Entry &entry, ArrayRef<run::Array> arguments,
                         ArrayRef<run::VectorLengths> lengths);

/// Prints the results, and the arguments that the call changed.
void printValues(raw_ostream &stream, ArrayRef<run::Array> arguments,
                 const run::Outcome &outcome, int64_t maxElements);

void printProfile(raw_ostream &stream, const run::Profile &profile);

/// Prints each line of `text` after two spaces.
void printIndented(raw_ostream &stream, StringRef text);

} // namespace armature::tool

#endif // ARMATURE_TOOLS_ARMATURE_RUNREPORT_H
