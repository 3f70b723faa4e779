// Scalar evolution, outside a pass manager.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_EVOLUTION_H
#define ARMATURE_LIB_OBJECT_EVOLUTION_H

#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/Module.h"

namespace armature {

/// A function's scalar evolution, with the analyses that it rests on.
struct Evolution {
  explicit Evolution(llvm::Function &function)
      : libraryNames(function.getParent()->getTargetTriple()),
        library(libraryNames), assumptions(function), dominators(function),
        loops(dominators),
        scalars(function, library, assumptions, dominators, loops) {}

  llvm::TargetLibraryInfoImpl libraryNames;
  llvm::TargetLibraryInfo library;
  llvm::AssumptionCache assumptions;
  llvm::DominatorTree dominators;
  llvm::LoopInfo loops;
  llvm::ScalarEvolution scalars;
};

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_EVOLUTION_H
