// Finds the instructions that a CPU lacks: those that LLVM cannot decode for
// it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unavailable.h"

#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/Object/ELFObjectFile.h"
#include "llvm/Support/Endian.h"

using namespace armature;
using namespace armature::run;

/// The operand of `udf` that tells these traps from the program's own.
static constexpr uint32_t marker = 0xa5;

bool run::standsForUnavailable(const Instruction &instruction) {
  return instruction.getMnemonic().starts_with("udf") &&
         instruction.decoded.getOperand(0).getImm() == marker;
}

static void trapUnavailable(const MachineCode &machine, bool isThumb,
                            MutableArrayRef<uint8_t> code) {
  // Thumb's `udf.w` is two halfwords, the first at the lower address.
  uint32_t trap = isThumb ? (0xa000 | marker) << 16 | 0xf7f0 : marker;
  while (code.size() >= 4) {
    // The first five bits of a Thumb instruction give its length.
    bool isShort = isThumb && code[1] < 0xe8;
    llvm::MCInst decoded;
    uint64_t size = 0;
    if (machine.disassembler->getInstruction(decoded, size, code, 0,
                                             llvm::nulls()) ==
            llvm::MCDisassembler::Fail &&
        !isShort)
      llvm::support::endian::write32le(code.data(), trap);
    code = code.drop_front(isShort ? 2 : 4);
  }
}

void run::trapUnavailableInstructions(const Platform &platform,
                                      std::string &object) {
  auto file = llvm::expectedToOptional(
      llvm::object::ObjectFile::createELFObjectFile({object, ""}));
  if (!file)
    return;
  // Mapping symbols say where code starts, and where data does: "$d".
  std::map<size_t, bool> isCodeFrom;
  for (const llvm::object::SymbolRef &symbol : (*file)->symbols()) {
    StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    auto section = llvm::expectedToOptional(symbol.getSection());
    auto offset = llvm::expectedToOptional(symbol.getValue());
    if (!llvm::is_contained<StringRef>({"$x", "$t", "$d"}, name) || !section ||
        !offset || *section == (*file)->section_end() || !(*section)->isText())
      continue;
    size_t start = llvm::object::ELFSectionRef(**section).getOffset();
    isCodeFrom[start + *offset] = name != "$d";
    isCodeFrom.try_emplace(start + (*section)->getSize(), false);
  }

  MachineCode machine(platform, platform.llvmFeatures);
  MutableArrayRef bytes(reinterpret_cast<uint8_t *>(object.data()),
                        object.size());
  for (auto [from, to] : llvm::zip(isCodeFrom, llvm::drop_begin(isCodeFrom)))
    if (from.second && to.first <= bytes.size())
      trapUnavailable(machine, platform.triple.isThumb(),
                      bytes.slice(from.first, to.first - from.first));
}
