// Turns empty inline assembly into copies, once it has served its purpose.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEAddressing.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;

/// Each of the two registers follows a word of flags.
constexpr unsigned result = InlineAsm::MIOp_FirstOperand + 1,
                   source = result + 2;

static bool isIdentity(const MachineInstr &op) {
  return op.isInlineAsm() && op.getNumOperands() == source + 1 &&
         *op.getOperand(InlineAsm::MIOp_AsmString).getSymbolName() == 0 &&
         op.getOperand(InlineAsm::MIOp_ExtraInfo).getImm() == 0 &&
         op.isRegTiedToDefOperand(source);
}

namespace {
struct RevealOpaque : MachineFunctionPass {
  static inline char id = 0;
  RevealOpaque() : MachineFunctionPass(id) {}

  StringRef getPassName() const override { return "Reveal opaque values"; }

  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(MachineFunction &function) override {
    const TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
    bool changed = false;
    for (MachineBasicBlock &block : function) {
      for (MachineInstr &op : make_early_inc_range(block)) {
        if (!isIdentity(op))
          continue;
        const MachineOperand &from = op.getOperand(source);
        BuildMI(block, op, op.getDebugLoc(), info.get(TargetOpcode::COPY),
                op.getOperand(result).getReg())
            .addReg(from.getReg(), getUndefRegState(from.isUndef()),
                    from.getSubReg());
        op.eraseFromParent();
        changed = true;
      }
    }
    return changed;
  }
};
} // namespace

Pass *armature::createRevealOpaquePass() { return new RevealOpaque; }
