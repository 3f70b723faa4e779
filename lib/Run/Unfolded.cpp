// Applies the patterns of upstream's passes, which have no option not to fold.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unfolded.h"

#include "armature/Conversion/DynamicExpansion.h"
#include "armature/Walk.h"
#include "mlir/Conversion/ConvertToLLVM/ToLLVMInterface.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/Passes.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

using namespace armature;
using namespace armature::run;

static RewritePatternSet collect(ModuleOp module, unfolded::Populate populate) {
  RewritePatternSet patterns(module.getContext());
  populate(patterns);
  return patterns;
}

static GreedyRewriteConfig getGreedyConfig() {
  return GreedyRewriteConfig()
      .enableFolding(false)
      .setRegionSimplificationLevel(GreedySimplifyRegionLevel::Disabled);
}

void unfolded::rewrite(ModuleOp module, Populate populate) {
  std::ignore = applyPatternsGreedily(module, collect(module, populate),
                                      getGreedyConfig());
}

void unfolded::rewrite(ModuleOp module,
                       function_ref<bool(Operation *)> isChosen,
                       Populate populate) {
  SmallVector<Operation *> chosen;
  module.walk([&](Operation *op) {
    if (isChosen(op))
      chosen.push_back(op);
  });
  if (!chosen.empty())
    std::ignore = applyOpPatternsGreedily(
        chosen, collect(module, populate),
        getGreedyConfig().setStrictness(
            GreedyRewriteStrictness::ExistingAndNewOps));
}

static LogicalResult convert(ModuleOp module, const ConversionTarget &target,
                             RewritePatternSet patterns) {
  ConversionConfig config;
  config.foldingMode = DialectConversionFoldingMode::Never;
  return applyPartialConversion(module, target, std::move(patterns), config);
}

/// Converts every op for which there is a pattern.
static LogicalResult convert(ModuleOp module, unfolded::Populate populate) {
  RewritePatternSet patterns = collect(module, populate);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  for (const auto &pattern : patterns.getNativePatterns())
    if (std::optional<OperationName> root = pattern->getRootKind())
      target.addIllegalOp(*root);
  return convert(module, target, std::move(patterns));
}

void unfolded::decomposeTosa(ModuleOp module) {
  rewrite(module, [](RewritePatternSet &patterns) {
    tosa::populateTosaDecomposeTransposeConv(patterns.getContext(), patterns);
    tosa::populateTosaDecomposeDepthwise(patterns.getContext(), patterns);
  });
}

LogicalResult unfolded::lowerTosa(ModuleOp module) {
  using namespace tosa;
  TypeConverter types;
  populateTosaTypeConversion(types);
  const std::function<void(RewritePatternSet &)> steps[] = {
      [](auto &patterns) { populateTosaToSCFConversionPatterns(&patterns); },
      [&](auto &patterns) {
        populateTosaToLinalgNamedConversionPatterns(types, &patterns, {});
      },
      [&](auto &patterns) {
        populateTosaToLinalgConversionPatterns(types, &patterns);
      },
      [&](auto &patterns) {
        populateTosaToTensorConversionPatterns(types, &patterns);
      },
      [](auto &patterns) {
        populateTosaToArithConversionPatterns(&patterns);
        populateTosaRescaleToArithConversionPatterns(&patterns);
      }};
  return success(llvm::all_of(steps, [&](const auto &step) {
    return succeeded(convert(module, step));
  }));
}

LogicalResult unfolded::lowerToLoops(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    IRRewriter rewriter(op);
    if (op.hasPureBufferSemantics() &&
        succeeded(linalg::linalgOpToLoops(rewriter, op)))
      rewriter.eraseOp(op);
  });
  return convert(module, [](RewritePatternSet &patterns) {
    populateComplexToStandardConversionPatterns(patterns);
  });
}

void unfolded::lowerVectorsToLoops(ModuleOp module) {
  using namespace vector;
  rewrite(module, [](RewritePatternSet &patterns) {
    populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  });
  rewrite(module, [](RewritePatternSet &patterns) {
    populateVectorMultiReductionLoweringPatterns(
        patterns, VectorMultiReductionLowering::InnerParallel);
  });
  rewrite(module, [](RewritePatternSet &patterns) {
    populateVectorTransferPermutationMapLoweringPatterns(patterns);
  });
  rewrite(module, [](RewritePatternSet &patterns) {
    populateVectorToSCFConversionPatterns(patterns);
  });
}

/// Upstream's lowering would take such a broadcast for one of the first lane.
static LogicalResult dropIdleBroadcast(vector::BroadcastOp op,
                                       PatternRewriter &rewriter) {
  if (op.getSourceType() != op.getType())
    return failure();
  rewriter.replaceOp(op, op.getSource());
  return success();
}

/// Leaves the vector ops that the LLVM dialect has.
static void populateVectorExpansions(RewritePatternSet &patterns) {
  using namespace vector;
  patterns.add(dropIdleBroadcast, /*benefit=*/2);
  populateVectorBitCastLoweringPatterns(patterns);
  populateVectorBroadcastLoweringPatterns(patterns);
  populateVectorContractLoweringPatterns(patterns, VectorContractLowering::Dot);
  populateVectorFromElementsUnrollPatterns(patterns);
  populateVectorGatherLoweringPatterns(patterns);
  populateVectorInsertExtractStridedSliceTransforms(patterns);
  populateVectorInterleaveLoweringPatterns(patterns);
  populateVectorMaskMaterializationPatterns(patterns,
                                            /*force32BitVectorIndices=*/true);
  populateVectorMaskOpLoweringPatterns(patterns);
  populateVectorRankReducingFMAPattern(patterns);
  populateVectorShapeCastLoweringPatterns(patterns);
  populateVectorStepLoweringPatterns(patterns);
  populateVectorToElementsUnrollPatterns(patterns);
  populateVectorTransferLoweringPatterns(patterns, /*maxTransferRank=*/1);
  populateVectorTransposeLoweringPatterns(patterns,
                                          VectorTransposeLowering::EltWise);
}

LogicalResult unfolded::lowerToLLVM(ModuleOp module) {
  rewrite(module, [](RewritePatternSet &patterns) {
    patterns.add(lowerDynamicExpansion);
  });
  rewrite(module, [](RewritePatternSet &patterns) {
    memref::populateExpandOpsPatterns(patterns);
    memref::populateExpandStridedMetadataPatterns(patterns);
    math::populateExpansionPatterns(patterns, {"clampf"});
  });
  if (failed(convert(module, [](RewritePatternSet &patterns) {
        populateAffineToStdConversionPatterns(patterns);
        affine::populateAffineExpandIndexOpsPatterns(patterns);
        populateSCFToControlFlowConversionPatterns(patterns);
      })))
    return failure();
  if (containsOp(module, [](Operation *op) {
        return isa_and_present<vector::VectorDialect>(op->getDialect());
      }))
    rewrite(module, populateVectorExpansions);

  MLIRContext *context = module.getContext();
  LLVMTypeConverter types(context);
  ConversionTarget target(*context);
  target.addLegalDialect<LLVM::LLVMDialect>();
  RewritePatternSet patterns(context);
  for (Dialect *dialect : context->getLoadedDialects())
    if (auto *source = dyn_cast<ConvertToLLVMPatternInterface>(dialect))
      source->populateConvertToLLVMConversionPatterns(target, types, patterns);
  return convert(module, target, std::move(patterns));
}
