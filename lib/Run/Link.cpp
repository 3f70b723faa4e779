// Links a guest. GCC's driver knows where each C library lies; nothing is
// compiled.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Embedded.h"
#include "Platform.h"
#include "armature/Errors.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Regex.h"

using namespace armature;
using namespace armature::run;

namespace {
struct Toolchain {
  std::string driver;
  StringRef packages;
  StringRef server;
  std::vector<std::string> flags;
};
} // namespace

static Toolchain getToolchain(const Platform &platform) {
  if (platform.kind == Platform::Kind::Host)
    return {"cc", "gcc libc6-dev", embedded::getHostServer(), {"-no-pie"}};
  if (platform.kind == Platform::Kind::AArch64)
    return {platform.isNative ? "cc" : "aarch64-linux-gnu-gcc",
            platform.isNative ? "gcc libc6-dev"
                              : "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
            embedded::getAArch64Server(),
            {"-static"}};
  bool hardFloat = platform.triple.getEnvironment() == llvm::Triple::EABIHF;
  return {"arm-none-eabi-gcc",
          "gcc-arm-none-eabi libnewlib-arm-none-eabi",
          embedded::getCortexMServer(),
          {"-mthumb",
           hardFloat ? "-march=armv8-m.main+fp" : "-march=armv8-m.main",
           hardFloat ? "-mfloat-abi=hard" : "-mfloat-abi=soft", "-nostartfiles",
           "--specs=nosys.specs"}};
}

/// Undefined symbols are the usual failure; the linker's own words for them
/// name files that the user never saw.
static llvm::Error explainFailure(llvm::Error error) {
  std::string output = llvm::toString(std::move(error));
  llvm::Regex undefined("undefined reference to `([^']*)'");
  SmallVector<StringRef> symbols, match;
  for (StringRef line : llvm::split(output, '\n'))
    if (undefined.match(line, &match) && !llvm::is_contained(symbols, match[1]))
      symbols.push_back(match[1]);
  if (symbols.empty())
    return makeError("cannot link the program:\n{0}", output);
  return makeError("cannot link the program: nothing defines {0}; link an "
                   "object that does",
                   llvm::iterator_range(symbols));
}

llvm::Expected<MemoryFile> run::linkGuest(const Platform &platform,
                                          ArrayRef<StringRef> objects,
                                          ArrayRef<std::string> extraInputs) {
  Toolchain toolchain = getToolchain(platform);
  if (!llvm::sys::findProgramByName(toolchain.driver))
    return makeError("{0} is needed to link the program; install it with: sudo "
                     "apt-get install {1}",
                     toolchain.driver, toolchain.packages);

  std::vector<std::string> command = {toolchain.driver,
                                      "-fno-use-linker-plugin"};
  llvm::append_range(command, toolchain.flags);

  SmallVector<StringRef> inputs(objects);
  inputs.push_back(toolchain.server);
  // Armature's own objects must do without the SME support routines.
  if (platform.hasSME && !extraInputs.empty())
    inputs.push_back(embedded::getSMESupport());
  if (platform.kind == Platform::Kind::CortexM)
    inputs.push_back(embedded::getCortexMLinkerScript());

  std::vector<MemoryFile> files;
  for (StringRef input : inputs) {
    llvm::Expected<MemoryFile> file = MemoryFile::create(input);
    if (!file)
      return file.takeError();
    command.push_back(files.emplace_back(std::move(*file)).getPath());
  }
  if (platform.kind == Platform::Kind::CortexM)
    command.back().insert(0, "-T");

  for (const std::string &input : extraInputs) {
    // An absolute path cannot be mistaken for an option.
    SmallString<128> path;
    if (std::error_code error = llvm::sys::fs::real_path(input, path))
      return makeError("cannot link '{0}': {1}", input, error.message());
    command.emplace_back(path);
  }

  llvm::Expected<MemoryFile> image = MemoryFile::create();
  if (!image)
    return image;
  command.insert(command.end(), {"-lm", "-o", image->getPath()});
  if (llvm::Expected<std::string> output = runTool(command); !output)
    return explainFailure(output.takeError());
  return image;
}
