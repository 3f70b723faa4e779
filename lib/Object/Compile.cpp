// Runs the stages on a module.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Compile.h"

#include "armature/Pipeline/Stages.h"
#include "mlir/Pass/PassManager.h"

llvm::LogicalResult armature::lowerToLLVMDialect(mlir::ModuleOp module,
                                                 const TargetRequest &target,
                                                 const Options &options) {
  if (failed(setTarget(module, target, options)))
    return failure();
  PassManager pm(module.getContext());
  buildPipeline(pm);
  return pm.run(module);
}
