// mlir-opt with every upstream dialect and pass, and Armature's.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Files.h"
#include "armature/Input/Source.h"
#include "armature/Object/Compile.h"
#include "armature/Pipeline/Registration.h"
#include "mlir/IR/DialectRegistry.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/Support/InitLLVM.h"

#include "Flags.h"
#include <csignal>

using namespace armature;

/// Upstream's own main neither reads files as `armature` does, nor keeps an old
/// output after a failure.
static LogicalResult optimize(StringRef inputPath, StringRef outputPath,
                              DialectRegistry &registry,
                              const MlirOptMainConfig &config) {
  std::string message;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(inputPath, &message);
  if (!file) {
    llvm::errs() << message << "\n";
    return failure();
  }
  file = decodeSource(*file);
  if (outputPath == "-")
    return MlirOptMain(llvm::outs(), std::move(file), registry, config);

  std::string output;
  llvm::raw_string_ostream stream(output);
  if (failed(MlirOptMain(stream, std::move(file), registry, config)))
    return failure();
  if (llvm::Error error = tool::writeTogether({{outputPath, output}})) {
    llvm::errs() << "error: cannot write " << toString(std::move(error))
                 << "\n";
    return failure();
  }
  return success();
}

int main(int argc, char **argv) {
  tool::forgetLibraryFlags();
  DialectRegistry registry;
  registerEverything(registry);
  registerAllPasses();
  registerPasses();
  auto [input, output] = registerAndParseCLIOptions(
      argc, argv, "Armature's pass driver\n", registry);
  auto config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, input, output, registry));
  llvm::InitLLVM init(argc, argv);
  recoverFromFatalErrors();
  // A file that is too large is then a failed write, not a crash.
  std::signal(SIGXFSZ, SIG_IGN);
  return asMainReturnCode(optimize(input, output, registry, config));
}
