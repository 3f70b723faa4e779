// Folds offsets into multi-vector loads and stores. LLVM installs no header of
// AArch64's opcodes, so instructions are known by their names.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEAddressing.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/Function.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

/// Every form has these operands, after its vectors and its counter.
constexpr unsigned baseOperand = 2, offsetOperand = 3;

namespace {
/// The two forms of one access.
struct Access {
  /// The immediate counts groups of `vectors`, and the register elements.
  unsigned withImmediate, withRegister;
  int64_t vectors, elementShift;
};

class Folder {
public:
  Folder(MachineInstr &op, const Access &access, int64_t vectorBytes)
      : op(op), access(access), vectorBytes(vectorBytes),
        registers(op.getMF()->getRegInfo()),
        info(*op.getMF()->getSubtarget().getInstrInfo()) {}

  bool fold() {
    const MachineOperand &base = op.getOperand(baseOperand);
    const MachineOperand &offset = op.getOperand(offsetOperand);
    if (offset.isReg())
      return foldScaled(base, offset, access.elementShift);
    const MachineInstr *sum = getDefinition(base);
    if (!sum || offset.getImm() != 0)
      return false;

    StringRef name = info.getName(sum->getOpcode());
    if (name == "ADDVL_XXI")
      return foldVectors(sum->getOperand(1), sum->getOperand(2).getImm());
    if (name == "INCB_XPiI" && countsAll(sum->getOperand(2)))
      return foldVectors(sum->getOperand(1), sum->getOperand(3).getImm());
    if (name == "ADDXri" && sum->getOperand(2).isImm())
      return foldBytes(sum->getOperand(1), sum->getOperand(2).getImm()
                                               << sum->getOperand(3).getImm());
    if (name != "ADDXrr" && name != "ADDXrs")
      return false;
    // Of the encoded shifts, a left one equals its amount.
    int64_t shift = name == "ADDXrs" ? sum->getOperand(3).getImm() : 0;
    if (foldScaled(sum->getOperand(1), sum->getOperand(2), shift))
      return true;
    // A sum from further out is computed less often than this access runs.
    if (sum->getParent() != op.getParent())
      return false;
    const MachineOperand *index = &sum->getOperand(2);
    if (const MachineInstr *scaled = getDefinition(*index);
        scaled && shift == 0 && shiftsLeft(*scaled, access.elementShift)) {
      index = &scaled->getOperand(1);
      shift = access.elementShift;
    }
    return shift == access.elementShift &&
           rewrite(access.withRegister, sum->getOperand(1), *index);
  }

private:
  static bool countsAll(const MachineOperand &pattern) {
    constexpr int64_t all = 31;
    return pattern.getImm() == all;
  }

  /// A left shift is a move of the bit field that it keeps.
  bool shiftsLeft(const MachineInstr &shift, int64_t amount) const {
    return info.getName(shift.getOpcode()) == "UBFMXri" &&
           shift.getOperand(2).getImm() == 64 - amount &&
           shift.getOperand(3).getImm() == 63 - amount;
  }

  const MachineInstr *getDefinition(const MachineOperand &value) const {
    if (!value.isReg() || !value.getReg().isVirtual() || value.getSubReg())
      return nullptr;
    const MachineInstr *definition = registers.getVRegDef(value.getReg());
    return definition && definition->isCopy()
               ? getDefinition(definition->getOperand(1))
               : definition;
  }

  /// Folds `offset << shift`, if that is a known number of vectors in bytes.
  bool foldScaled(const MachineOperand &base, const MachineOperand &offset,
                  int64_t shift) {
    const MachineInstr *count = getDefinition(offset);
    if (!count || shift > 3)
      return false;
    StringRef name = info.getName(count->getOpcode());
    if (name == "RDVLI_XI")
      return foldVectors(base, count->getOperand(1).getImm() * (1 << shift));
    if (name == "MOVi64imm")
      return foldBytes(base, count->getOperand(1).getImm() * (1 << shift));
    constexpr StringLiteral counters[] = {"CNTB_XPiI", "CNTH_XPiI", "CNTW_XPiI",
                                          "CNTD_XPiI"};
    for (auto [elementShift, counter] : enumerate(counters)) {
      if (name != counter || !countsAll(count->getOperand(1)))
        continue;
      int64_t scaled = count->getOperand(2).getImm() << shift;
      return scaled % (1 << elementShift) == 0 &&
             foldVectors(base, scaled >> elementShift);
    }
    return false;
  }

  /// At a fixed vector length, the optimiser has made offsets plain numbers.
  bool foldBytes(const MachineOperand &base, int64_t bytes) {
    return vectorBytes != 0 && bytes % vectorBytes == 0 &&
           foldVectors(base, bytes / vectorBytes);
  }

  bool foldVectors(const MachineOperand &base, int64_t vectors) {
    int64_t groups = vectors / access.vectors;
    return vectors % access.vectors == 0 && isInt<4>(groups) &&
           rewrite(access.withImmediate, base,
                   MachineOperand::CreateImm(groups));
  }

  bool rewrite(unsigned opcode, MachineOperand base, MachineOperand offset) {
    const MCInstrDesc &form = info.get(opcode);
    auto fits = [&](const MachineOperand &value, unsigned position) {
      return value.isReg() && value.getReg().isVirtual() &&
             !value.getSubReg() &&
             registers.constrainRegClass(value.getReg(),
                                         info.getRegClass(form, position));
    };
    if (!fits(base, baseOperand) ||
        (!offset.isImm() && !fits(offset, offsetOperand)))
      return false;

    op.setDesc(form);
    for (auto [value, position] :
         {std::pair(base, baseOperand), std::pair(offset, offsetOperand)}) {
      if (value.isImm()) {
        op.getOperand(position).ChangeToImmediate(value.getImm());
        continue;
      }
      op.getOperand(position).ChangeToRegister(value.getReg(), /*isDef=*/false);
      registers.clearKillFlags(value.getReg());
    }
    return true;
  }

  MachineInstr &op;
  const Access &access;
  /// 0 unless the length is fixed.
  int64_t vectorBytes;
  MachineRegisterInfo &registers;
  const TargetInstrInfo &info;
};

class MultiVectorAddressing : public MachineFunctionPass {
public:
  static inline char id = 0;
  explicit MultiVectorAddressing(unsigned streamingBits)
      : MachineFunctionPass(id), streamingBits(streamingBits) {}

  StringRef getPassName() const override { return "Multi-vector addressing"; }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    if (accesses.empty())
      listAccesses(*function.getSubtarget().getInstrInfo());
    const Function &source = function.getFunction();
    bool isStreaming = source.hasFnAttribute("aarch64_pstate_sm_enabled") ||
                       source.hasFnAttribute("aarch64_pstate_sm_body");
    int64_t vectorBytes = isStreaming ? streamingBits / 8 : 0;
    bool changed = false;
    for (MachineBasicBlock &block : function)
      for (MachineInstr &op : block)
        if (auto found = accesses.find(op.getOpcode()); found != accesses.end())
          changed |= Folder(op, found->second, vectorBytes).fold();
    return changed;
  }

private:
  void listAccesses(const TargetInstrInfo &info) {
    StringMap<unsigned> opcodes;
    for (unsigned opcode : seq(info.getNumOpcodes()))
      if (StringRef name = info.getName(opcode); name.contains("Z"))
        opcodes[name] = opcode;

    // In streaming mode a load is a pseudo, whose registers may be strided.
    for (auto [verb, suffix] : {std::pair("LD", ""), std::pair("LD", "_PSEUDO"),
                                std::pair("ST", "")}) {
      for (auto [shift, element] : enumerate(StringRef("BHWD"))) {
        for (int64_t vectors : {2, 4}) {
          std::string stem = formatv("{0}1{1}_{2}Z", verb, element, vectors);
          Access access{opcodes.at(stem + "_IMM" + suffix),
                        opcodes.at(stem + suffix), vectors,
                        static_cast<int64_t>(shift)};
          accesses[access.withImmediate] = access;
          accesses[access.withRegister] = access;
        }
      }
    }
  }

  unsigned streamingBits;
  DenseMap<unsigned, Access> accesses;
};
} // namespace

Pass *armature::createMultiVectorAddressingPass(unsigned streamingBits) {
  return new MultiVectorAddressing(streamingBits);
}
