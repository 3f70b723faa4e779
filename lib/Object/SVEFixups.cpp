// Keeps the lowest bit of vscale away from LLVM 22's instruction selector. It
// takes vscale truncated to one bit for a power of two, and so for 1, which is
// wrong at every length but the shortest. Loop strength reduction makes such a
// truncation out of any mask or remainder that leaves one bit of vscale.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SVEFixups.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

static bool hasLowBitOfVScale(const SCEV *expression) {
  return SCEVExprContains(expression, [](const SCEV *part) {
    return isa<SCEVTruncateExpr, SCEVVScale>(part) &&
           part->getType()->isIntegerTy(1) &&
           SCEVExprContains(part, IsaPred<SCEVVScale>);
  });
}

static void hideOperands(Instruction &op) {
  IRBuilder<> builder(&op);
  Type *word = builder.getInt64Ty();
  InlineAsm *identity = InlineAsm::get(FunctionType::get(word, word, false), "",
                                       "=r,0", /*hasSideEffects=*/false);
  for (Use &operand : op.operands()) {
    Type *type = operand->getType();
    if (isa<Constant>(operand) || type->getIntegerBitWidth() > 64)
      continue;
    CallInst *hidden =
        builder.CreateCall(identity, builder.CreateZExt(operand, word));
    hidden->setDoesNotAccessMemory();
    operand.set(builder.CreateTrunc(hidden, type));
  }
}

static void hideLowBits(Function &function) {
  TargetLibraryInfoImpl libraryNames(function.getParent()->getTargetTriple());
  TargetLibraryInfo library(libraryNames);
  AssumptionCache assumptions(function);
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  ScalarEvolution evolution(function, library, assumptions, dominators, loops);

  for (Instruction &op : instructions(function)) {
    if (!op.getType()->isIntegerTy() || !isa<BinaryOperator, TruncInst>(op) ||
        !hasLowBitOfVScale(evolution.getSCEV(&op)))
      continue;
    hideOperands(op);
    evolution.forgetValue(&op);
  }
}

void armature::applySVEFixups(Module &module) {
  for (Function &function : module)
    if (any_of(instructions(function), [](Instruction &op) {
          return PatternMatch::match(&op, PatternMatch::m_VScale());
        }))
      hideLowBits(function);
}
