// Checks the `letp` loops that LLVM forms. What such a loop predicates depends
// on spills and copies, so no pass before register allocation can know it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HardwareLoopCheck.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/MachineInstrBuilder.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;
using llvm::MachineBasicBlock;
using llvm::MachineFunction;
using llvm::MachineInstr;

constexpr StringLiteral vctpPrefix = "llvm.arm.mve.vctp";

/// Only a lowered `mve.loop` takes its predicate straight from a counter.
static bool isLoopPredicate(const llvm::Instruction &op) {
  const auto *call = dyn_cast<llvm::IntrinsicInst>(&op);
  return call && call->getCalledFunction()->getName().starts_with(vctpPrefix) &&
         isa<llvm::PHINode>(call->getArgOperand(0));
}

namespace {
class FunctionCallback : public llvm::MachineFunctionPass {
public:
  static inline char id = 0;
  explicit FunctionCallback(std::function<void(MachineFunction &)> callback)
      : MachineFunctionPass(id), callback(std::move(callback)) {}

  StringRef getPassName() const override { return "Hardware loop check"; }

  bool runOnMachineFunction(MachineFunction &function) override {
    callback(function);
    return true;
  }

private:
  std::function<void(MachineFunction &)> callback;
};
} // namespace

/// Adds an instruction that LLVM will not have in a tail-predicated loop.
static MachineInstr *addObstacle(MachineBasicBlock &loop) {
  const llvm::TargetInstrInfo &info =
      *loop.getParent()->getSubtarget().getInstrInfo();
  unsigned opcode = 0;
  while (info.getName(opcode) != "MVE_VPNOT")
    ++opcode;
  return BuildMI(loop, loop.begin(), llvm::DebugLoc(), info.get(opcode));
}

void HardwareLoopCheck::recordLoops(MachineFunction &function) {
  loops.clear();
  for (MachineBasicBlock &block : function) {
    if (failed[function.getName()].count(block.getNumber()))
      obstacles.push_back(addObstacle(block));
    else if (block.isSuccessor(&block))
      loops.try_emplace(&block, block);
  }
}

void HardwareLoopCheck::checkLoops(MachineFunction &function) {
  for (MachineInstr *obstacle : std::exchange(obstacles, {}))
    obstacle->eraseFromParent();

  int64_t formed = 0;
  for (const MachineBasicBlock &block : function) {
    if (llvm::none_of(block.terminators(), [](const MachineInstr &op) {
          return getOpcodeName(op) == "MVE_LETP";
        }))
      continue;
    ++formed;
    auto loop = loops.find(&block);
    if (loop != loops.end() && loop->second.isEquivalent(block))
      continue;
    if (!failed[function.getName()].insert(block.getNumber()).second)
      llvm::report_fatal_error("a loop cannot be kept from tail predication");
    hasFailed = true;
  }

  int64_t asked = llvm::count_if(llvm::instructions(function.getFunction()),
                                 isLoopPredicate);
  if (formed < asked)
    remarks[function.getName()] =
        llvm::formatv("LLVM declined letp for {0} of this function's {1} "
                      "tail-predicated loops, which use vctp instead",
                      asked - formed, asked);
}

llvm::Pass *HardwareLoopCheck::createPassBefore() {
  return new FunctionCallback(
      [this](MachineFunction &function) { recordLoops(function); });
}

llvm::Pass *HardwareLoopCheck::createPassAfter() {
  return new FunctionCallback(
      [this](MachineFunction &function) { checkLoops(function); });
}

void HardwareLoopCheck::emitRemarks(ModuleOp source) const {
  for (auto function : source.getOps<SymbolOpInterface>())
    if (auto found = remarks.find(function.getName()); found != remarks.end())
      armature::remark(function, found->second);
}

bool armature::formsHardwareLoops(const llvm::Pass &pass) {
  return pass.getPassName() == "ARM Low Overhead Loops pass";
}

bool armature::hasTailPredicates(const llvm::Module &module) {
  return llvm::any_of(module, [](const llvm::Function &function) {
    return function.getName().starts_with(vctpPrefix) ||
           function.getIntrinsicID() == llvm::Intrinsic::get_active_lane_mask;
  });
}
