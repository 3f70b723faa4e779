// Describes the platform of a target, and finds whether this machine is one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Platform.h"

#include "armature/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/TargetParser/Host.h"

using namespace armature;
using namespace armature::run;

bool run::canRunNatively(const Target &target, StringRef cpuinfoFeatures) {
  // LLVM's name and Linux's, for each feature that generated code can use.
  constexpr StringLiteral names =
      "neon:asimd fullfp16:asimdhp fp16fml:asimdfhm dotprod:asimddp "
      "rdm:asimdrdm complxnum:fcma jsconv:jscvt fptoint:frint bf16:bf16 "
      "i8mm:i8mm lse:atomics lse128:lse128 rcpc:lrcpc rcpc-immo:ilrcpc "
      "rcpc3:lrcpc3 crc:crc32 aes:aes sha2:sha2 sha3:sha3 flagm:flagm "
      "cssc:cssc mops:mops hbc:hbc cmpbr:cmpbr fprcvt:fprcvt "
      "faminmax:faminmax lut:lut fp8:f8cvt sve:sve sve2:sve2 sve2p1:sve2p1 "
      "sve2p2:sve2p2 sve-bitperm:svebitperm f32mm:svef32mm f64mm:svef64mm "
      "sme:sme sme2:sme2 sme2p1:sme2p1 sme2p2:sme2p2 sme-f64f64:smef64f64 "
      "sme-i16i64:smei16i64 sme-f16f16:smef16f16 sme-b16b16:smeb16b16 "
      "sme-lutv2:smelutv2 sme-fa64:smefa64";
  SmallVector<StringRef> present;
  llvm::SplitString(cpuinfoFeatures, present);
  return llvm::all_of(llvm::split(names, ' '), [&](StringRef pair) {
    auto [llvmName, linuxName] = pair.split(':');
    return !target.has(llvmName) || llvm::is_contained(present, linuxName);
  });
}

static bool isThisMachine(const Target &target) {
  if (target.isMProfile() ||
      !llvm::Triple(llvm::sys::getProcessTriple()).isAArch64())
    return false;
  auto cpuinfo = llvm::MemoryBuffer::getFileAsStream("/proc/cpuinfo");
  return cpuinfo && canRunNatively(target, (*cpuinfo)
                                               ->getBuffer()
                                               .split("Features")
                                               .second.split('\n')
                                               .first);
}

/// The oldest of QEMU's long-standing models that has all that `target` has.
static StringRef findQemuCpu(const Target &target) {
  constexpr std::pair<StringLiteral, StringLiteral> models[] = {
      {"cortex-a53", "generic cortex-a34 cortex-a35 cortex-a53 cortex-a57 "
                     "cortex-a72 cortex-a73"},
      {"cortex-a76", "cortex-a55 cortex-a65 cortex-a75 cortex-a76 cortex-a77 "
                     "cortex-a78 cortex-x1 neoverse-e1 neoverse-n1"}};
  for (auto [model, cpus] : models) {
    if (!llvm::is_contained(llvm::split(cpus, ' '), target.cpu))
      continue;
    TargetRequest plain;
    plain.cpu = target.cpu;
    if (llvm::cantFail(resolveTarget(plain)).features == target.features)
      return model;
  }
  return "";
}

llvm::Expected<Platform> Platform::get(const Target &target) {
  llvm::Triple triple = target.getTriple();
  if (!triple.isOSBinFormatELF() || !triple.isLittleEndian() ||
      (triple.isAArch64() && !triple.isAArch64(64)))
    return makeError("code for {0} cannot be run; leave the triple at its "
                     "default to run the same CPU's code in an ELF object",
                     target.triple);
  return Platform{target.isMProfile() ? Kind::CortexM : Kind::AArch64,
                  triple,
                  target.cpu.str(),
                  target.getLLVMFeatures(),
                  target.has("sve"),
                  target.has("sme"),
                  target.has("sme-fa64"),
                  isThisMachine(target),
                  findQemuCpu(target)};
}

Platform Platform::getHost() {
  Platform platform;
  platform.triple = llvm::Triple(llvm::sys::getProcessTriple());
  platform.isNative = true;
  // A baseline CPU, because newer x86 ones flush bf16 denormals; but one that
  // fuses a multiply and an add where Arm's do.
  if (platform.triple.isX86() && llvm::sys::getHostCPUFeatures().lookup("fma"))
    platform.llvmFeatures = "+fma";
  return platform;
}
