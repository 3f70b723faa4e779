// Runs the stages on a module.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Compile.h"

#include "armature/Pipeline/Stages.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassManager.h"

llvm::LogicalResult armature::lowerToLLVMDialect(mlir::ModuleOp module,
                                                 const TargetRequest &target,
                                                 const Options &options) {
  if (failed(setTarget(module, target, options)))
    return failure();
  // Verifying after every pass would take longer than the passes do.
  for (const Stage &stage : getStages()) {
    PassManager pm(module.getContext());
    pm.enableVerifier(false);
    stage.build(pm);
    if (failed(pm.run(module)) || failed(verify(module)))
      return failure();
  }
  return success();
}
