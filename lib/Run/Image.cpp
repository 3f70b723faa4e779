// Reads a guest's symbol table, and disassembles its code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Image.h"

#include "LayerTags.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/DebugInfo/DWARF/DWARFContext.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/ObjCopy/CommonConfig.h"
#include "llvm/ObjCopy/ELF/ELFConfig.h"
#include "llvm/ObjCopy/ELF/ELFObjcopy.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/StringSaver.h"
#include "llvm/Support/TargetSelect.h"

#include <mutex>

using namespace armature;
using namespace armature::run;
using llvm::object::ELFObjectFileBase;

MachineCode::MachineCode(const Platform &platform, StringRef features) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    LLVMInitializeAArch64Disassembler();
    LLVMInitializeARMDisassembler();
  });
  const llvm::Triple &triple = platform.triple;
  std::string error;
  target = llvm::TargetRegistry::lookupTarget(triple, error);
  registers.reset(target->createMCRegInfo(triple));
  syntax.reset(target->createMCAsmInfo(*registers, triple, {}));
  subtarget.reset(
      target->createMCSubtargetInfo(triple, platform.cpu, features));
  instructions.reset(target->createMCInstrInfo());
  context = std::make_unique<llvm::MCContext>(triple, syntax.get(),
                                              registers.get(), subtarget.get());
  disassembler.reset(target->createMCDisassembler(*subtarget, *context));
  printer.reset(target->createMCInstPrinter(triple, 0, *syntax, *instructions,
                                            *registers));
}

MachineCode::~MachineCode() = default;

static std::unique_ptr<ELFObjectFileBase> openELF(StringRef bytes) {
  auto file = llvm::object::ObjectFile::createELFObjectFile({bytes, ""});
  if (file)
    return llvm::cast<ELFObjectFileBase>(std::move(*file));
  llvm::consumeError(file.takeError());
  return nullptr;
}

bool run::hasWritableData(StringRef object) {
  std::unique_ptr<ELFObjectFileBase> file = openELF(object);
  return !file ||
         llvm::any_of(file->sections(),
                      [](llvm::object::ELFSectionRef section) {
                        return section.getFlags() & llvm::ELF::SHF_WRITE &&
                               section.getSize();
                      });
}

llvm::Expected<std::string>
run::addEntryPrefix(StringRef object, function_ref<bool(StringRef)> isChosen) {
  std::unique_ptr<ELFObjectFileBase> file = openELF(object);
  if (!file)
    return llvm::createStringError("the object is not an ELF file");
  llvm::BumpPtrAllocator allocator;
  llvm::StringSaver names(allocator);
  llvm::objcopy::CommonConfig config;
  for (llvm::object::ELFSymbolRef symbol : file->symbols()) {
    StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    uint32_t flags = llvm::expectedToOptional(symbol.getFlags()).value_or(0);
    if (flags & llvm::object::SymbolRef::SF_Global &&
        !(flags & llvm::object::SymbolRef::SF_Undefined) && isChosen(name))
      config.SymbolsToRename[name] = names.save(entryPrefix + name);
  }
  std::string renamed;
  llvm::raw_string_ostream stream(renamed);
  if (llvm::Error error =
          llvm::objcopy::elf::executeObjcopyOnBinary(config, {}, *file, stream))
    return error;
  return renamed;
}

Image::Image(const Platform &platform, std::string bytes)
    : platform(platform), elf(std::move(bytes)) {
  std::unique_ptr<ELFObjectFileBase> file = openELF(elf);
  if (!file)
    return;
  for (llvm::object::ELFSymbolRef symbol : file->symbols()) {
    if (symbol.getELFType() != llvm::ELF::STT_FUNC || !symbol.getSize())
      continue;
    auto name = llvm::expectedToOptional(symbol.getName());
    auto address = llvm::expectedToOptional(symbol.getAddress());
    auto section = llvm::expectedToOptional(symbol.getSection());
    if (!name || !address || !section || *section == file->section_end())
      continue;
    name->consume_front(entryPrefix);
    StringRef contents =
        llvm::expectedToOptional((*section)->getContents()).value_or("");
    functions.try_emplace(
        *address,
        Function{*name, contents.substr(*address - (*section)->getAddress(),
                                        symbol.getSize())});
  }
}

uint64_t Image::findFunction(StringRef name) const {
  for (const auto &[address, function] : functions)
    if (function.name == name)
      return address;
  return 0;
}

uint64_t Image::getOffsetInFunction(uint64_t address) const {
  return address - std::prev(functions.upper_bound(address))->first;
}

StringRef Image::getFunctionAt(uint64_t address) const {
  auto after = functions.upper_bound(address);
  if (after == functions.begin())
    return "";
  const auto &[start, function] = *std::prev(after);
  return address - start < function.code.size() ? function.name : "";
}

std::vector<Instruction> Image::disassemble(uint64_t address, uint64_t count) {
  if (platform.kind == Platform::Kind::Host || getFunctionAt(address).empty())
    return {};
  // The C library, or code that crashed, may use what the CPU lacks.
  if (!machineCode)
    machineCode = std::make_unique<MachineCode>(
        platform, platform.kind == Platform::Kind::AArch64
                      ? "+all"
                      : "+mve.fp,+fp-armv8d16");

  const auto &[start, function] = *std::prev(functions.upper_bound(address));
  std::vector<Instruction> instructions;
  while (instructions.size() < count &&
         address - start < function.code.size()) {
    Instruction &instruction = instructions.emplace_back();
    instruction.address = address;
    uint64_t size = 0;
    if (machineCode->disassembler->getInstruction(
            instruction.decoded, size,
            llvm::arrayRefFromStringRef(function.code.substr(address - start)),
            address, llvm::nulls()) == llvm::MCDisassembler::Fail)
      break;
    std::string text;
    llvm::raw_string_ostream stream(text);
    machineCode->printer->printInst(&instruction.decoded, address, "",
                                    *machineCode->subtarget, stream);
    llvm::replace(text, '\t', ' ');
    instruction.text = StringRef(text).trim();
    address += size;
  }
  return instructions;
}

void Image::readLayers() {
  if (!layers.empty())
    return;
  layers[0] = 0;
  for (const auto &[address, function] : functions)
    layers[address] = 0;

  std::unique_ptr<ELFObjectFileBase> file = openELF(elf);
  auto ignore = [](llvm::Error error) { llvm::consumeError(std::move(error)); };
  auto dwarf = llvm::DWARFContext::create(
      *file, llvm::DWARFContext::ProcessDebugRelocations::Ignore, nullptr, "",
      ignore, ignore);
  for (const auto &unit : dwarf->compile_units()) {
    if (StringRef(unit->getUnitDIE().getShortName()) != layersFileName)
      continue;
    // Code with no line, such as a spill, stays with the layer before it.
    if (const auto *table = dwarf->getLineTableForUnit(unit.get()))
      for (const llvm::DWARFDebugLine::Row &row : table->Rows)
        if (row.Line && !row.EndSequence)
          layers[row.Address.Address] = row.Line;
  }
}

std::vector<AddressRange> Image::getLayerRanges() {
  readLayers();
  std::vector<AddressRange> ranges;
  for (const auto &[begin, function] : functions) {
    uint64_t end = begin + function.code.size();
    if (std::any_of(layers.lower_bound(begin), layers.lower_bound(end),
                    [](auto start) { return start.second != 0; }))
      ranges.push_back({begin, end});
  }
  return ranges;
}

unsigned Image::getLayerAt(uint64_t address) {
  readLayers();
  return std::prev(layers.upper_bound(address))->second;
}
