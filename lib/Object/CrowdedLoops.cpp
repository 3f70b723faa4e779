// Keeps LLVM's time linear in functions that have very many loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CrowdedLoops.h"

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/InstructionSimplify.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Scalar/IndVarSimplify.h"
#include "llvm/Transforms/Scalar/LoopDeletion.h"
#include "llvm/Transforms/Scalar/LoopIdiomRecognize.h"
#include "llvm/Transforms/Scalar/LoopUnrollPass.h"
#include "llvm/Transforms/Utils/LoopRotationUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;

/// Several times what the largest kernel has.
static constexpr size_t mostSiblings = 200;

static bool isCrowded(const Loop &loop, FunctionAnalysisManager &analyses) {
  const Loop *outer = &loop;
  for (; outer->getParentLoop(); outer = outer->getParentLoop())
    if (outer->getParentLoop()->getSubLoops().size() > mostSiblings)
      return true;
  const LoopInfo *loops =
      analyses.getCachedResult<LoopAnalysis>(*loop.getHeader()->getParent());
  return loops && loops->getTopLevelLoops().size() > mostSiblings;
}

void armature::skipCrowdedLoops(PassInstrumentationCallbacks &callbacks,
                                FunctionAnalysisManager &analyses) {
  callbacks.registerShouldRunOptionalPassCallback([&analyses](StringRef pass,
                                                              Any unit) {
    const auto *loop = any_cast<const Loop *>(&unit);
    return !loop || !isCrowded(**loop, analyses) ||
           !is_contained({IndVarSimplifyPass::name(), LoopDeletionPass::name(),
                          LoopFullUnrollPass::name(),
                          LoopIdiomRecognizePass::name()},
                         pass);
  });
}

void armature::rotateCrowdedLoops(Module &module, TargetMachine &machine) {
  constexpr unsigned mostHeaderInstructions = 16;
  for (Function &function : module) {
    if (function.size() <= mostSiblings)
      continue;
    DominatorTree dominators(function);
    LoopInfo loops(dominators);
    if (loops.getTopLevelLoops().size() <= mostSiblings)
      continue;
    TargetTransformInfo costs = machine.getTargetTransformInfo(function);
    AssumptionCache assumptions(function);
    SmallVector<Loop *> plain;
    for (Loop *loop : loops) {
      if (!loop->isInnermost() || !loop->isLoopSimplifyForm())
        continue;
      formLCSSA(*loop, dominators, &loops, /*SE=*/nullptr);
      plain.push_back(loop);
    }
    for (Loop *loop : plain)
      LoopRotation(loop, &loops, &costs, &assumptions, /*DT=*/nullptr,
                   /*SE=*/nullptr, /*MSSAU=*/nullptr, module.getDataLayout(),
                   /*RotationOnly=*/true, mostHeaderInstructions,
                   /*IsUtilMode=*/false);
  }
}
