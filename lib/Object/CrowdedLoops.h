// Keeps LLVM's time linear in functions that have very many loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_CROWDEDLOOPS_H
#define ARMATURE_LIB_OBJECT_CROWDEDLOOPS_H

#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PassManager.h"
#include "llvm/Target/TargetMachine.h"

namespace armature {

/// Where hundreds of loops follow one another, as in a long tile program, skips
/// the passes whose work on each loop grows with the number of the others.
void skipCrowdedLoops(llvm::PassInstrumentationCallbacks &callbacks,
                      llvm::FunctionAnalysisManager &analyses);

/// Moves the tests of such loops to their ends. LLVM's pass would update the
/// dominators of the whole function after each.
void rotateCrowdedLoops(llvm::Module &module, llvm::TargetMachine &machine);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_CROWDEDLOOPS_H
