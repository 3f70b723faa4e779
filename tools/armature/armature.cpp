// The `armature` command.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "armature/Object/Compile.h"
#include "llvm/Support/InitLLVM.h"

#include "Flags.h"
#include <csignal>

using namespace armature;
namespace cl = llvm::cl;

cl::OptionCategory &tool::getCategory() {
  static cl::OptionCategory category("Armature options");
  return category;
}

cl::SubCommand &tool::getCompileCommand() {
  static cl::SubCommand command("compile", "Compile MLIR to an object");
  return command;
}

cl::SubCommand &tool::getRunCommand() {
  static cl::SubCommand command("run", "Compile MLIR, and run it");
  return command;
}

static cl::SubCommand targetsCommand("targets", "List the CPUs");

int main(int argc, char **argv) {
  llvm::InitLLVM init(argc, argv);
  recoverFromFatalErrors();
  // A file that is too large is then a failed write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  tool::forgetLibraryFlags();
  cl::ParseCommandLineOptions(argc, argv,
                              "An MLIR back end for SME, SVE and MVE\n");
  if (tool::getCompileCommand())
    return failed(tool::compile());
  if (tool::getRunCommand())
    return failed(tool::compileAndRun());
  if (targetsCommand) {
    for (const std::string &cpu : listCpus())
      llvm::outs() << cpu << "\n";
    return 0;
  }
  cl::PrintHelpMessage();
  return 1;
}
