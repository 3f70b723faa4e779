// The machines that guests run on: how to link for each, and how to start it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_PLATFORM_H
#define ARMATURE_RUN_PLATFORM_H

#include "MemoryFile.h"
#include "armature/Run/VectorLengths.h"

namespace armature::run {

struct Platform {
  enum class Kind : uint8_t { Host, AArch64, CortexM };

  static llvm::Expected<Platform> get(const Target &target);
  static Platform getHost();

  unsigned getPointerBytes() const { return kind == Kind::CortexM ? 4 : 8; }
  /// Without its features, which is enough to look up its CpuModel.
  Target getTarget() const { return {triple.str(), cpu, ""}; }

  Kind kind = Kind::Host;
  /// For LLVM's code generator.
  llvm::Triple triple;
  std::string cpu;
  std::string llvmFeatures;

  bool hasSVE = false;
  bool hasSME = false;
  bool hasFA64 = false;
  /// Whether this machine has all that the code may use.
  bool isNative = false;
  /// QEMU's model of an AArch64 CPU without SVE, or empty if it has none.
  StringRef qemuCpu;
};

/// Links objects in memory and input files with the guest's server.
llvm::Expected<MemoryFile> linkGuest(const Platform &platform,
                                     ArrayRef<StringRef> objects,
                                     ArrayRef<std::string> extraInputs);

/// Returns the command that runs an image under QEMU. `plugin` is the value of
/// QEMU's option, or empty.
llvm::Expected<std::vector<std::string>>
getEmulatorCommand(const Platform &platform, StringRef imagePath,
                   StringRef plugin);

/// Whether a CPU with the "Features" line of /proc/cpuinfo can run the code.
bool canRunNatively(const Target &target, StringRef cpuinfoFeatures);

} // namespace armature::run

#endif // ARMATURE_RUN_PLATFORM_H
