// The flags of 'armature run', read and checked.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_ARMATURE_RUNFLAGS_H
#define ARMATURE_TOOLS_ARMATURE_RUNFLAGS_H

#include "armature/Run/Compare.h"
#include "armature/Run/Seed.h"

namespace armature::tool {

struct RunFlags {
  std::vector<std::string> entries;
  std::vector<std::string> inputs;
  std::string outputFolder;
  /// Never empty: one empty list stands for the entry's own.
  std::vector<std::string> shapeLists;
  std::vector<run::Sizes> sizes;
  /// One for each distribution that was asked for.
  std::vector<run::SeedOptions> seeds;
  std::string vectorBits;
  std::vector<std::string> linkInputs;
  std::string objectFile;

  bool check = false;
  bool selfCheck = false;
  std::string referenceFunction;
  std::string referenceFile;
  std::optional<run::Tolerance> tolerance;

  run::CallOptions call;
  int64_t maxElements = 0;
};

llvm::Expected<RunFlags> getRunFlags();

} // namespace armature::tool

#endif // ARMATURE_TOOLS_ARMATURE_RUNFLAGS_H
