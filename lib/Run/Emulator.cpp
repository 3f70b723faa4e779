// Finds QEMU, and builds its command line for a platform.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Platform.h"
#include "armature/Errors.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/VersionTuple.h"

using namespace armature;
using namespace armature::run;

/// Where the `armature-fetch-qemu` script installs it.
static std::string getFetchedQemu() {
  SmallString<128> path(
      llvm::sys::Process::GetEnv("XDG_DATA_HOME").value_or(""));
  if (path.empty() && llvm::sys::path::home_directory(path))
    llvm::sys::path::append(path, ".local", "share");
  llvm::sys::path::append(path, "armature", "qemu", "bin",
                          "qemu-execve-aarch64");
  return path.str().str();
}

static bool emulatesSME2(const std::string &qemu) {
  std::optional<std::string> banner =
      llvm::expectedToOptional(runTool({qemu, "--version"}));
  llvm::VersionTuple version;
  return banner &&
         !version.tryParse(
             StringRef(*banner).split("version ").second.take_while([](char c) {
               return llvm::isDigit(c) || c == '.';
             })) &&
         version >= llvm::VersionTuple(10, 1);
}

static llvm::Expected<std::string> findQemu(const Platform &platform) {
  bool isSystem = platform.kind == Platform::Kind::CortexM;
  StringRef variable =
      isSystem ? "ARMATURE_QEMU_SYSTEM_ARM" : "ARMATURE_QEMU_AARCH64";
  std::optional<std::string> chosen = llvm::sys::Process::GetEnv(variable);
  std::vector<std::string> names = {"qemu-system-arm"};
  if (chosen)
    names = {*chosen};
  else if (!isSystem)
    names = {"qemu-execve-aarch64", getFetchedQemu(), "qemu-aarch64"};

  for (const std::string &name : names) {
    llvm::ErrorOr<std::string> path = llvm::sys::findProgramByName(name);
    if (path && llvm::sys::fs::can_execute(*path) &&
        (!platform.hasSME || emulatesSME2(*path)))
      return *path;
  }

  std::string needed = isSystem          ? "qemu-system-arm"
                       : platform.hasSME ? "QEMU 10.1 or later for AArch64"
                                         : "QEMU for AArch64";
  if (chosen)
    return makeError("{0} is set to '{1}', which is not {2}", variable, *chosen,
                     needed);
  return makeError("running code for {0} needs {1}; install it with: {2}",
                   platform.cpu, needed,
                   isSystem
                       ? "sudo apt-get install qemu-system-arm"
                       : "armature-fetch-qemu (in a checkout: ./dev setup)");
}

llvm::Expected<std::vector<std::string>>
run::getEmulatorCommand(const Platform &platform, StringRef imagePath,
                        StringRef plugin) {
  llvm::Expected<std::string> qemu = findQemu(platform);
  if (!qemu)
    return qemu.takeError();
  std::vector<std::string> command = {*qemu};
  auto add = [&](std::initializer_list<std::string> words) {
    command.insert(command.end(), words);
  };
  if (!plugin.empty())
    add({"-plugin", plugin.str()});

  if (platform.kind == Platform::Kind::CortexM) {
    add({"-machine", "mps3-an547", "-nodefaults", "-display", "none", "-nic",
         "none", "-semihosting-config", "enable=on,target=native", "-kernel"});
  } else if (platform.hasSME) {
    // QEMU always pairs SME with SVE, and so glibc would choose its SVE memcpy.
    // That runs in streaming mode too, where a real core's NEON one faults.
    add({"-cpu", platform.hasFA64 ? "max" : "max,sme_fa64=off", "-E",
         "GLIBC_TUNABLES=glibc.cpu.name=ares"});
  } else if (!platform.qemuCpu.empty()) {
    add({"-cpu", platform.qemuCpu.str()});
  } else {
    add({"-cpu", platform.hasSVE ? "max,sme=off" : "max,sme=off,sve=off"});
  }
  add({imagePath.str()});
  return command;
}
