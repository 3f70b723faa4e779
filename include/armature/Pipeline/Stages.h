// The stages from a front end's IR to the LLVM dialect. Each adds passes to a
// pass manager on a module, whose target is set before they run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_PIPELINE_STAGES_H
#define ARMATURE_PIPELINE_STAGES_H

#include "armature/Namespace.h"

namespace mlir {
class OpPassManager;
} // namespace mlir

namespace armature {

void buildInputStage(OpPassManager &pm);
void buildPlanStage(OpPassManager &pm);
void buildBufferizeStage(OpPassManager &pm);
void buildEmitStage(OpPassManager &pm);
void buildLegalizeStage(OpPassManager &pm);
void buildVerifyStage(OpPassManager &pm);
void buildStateStage(OpPassManager &pm);
void buildToLLVMStage(OpPassManager &pm);

struct Stage {
  StringLiteral name;
  StringLiteral summary;
  void (*build)(OpPassManager &);
};

/// The stages above, in the order in which they run.
ArrayRef<Stage> getStages();

/// Adds every stage.
void buildPipeline(OpPassManager &pm);

/// The part of the emit stage that plans contractions and lowers them.
void buildContractionLowering(OpPassManager &pm);

} // namespace armature

#endif // ARMATURE_PIPELINE_STAGES_H
