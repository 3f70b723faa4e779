// Keeps a tool's command line to the flags that it acts on.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_COMMON_FLAGS_H
#define ARMATURE_TOOLS_COMMON_FLAGS_H

#include "llvm/Support/CommandLine.h"

namespace armature::tool {

/// LLVM's libraries register thousands of flags as they load, which a tool
/// would accept and mostly ignore. Removes all but those for help and colour.
/// Call it before the tool registers any outside a subcommand.
inline void forgetLibraryFlags() {
  llvm::SmallPtrSet<llvm::cl::Option *, 8> foreign;
  for (const auto &[name, option] : llvm::cl::getRegisteredOptions())
    if (!name.starts_with("help") &&
        !llvm::is_contained({"h", "version", "color"}, name))
      foreign.insert(option);
  for (llvm::cl::Option *option : foreign)
    option->removeArgument();
}

} // namespace armature::tool

#endif // ARMATURE_TOOLS_COMMON_FLAGS_H
