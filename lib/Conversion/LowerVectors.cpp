// Breaks vector ops down to the one-dimensional ones that LLVM has.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VectorPatterns.h"
#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureDialect.h"
#include "armature/Walk.h"
#include "mlir/Conversion/VectorToSCF/VectorToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorRewritePatterns.h"
#include "mlir/Dialect/Vector/Transforms/VectorTransforms.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_LOWERVECTORSPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

static void populateStructuredPatterns(RewritePatternSet &patterns) {
  vector::populateVectorMaskLoweringPatternsForSideEffectingOps(patterns);
  vector::MaskOp::getCanonicalizationPatterns(patterns, patterns.getContext());
  vector::populateVectorContractLoweringPatterns(
      patterns, vector::VectorContractLowering::OuterProduct);
  vector::populateVectorMultiReductionLoweringPatterns(
      patterns, vector::VectorMultiReductionLowering::InnerReduction);
  vector::populateVectorScanLoweringPatterns(patterns);
  populateStructuredVectorPatterns(patterns);
  vector::populateVectorTransferPermutationMapLoweringPatterns(patterns);
}

static void populateTransferPatterns(RewritePatternSet &patterns) {
  populateVectorToSCFConversionPatterns(
      patterns, VectorTransferToSCFOptions().enableFullUnroll());
}

static void populateShapePatterns(RewritePatternSet &patterns) {
  vector::populateVectorBitCastLoweringPatterns(patterns);
  vector::populateVectorBroadcastLoweringPatterns(patterns);
  vector::populateVectorMaskOpLoweringPatterns(patterns);
  vector::populateVectorShapeCastLoweringPatterns(patterns);
  vector::populateVectorInterleaveLoweringPatterns(patterns);
  vector::populateVectorTransposeLoweringPatterns(
      patterns, vector::VectorTransposeLowering::EltWise);
  vector::populateVectorTransferLoweringPatterns(patterns,
                                                 /*maxTransferRank=*/1);
  vector::populateVectorInsertExtractStridedSliceTransforms(patterns);
  vector::populateVectorStepLoweringPatterns(patterns);
  populateVectorRowPatterns(patterns);
  vector::populateVectorRankReducingFMAPattern(patterns);
  vector::populateVectorShuffleLoweringPatterns(patterns);
  vector::populateVectorFromElementsUnrollPatterns(patterns);
  vector::populateVectorToElementsUnrollPatterns(patterns);
  vector::populateVectorMaskMaterializationPatterns(
      patterns, /*force32BitVectorIndices=*/false);
  vector::populateVectorOuterProductLoweringPatterns(patterns);
}

/// Only vector ops and what replaces them are visited, so the order that an
/// emitter gave everything else stays. Returns whether anything changed.
static bool rewriteVectorOps(Operation *root,
                             void (*populate)(RewritePatternSet &)) {
  RewritePatternSet patterns(root->getContext());
  populate(patterns);
  SmallVector<Operation *> ops;
  root->walk([&](Operation *op) {
    if (isa_and_present<vector::VectorDialect>(op->getDialect()))
      ops.push_back(op);
  });
  bool changed = false;
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig()
          .setStrictness(GreedyRewriteStrictness::ExistingAndNewOps)
          .enableConstantCSE(false),
      &changed);
  return changed;
}

namespace {
struct LowerVectors : armature::impl::LowerVectorsPassBase<LowerVectors> {
  void runOnOperation() override {
    Operation *root = getOperation();
    rewriteVectorOps(root, populateStructuredPatterns);
    // The driver misses the rows that upstream builds inside a bounds check.
    while (rewriteVectorOps(root, populateTransferPatterns) &&
           containsOp(root, [](VectorTransferOpInterface transfer) {
             auto memory = dyn_cast<MemRefType>(transfer.getShapedType());
             return transfer.getVectorType().getRank() > 1 ||
                    (memory && !memory.isLastDimUnitStride()) ||
                    !transfer.getPermutationMap().isMinorIdentity();
           }))
      ;
    rewriteVectorOps(root, populateShapePatterns);
  }
};
} // namespace
