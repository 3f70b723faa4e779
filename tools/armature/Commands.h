// The subcommands of `armature`, and what they share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_ARMATURE_COMMANDS_H
#define ARMATURE_TOOLS_ARMATURE_COMMANDS_H

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "llvm/Support/CommandLine.h"

namespace armature::tool {

llvm::cl::SubCommand &getCompileCommand();
llvm::cl::SubCommand &getRunCommand();
llvm::cl::OptionCategory &getCategory();

/// What the flags that `compile` and `run` share say.
StringRef getInputPath();
TargetRequest getTargetRequest();
Options getCompileOptions();

/// Parses the input file and calls `action`, printing diagnostics meanwhile.
LogicalResult withInputModule(function_ref<LogicalResult(ModuleOp)> action);

LogicalResult compile();
LogicalResult compileAndRun();

} // namespace armature::tool

#endif // ARMATURE_TOOLS_ARMATURE_COMMANDS_H
