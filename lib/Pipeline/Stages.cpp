// The passes of each stage.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Pipeline/Stages.h"

#include "armature/Bufferize/Passes.h"
#include "armature/Conversion/Passes.h"
#include "armature/Dialect/MVE/Transforms/Passes.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "armature/Emit/Passes.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Passes.h"
#include "armature/Math/Passes.h"
#include "armature/Select/Passes.h"
#include "armature/Verify/Passes.h"
#include "mlir/Conversion/Passes.h"
#include "mlir/Conversion/TosaToLinalg/TosaToLinalg.h"
#include "mlir/Dialect/Affine/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"

using namespace armature;

/// A function at a time stays in the cache, where a whole model would not.
static void addCleanup(OpPassManager &pm) {
  OpPassManager &functions = pm.nestAny();
  functions.addPass(createCanonicalizerPass());
  functions.addPass(createCSEPass());
}

static void addTosaLowering(OpPassManager &pm) {
  pm.addPass(createPrepareTosaPass());
  pm.addPass(createTosaToMLProgram());
  pm.addPass(createLowerVariablesPass());
  OpPassManager &shapes = pm.nest<func::FuncOp>();
  // Folds assume that sizes agree, so each new op is checked before them.
  shapes.addPass(createAssertSizesPass());
  shapes.addPass(tosa::createTosaOptionalDecompositionsPass());
  shapes.addPass(createCanonicalizerPass());
  shapes.addPass(tosa::createTosaInferShapesPass());
  pm.addPass(createCallCustomOpsPass());
  OpPassManager &functions = pm.nest<func::FuncOp>();
  functions.addPass(createFlattenUnrankedPass());
  functions.addPass(tosa::createTosaMakeBroadcastablePass());
  functions.addPass(createLowerTosaPass());
  functions.addPass(createExpandFourierPass());
  functions.addPass(createTosaToSCFPass());
  functions.addPass(tosa::createTosaToLinalgNamed());
  functions.addPass(createAssertSizesPass());
  functions.addPass(createCanonicalizerPass());
  functions.addPass(tosa::createTosaMakeBroadcastablePass());
  functions.addPass(tosa::createTosaToLinalg());
  functions.addPass(createTosaToTensorPass());
  functions.addPass(createTosaToArithPass());
  functions.addPass(createAssertSizesPass());
}

void armature::buildInputStage(OpPassManager &pm) {
  pm.addPass(createFlattenModulesPass());
  pm.addPass(createCheckInputPass());
  pm.addPass(createConvertArmSMEIntrinsicsPass());
  pm.addPass(createPassTilesInMemoryPass());
  pm.addPass(createRecordSignaturesPass());
  pm.addPass(sme::createInferInterfacesPass());
  // Errors are clearest while the ops are still the user's.
  pm.addPass(createCheckOpsPass({/*beforeLegalization=*/true}));
  pm.addPass(createCheckInterfacesPass());
  // Nothing before this point may fold.
  pm.addPass(sve::createGuardAgainstFoldsPass());
  pm.addPass(createGuardAccessesPass());
  pm.addPass(createUseStorageTypesPass());
  pm.addPass(createStructureControlFlowPass());
  pm.addPass(createNormalizeLayoutsPass());
  pm.addPass(createInlineTensorFunctionsPass());
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createFixSizesPass());
  pm.addPass(createSplitBatchPass());
  addTosaLowering(pm);
  pm.addPass(createDecomposeOpsPass());
  pm.addPass(createWidenVectorSumsPass());
  pm.addPass(createUseStorageTypesPass({/*dropSigns=*/true}));
  // Each round leaves equal sizes as one value for the next.
  for (int round = 0; round < 2; ++round) {
    pm.addPass(createSimplifySizesPass());
    addCleanup(pm);
  }
  pm.addPass(createMoveChannelsLastPass());
  pm.addPass(createFoldConstantsPass({/*keepCodes=*/true}));
  pm.addPass(createSplitPhasesPass());
  pm.nestAny().addPass(createExpandBatchesPass());
  pm.addPass(createFoldViewsPass());
  pm.addPass(createInsertSelectedSlicesPass());
  pm.addPass(createFoldBatchNormPass());
  addCleanup(pm);
}

void armature::buildPlanStage(OpPassManager &pm) {
  pm.addPass(createNarrowSumsPass());
  pm.addPass(createPlanRescalePass());
  pm.addPass(createFuseElementwisePass());
  addCleanup(pm);
  pm.addPass(createSimplifyActivationsPass());
  pm.addPass(createRecognizeQuantizationPass());
  pm.addPass(createPlanRescalePass());
  pm.nestAny().addPass(createFuseAttentionPass());
  addCleanup(pm);
  pm.addPass(createPlanContractionsPass());
  pm.addPass(createFuseElementwisePass({/*reductions=*/true}));
  pm.addPass(createUseFloatRangesPass());
  addCleanup(pm);
  pm.addPass(createFuseRowsPass());
  pm.addPass(createSplitPadsPass());
  addCleanup(pm);
  // Folds and fusion have now made all the constants that they will.
  pm.addPass(createNarrowIndexConstantsPass());
}

void armature::buildBufferizeStage(OpPassManager &pm) {
  pm.addPass(memref::createExpandReallocPass());
  pm.addPass(createExpandDMAPass());
  pm.addPass(createCreateEntriesPass());
  pm.addPass(createPrepareTensorsPass());
  pm.addPass(bufferization::createEmptyTensorEliminationPass());
  pm.addPass(createBufferizePass());
  addCleanup(pm);
  pm.addPass(bufferization::createLowerDeallocationsPass());
  pm.addPass(createConvertBufferizationToMemRefPass());
  addCleanup(pm);
  pm.addPass(createExposeCopiesPass());
}

void armature::buildContractionLowering(OpPassManager &pm) {
  pm.addPass(createSelectPlansPass());
  pm.addPass(createSeparateEpiloguesPass());
  pm.addPass(createLowerBatchesPass());
  pm.addPass(createLowerCacheBlocksPass());
  pm.addPass(createLowerPackingPass());
  pm.addPass(createEmitKernelsPass());
}

void armature::buildEmitStage(OpPassManager &pm) {
  pm.addPass(createWarnOfSlowPathsPass());
  pm.addPass(createApplyWinogradPass());
  OpPassManager &functions = pm.nest<func::FuncOp>();
  functions.addPass(createWorkInPlacePass());
  functions.addPass(createRunInBandsPass());
  pm.addPass(createMarkLayersPass());
  buildContractionLowering(pm);
  addCleanup(pm);
  // Packing leaves the original weights unused.
  pm.addPass(createSymbolDCEPass());
  pm.addPass(createExposeCopiesPass());
  pm.addPass(createVectorizeLoopsPass());
  pm.addPass(createEmitFallbackPass());
  pm.addPass(createPlaceBuffersPass());
  pm.addPass(createOutlineLayersPass());
}

static void addTileConversion(OpPassManager &pm) {

  pm.addPass(createSplitIntoTilesPass());
  // Fusion compares masks by identity.
  pm.addPass(createCSEPass());
  pm.addPass(createFuseOuterProductsPass());
  pm.addPass(createConvertArmSMEToSMEPass());
}

void armature::buildLegalizeStage(OpPassManager &pm) {
  pm.addPass(sme::createShareModeSwitchesPass());
  pm.addPass(sme::createOutlineStreamingPass());
  addTileConversion(pm);
  pm.addPass(sme::createInferInterfacesPass());
  pm.addPass(createConvertArmSVEToSVEPass());
  pm.addPass(sve::createUnrollVectorsPass());
  pm.addPass(mve::createOpenLoopsPass());
  OpPassManager &functions = pm.nestAny();
  functions.addPass(createConvertComplexToStandardPass());
  functions.addPass(createExpandArithPass());
  functions.addPass(createExpandRescalePass());
  functions.addPass(createExpandMathPass());
  functions.addPass(sme::createLegalizeStreamingPass());
  functions.addPass(sve::createCanonicalizeVScalePass());
  functions.addPass(sve::createLegalizeRowsPass());

  pm.addPass(createConvertMathToFuncs());
  pm.addPass(createCallLibmPass());
  // Math is expanded before this point, and vector ops are lowered after it.
  pm.addPass(mve::createExpandExtremaPass());
  pm.addPass(mve::createTailPredicationPass());
  pm.addPass(mve::createGuardPredicatesPass());
  pm.addPass(mve::createLowerLoopsPass());
  pm.addPass(mve::createWidenPredicateArgumentsPass());
  addCleanup(pm);
  pm.addNestedPass<func::FuncOp>(sme::createGroupVectorsPass());
}

void armature::buildVerifyStage(OpPassManager &pm) {
  pm.addPass(createCheckOpsPass());
  pm.addPass(createCheckInterfacesPass());
}

void armature::buildStateStage(OpPassManager &pm) {
  pm.addPass(sme::createAllocateTilesPass());
  pm.addPass(sme::createPrepareCallsPass());
  pm.nestAny().addPass(sme::createExpandZAABIPass());
}

void armature::buildToLLVMStage(OpPassManager &pm) {
  OpPassManager &functions = pm.nestAny();
  functions.addPass(createExpandMemRefOpsPass());
  functions.addPass(createLowerVectorsPass());
  functions.addPass(createExpandArithPass());
  functions.addPass(createHoistAllocasPass());
  functions.addPass(memref::createExpandOpsPass());
  functions.addPass(memref::createExpandStridedMetadataPass());
  functions.addPass(affine::createAffineExpandIndexOpsPass());
  functions.addPass(createLowerAffinePass());
  functions.addPass(sme::createExpandOpsPass());
  functions.addPass(createSCFToControlFlowPass());
  pm.addPass(armature::createConvertToLLVMPass());
  pm.addPass(createReconcileUnrealizedCastsPass());
  pm.addPass(createSetPlatformAttributesPass());
  pm.addPass(sme::createExportInterfacesPass());
}

ArrayRef<Stage> armature::getStages() {
  static constexpr Stage stages[] = {
      {"input", "Turn front ends' forms into linalg", buildInputStage},
      {"plan", "Classify, fuse and lay out structured ops", buildPlanStage},
      {"bufferize", "Give tensors their memory", buildBufferizeStage},
      {"emit", "Turn structured ops into loops and kernels", buildEmitStage},
      {"legalize", "Turn vector ops into ones the CPU has", buildLegalizeStage},
      {"verify", "Check ops against features and PSTATE", buildVerifyStage},
      {"state", "Allocate ZA tiles and expand the ZA ABI", buildStateStage},
      {"to-llvm", "Convert to the LLVM dialect", buildToLLVMStage},
  };
  return stages;
}

void armature::buildPipeline(OpPassManager &pm) {
  for (const Stage &stage : getStages())
    stage.build(pm);
}
