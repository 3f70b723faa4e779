// Resolves a CPU's name to its features, through LLVM's own tables.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Target/Target.h"

#include "armature/Target/Requirement.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/TargetParser/ARMTargetParser.h"

#include <mutex>

using namespace armature;
using llvm::Triple;

constexpr StringLiteral defaultAArch64Triple = "aarch64-linux-gnu";
constexpr StringLiteral defaultMProfileTriple = "thumbv8.1m.main-none-eabihf";
constexpr StringLiteral pstateConditions[] = {pstateSm0, pstateSm1, pstateZa1};

void armature::initializeLLVMTargets() {
  static std::once_flag once;
  std::call_once(once, [] {
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64Target();
    LLVMInitializeAArch64TargetMC();
    LLVMInitializeAArch64AsmPrinter();
    LLVMInitializeAArch64AsmParser();
    LLVMInitializeARMTargetInfo();
    LLVMInitializeARMTarget();
    LLVMInitializeARMTargetMC();
    LLVMInitializeARMAsmPrinter();
    LLVMInitializeARMAsmParser();
  });
}

static std::unique_ptr<llvm::MCSubtargetInfo>
createSubtarget(const Triple &triple, StringRef cpu = "",
                StringRef features = "") {
  initializeLLVMTargets();
  std::string error;
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      llvm::TargetRegistry::lookupTarget(triple, error)
          ->createMCSubtargetInfo(triple, cpu, features));
}

template <typename Table>
static SmallVector<StringRef> getNames(const Table &table) {
  return llvm::map_to_vector(
      table, [](const auto &row) { return StringRef(row.Key); });
}

static bool isMProfileCpu(StringRef cpu) {
  return llvm::ARM::parseCPUArch(cpu) == llvm::ARM::ArchKind::ARMV8_1MMainline;
}

static bool isAArch64Cpu(StringRef cpu) {
  return createSubtarget(Triple(defaultAArch64Triple))->isCPUStringValid(cpu);
}

SmallVector<std::string> armature::listCpus() {
  SmallVector<StringRef> armCpus;
  llvm::ARM::fillValidCPUArchList(armCpus);
  SmallVector<StringRef> cpus =
      getNames(createSubtarget(Triple(defaultAArch64Triple))
                   ->getAllProcessorDescriptions());
  llvm::copy_if(armCpus, std::back_inserter(cpus), isMProfileCpu);
  llvm::sort(cpus);
  return llvm::to_vector_of<std::string>(cpus);
}

template <typename Names>
static llvm::Error unknownName(StringRef kind, StringRef name,
                               const Names &known) {
  StringRef nearest = *llvm::min_element(known, [&](StringRef a, StringRef b) {
    return name.edit_distance_insensitive(a) <
           name.edit_distance_insensitive(b);
  });
  return llvm::createStringError("unknown " + kind + " '" + name +
                                 "'; did you mean '" + nearest + "'?");
}

static llvm::Expected<Triple> resolveTriple(const TargetRequest &request) {
  bool mProfile = isMProfileCpu(request.cpu);
  if (!mProfile && !isAArch64Cpu(request.cpu)) {
    if (llvm::ARM::parseCPUArch(request.cpu) != llvm::ARM::ArchKind::INVALID)
      return llvm::createStringError("CPU '" + request.cpu +
                                     "' is neither AArch64 nor Armv8.1-M");
    return unknownName("CPU", request.cpu, listCpus());
  }

  StringRef usual = mProfile ? defaultMProfileTriple : defaultAArch64Triple;
  Triple triple(
      Triple::normalize(request.triple.empty() ? usual : request.triple));
  // GCC's name for every bare-metal Arm target, arm-none-eabi, has no version.
  if (mProfile && (triple.isARM() || triple.isThumb()) &&
      triple.isLittleEndian() && triple.getSubArch() == Triple::NoSubArch)
    triple.setArchName(Triple(usual).getArchName());

  bool fits =
      mProfile ? triple.getArch() == Triple::thumb &&
                     triple.getSubArch() == Triple::ARMSubArch_v8_1m_mainline &&
                     triple.isOSBinFormatELF()
               : triple.getArch() == Triple::aarch64 &&
                     triple.getEnvironment() != Triple::GNUILP32 &&
                     (triple.isOSBinFormatELF() || triple.isOSBinFormatMachO());
  if (!fits)
    return llvm::createStringError("triple '" + request.triple +
                                   "' does not fit CPU '" + request.cpu +
                                   "', which needs a little-endian " +
                                   (mProfile ? "ELF" : "64-bit ELF or Mach-O") +
                                   " triple such as " + usual);
  // Apple's linker wants a least version, which LLVM states only if it has one.
  if (triple.getOSVersion().empty() && triple.isMacOSX())
    triple.setOSName("macosx11.0.0");
  else if (triple.getOSVersion().empty() && triple.isiOS())
    triple.setOSName((triple.getOSName() + "14.0.0").str());
  return triple;
}

static llvm::Expected<std::string> resolveFeatures(const TargetRequest &request,
                                                   const Triple &triple) {
  SmallVector<StringRef> known =
      getNames(createSubtarget(triple)->getAllProcessorFeatures());
  llvm::append_range(known, pstateConditions);

  SmallVector<StringRef> changes, llvmChanges, conditions;
  if (triple.isAArch64())
    llvm::append_range(conditions, pstateConditions);
  // Code for these may find itself on a Cortex-A53, beside which the larger
  // ones are built.
  if (llvm::is_contained<StringRef>(
          {"generic", "cortex-a53", "cortex-a57", "cortex-a72", "cortex-a73"},
          request.cpu))
    llvmChanges.push_back("+fix-cortex-a53-835769");
  if (triple.isArm64e())
    llvmChanges.push_back("+pauth");
  llvm::SplitString(request.features, changes, ", ");
  for (StringRef change : changes) {
    StringRef name = change;
    bool enable = name.consume_front("+");
    if (!enable && !name.consume_front("-"))
      return llvm::createStringError("feature '" + change +
                                     "' must start with '+' or '-'");
    if (!llvm::is_contained(known, name))
      return unknownName("feature", name, known);
    if (!llvm::is_contained(pstateConditions, name)) {
      llvmChanges.push_back(change);
      continue;
    }
    llvm::erase(conditions, name);
    if (enable)
      conditions.push_back(name);
  }

  SmallVector<StringRef> features = getNames(
      createSubtarget(triple, request.cpu, llvm::join(llvmChanges, ","))
          ->getEnabledProcessorFeatures());
  // LLVM would leave out copies of vectors, which the pass for loops expands.
  if (llvm::is_contained(features, "mve") &&
      !llvm::is_contained(features, "lob"))
    return llvm::createStringError("feature 'mve' needs 'lob'");
  // These qualify an FPU, and LLVM would go on using it without one.
  if (triple.isThumb() && !llvm::is_contained(features, "vfp2sp"))
    llvm::erase_if(features, [](StringRef feature) {
      return feature == "fp16" || feature == "fp64";
    });
  llvm::append_range(features, conditions);
  return llvm::join(features, ",");
}

llvm::Expected<TargetRequest>
armature::resolveTarget(const TargetRequest &request) {
  if (request.cpu.empty())
    return llvm::createStringError("no CPU is named");
  for (unsigned bits : {request.sveVectorBits, request.streamingVectorBits})
    if (bits && (bits < 128 || bits > 2048 || !llvm::isPowerOf2_32(bits)))
      return llvm::createStringError(
          "a vector length is a power of two from 128 to 2048 bits, not " +
          Twine(bits));

  llvm::Expected<Triple> triple = resolveTriple(request);
  if (!triple)
    return triple.takeError();
  llvm::Expected<std::string> features = resolveFeatures(request, *triple);
  if (!features)
    return features.takeError();
  return TargetRequest{request.cpu, *features, triple->str(),
                       request.sveVectorBits, request.streamingVectorBits};
}

bool Target::has(StringRef feature) const {
  return llvm::is_contained(llvm::split(features, ','), feature);
}

VectorISA Target::getVectorISA() const {
  if (isMProfile())
    return has("mve") ? VectorISA::MVE : VectorISA::None;
  if (has("sve"))
    return VectorISA::SVE;
  return has("neon") ? VectorISA::Neon : VectorISA::None;
}

std::string Target::getLLVMFeatures() const {
  std::unique_ptr<llvm::MCSubtargetInfo> plain =
      createSubtarget(getTriple(), cpu);
  // Removals go first, since each also removes the features that imply it.
  SmallVector<std::string> removals, additions;
  for (const llvm::SubtargetFeatureKV &row : plain->getAllProcessorFeatures()) {
    if (has(row.Key))
      additions.push_back(std::string("+") + row.Key);
    else if (plain->getFeatureBits().test(row.Value))
      removals.push_back(std::string("-") + row.Key);
  }
  return llvm::join(llvm::concat<std::string>(removals, additions), ",");
}
