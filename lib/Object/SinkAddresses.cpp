// Moves the addresses of multi-vector and ZA accesses next to them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Evolution.h"
#include "SMEAddressing.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

/// The operand that is `op`'s address, if LLVM does not know that it is one.
static Use *getAddress(Instruction &op) {
  auto *call = dyn_cast<IntrinsicInst>(&op);
  if (!call)
    return nullptr;
  StringRef name = Intrinsic::getBaseName(call->getIntrinsicID());
  if (!name.consume_front("llvm.aarch64.") ||
      none_of(std::array{"sve.ld1.pn", "sve.st1.pn", "sme.ld1", "sme.st1"},
              [&](StringRef stem) { return name.starts_with(stem); }))
    return nullptr;
  return find_if(call->args(),
                 [](Value *value) { return value->getType()->isPointerTy(); });
}

/// The optimiser computes vscale in the arms of the branch that saves ZA, and
/// scalar evolution does not see through the phi that results.
static void mergeVScales(Function &function) {
  using namespace PatternMatch;
  for (BasicBlock &block : function) {
    for (PHINode &phi : make_early_inc_range(block.phis())) {
      if (!all_of(phi.incoming_values(),
                  [](Value *value) { return match(value, m_VScale()); }))
        continue;
      phi.replaceAllUsesWith(IRBuilder<>(&block, block.getFirstInsertionPt())
                                 .CreateVScale(phi.getType()));
      RecursivelyDeleteTriviallyDeadInstructions(&phi);
    }
  }
}

static void sink(Use &address, ScalarEvolution &evolution) {
  using namespace SCEVPatternMatch;
  auto *sum = dyn_cast<GetElementPtrInst>(address);
  if (!sum)
    return;
  auto *access = cast<Instruction>(address.getUser());
  IRBuilder<> builder(access);
  Value *base = sum->getPointerOperand();
  const APInt *factor = nullptr;
  if (match(evolution.getMinusSCEV(evolution.getSCEV(sum),
                                   evolution.getSCEV(base)),
            m_scev_Mul(m_scev_APInt(factor), m_SCEVVScale()))) {
    Value *vscale = builder.CreateVScale(builder.getInt64Ty());
    address.set(builder.CreatePtrAdd(
        base, builder.CreateMul(vscale, builder.getInt(*factor))));
  } else if (sum->getParent() != access->getParent() &&
             !sum->hasAllConstantIndices()) {
    address.set(builder.Insert(sum->clone()));
  }
  RecursivelyDeleteTriviallyDeadInstructions(sum);
}

void armature::sinkAddresses(Module &module) {
  for (Function &function : module) {
    if (none_of(instructions(function), getAddress))
      continue;
    mergeVScales(function);
    SmallVector<Use *> addresses;
    for (Instruction &op : instructions(function))
      if (Use *address = getAddress(op))
        addresses.push_back(address);
    Evolution evolution(function);
    for (Use *address : addresses)
      sink(*address, evolution.scalars);
  }
}
