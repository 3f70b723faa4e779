// Registers Armature with MLIR.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Pipeline/Registration.h"

#include "armature/Bufferize/Passes.h"
#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureDialect.h"
#include "armature/Dialect/Armature/IR/ContractionTiling.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/MVE/Transforms/Passes.h"
#include "armature/Dialect/SME/IR/Inlining.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "armature/Emit/Passes.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Passes.h"
#include "armature/Math/Passes.h"
#include "armature/Pipeline/Stages.h"
#include "armature/Select/Passes.h"
#include "armature/Verify/Passes.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/InitAllDialects.h"
#include "mlir/InitAllExtensions.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

#include <mutex>

void armature::registerDialects(DialectRegistry &registry,
                                TypeID callersTrait) {
  if (callersTrait != TypeID::get<OpTrait::IsTerminator>())
    llvm::reportFatalUsageError(
        "this program and MLIR's library disagree on op traits; build it with "
        "Clang, or without -fvisibility=hidden");
  registry.insert<ArmatureDialect, mve::MVEDialect, sme::SMEDialect,
                  sve::SVEDialect>();
  registerContractionBufferization(registry);
  registerContractionTiling(registry);
  // Its canonicalization patterns guard the scalable ops of `vector`.
  registry.addExtension(+[](MLIRContext *context, vector::VectorDialect *) {
    context->loadDialect<sve::SVEDialect>();
  });
}

void armature::registerEverything(DialectRegistry &registry,
                                  TypeID callersTrait) {
  registerDialects(registry, callersTrait);
  sme::registerStateAwareInliner(registry);
  registerAllDialects(registry);
  registerAllExtensions(registry);
  registerBuiltinDialectTranslation(registry);
  registerLLVMDialectTranslation(registry);
}

namespace armature {
static void registerPassesOnce() {
  registerInputPasses();
  registerFusePasses();
  registerBufferizePasses();
  registerSelectPasses();
  registerEmitPasses();
  registerMathPasses();
  registerVerifyPasses();
  registerConversionPasses();
  mve::registerMVEPasses();
  sme::registerSMEPasses();
  sve::registerSVEPasses();

  for (const Stage &stage : getStages())
    PassPipelineRegistration<>(("armature-" + stage.name).str(), stage.summary,
                               stage.build);
  PassPipelineRegistration<>("armature-emit-contractions",
                             "Plan each armature.contraction, and lower it to "
                             "loops around a micro-kernel",
                             buildContractionLowering);
  PassPipelineRegistration<>("armature-pipeline",
                             "Run every stage, down to the LLVM dialect",
                             buildPipeline);
}
} // namespace armature

void armature::registerPasses() {
  static std::once_flag registered;
  std::call_once(registered, registerPassesOnce);
}
