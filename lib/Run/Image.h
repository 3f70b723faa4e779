// A linked guest: its functions and their instructions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_IMAGE_H
#define ARMATURE_RUN_IMAGE_H

#include "Guest/Protocol.h"
#include "Platform.h"
#include "llvm/MC/MCInst.h"

#include <map>
#include <memory>

namespace llvm {
class MCAsmInfo;
class MCContext;
class MCDisassembler;
class MCInstPrinter;
class MCInstrInfo;
class MCRegisterInfo;
class MCSubtargetInfo;
class Target;
} // namespace llvm

namespace armature::run {

/// The parts of LLVM's machine-code layer for one CPU.
struct MachineCode {
  MachineCode(const Platform &platform, StringRef features);
  ~MachineCode();

  const llvm::Target *target;
  std::unique_ptr<llvm::MCRegisterInfo> registers;
  std::unique_ptr<llvm::MCAsmInfo> syntax;
  std::unique_ptr<llvm::MCSubtargetInfo> subtarget;
  std::unique_ptr<llvm::MCInstrInfo> instructions;
  std::unique_ptr<llvm::MCContext> context;
  std::unique_ptr<llvm::MCDisassembler> disassembler;
  std::unique_ptr<llvm::MCInstPrinter> printer;
};

struct Instruction {
  uint64_t address;
  llvm::MCInst decoded;
  /// Such as "ldr s0, [x1]"; empty if the bytes are no instruction.
  std::string text;

  StringRef getMnemonic() const { return StringRef(text).split(' ').first; }
};

class Image {
public:
  Image(const Platform &platform, std::string elf);
  Image(const Image &) = delete;

  /// Returns 0 if there is no such function.
  uint64_t findFunction(StringRef name) const;
  /// Returns the distance from the start of the function that holds `address`.
  uint64_t getOffsetInFunction(uint64_t address) const;
  /// Returns an empty name if the address is in no function.
  StringRef getFunctionAt(uint64_t address) const;
  std::vector<Instruction> disassemble(uint64_t address, uint64_t count);

  /// The functions that have a layer in their line table.
  std::vector<AddressRange> getLayerRanges();
  /// Returns 0 if the address is in no layer.
  unsigned getLayerAt(uint64_t address);

private:
  void readLayers();

  struct Function {
    StringRef name;
    StringRef code;
  };

  const Platform &platform;
  std::string elf;
  std::map<uint64_t, Function> functions;
  std::unique_ptr<MachineCode> machineCode;
  /// The layer that starts at each address.
  std::map<uint64_t, unsigned> layers;
};

/// Keeps a program's symbol apart from the guest's own. An Image leaves it out.
constexpr StringLiteral entryPrefix = "armature.entry.";

/// Renames those of the symbols that `object` exports which `isChosen` picks.
llvm::Expected<std::string>
addEntryPrefix(StringRef object, function_ref<bool(StringRef)> isChosen);

/// Whether an object has data that a call could change.
bool hasWritableData(StringRef object);

} // namespace armature::run

#endif // ARMATURE_RUN_IMAGE_H
