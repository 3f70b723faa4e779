// Finds the tail-predicated loops that LLVM gave no `letp`. That depends on the
// registers that a loop's other predicates got, so no earlier pass can know it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HardwareLoopCheck.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;

/// Only a lowered `mve.loop` takes its predicate straight from a counter.
static bool isLoopPredicate(const llvm::Instruction &op) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&op);
  return call &&
         call->getCalledFunction()->getName().starts_with(
             "llvm.arm.mve.vctp") &&
         isa<llvm::PHINode>(call->getArgOperand(0));
}

namespace {
class HardwareLoopCheck : public llvm::MachineFunctionPass {
public:
  static inline char id = 0;
  explicit HardwareLoopCheck(ModuleOp source)
      : MachineFunctionPass(id), source(source), symbols(source) {}

  StringRef getPassName() const override { return "Hardware loop check"; }

  void getAnalysisUsage(llvm::AnalysisUsage &usage) const override {
    usage.setPreservesAll();
    MachineFunctionPass::getAnalysisUsage(usage);
  }

  bool runOnMachineFunction(llvm::MachineFunction &function) override {
    int64_t asked = llvm::count_if(llvm::instructions(function.getFunction()),
                                   isLoopPredicate);
    int64_t formed = 0;
    const llvm::TargetInstrInfo &info = *function.getSubtarget().getInstrInfo();
    for (const llvm::MachineBasicBlock &block : function)
      formed += llvm::count_if(block, [&](const llvm::MachineInstr &op) {
        return info.getName(op.getOpcode()) == "MVE_LETP";
      });
    Operation *owner = symbols.lookup(function.getName());
    if (formed < asked)
      armature::remark(
          owner ? owner : source,
          llvm::formatv("LLVM declined letp for {0} of this function's {1} "
                        "tail-predicated loops, which use vctp instead",
                        asked - formed, asked));
    return false;
  }

private:
  ModuleOp source;
  SymbolTable symbols;
};
} // namespace

bool armature::formsHardwareLoops(const llvm::Pass &pass) {
  return pass.getPassName() == "ARM Low Overhead Loops pass";
}

llvm::Pass *armature::createHardwareLoopCheckPass(ModuleOp source) {
  return new HardwareLoopCheck(source);
}
