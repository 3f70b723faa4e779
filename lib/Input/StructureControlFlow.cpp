// Gives the planner and bufferization one kind of control flow: `scf`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "armature/Walk.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Conversion/ControlFlowToSCF/ControlFlowToSCF.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/DialectConversion.h"
#include "mlir/Transforms/RegionUtils.h"

namespace armature {
#define GEN_PASS_DEF_STRUCTURECONTROLFLOWPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static LogicalResult lowerAffineRegions(ModuleOp module) {
  // What is left must go too, as its operands stop being affine dimensions.
  SmallVector<Operation *> functions;
  for (Operation &function : module.getOps())
    if (containsOp(&function, [](Operation *op) {
          return isa<affine::AffineForOp, affine::AffineIfOp,
                     affine::AffineParallelOp, affine::AffineReadOpInterface,
                     affine::AffineWriteOpInterface, affine::AffinePrefetchOp,
                     affine::AffineDmaStartOp, affine::AffineDmaWaitOp>(op);
        }))
      functions.push_back(&function);
  if (functions.empty())
    return success();
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  populateAffineToVectorConversionPatterns(patterns);
  affine::populateAffineExpandIndexOpsPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa_and_present<affine::AffineDialect>(op->getDialect());
  });
  return applyPartialConversion(functions, target, std::move(patterns));
}

static bool passesTensorsBetweenBlocks(Region &region) {
  return region.getBlocks().size() > 1 &&
         region
             .walk([](Operation *op) {
               return llvm::any_of(op->getOperandTypes(),
                                   llvm::IsaPred<TensorType>)
                          ? WalkResult::interrupt()
                          : WalkResult::advance();
             })
             .wasInterrupted();
}

namespace {
struct StructureControlFlow
    : armature::impl::StructureControlFlowPassBase<StructureControlFlow> {
  void runOnOperation() override {
    if (failed(lowerAffineRegions(getOperation())))
      return signalPassFailure();
    SmallVector<Region *> regions;
    getOperation().walk([&](Operation *op) {
      if (isa<func::FuncOp, scf::ExecuteRegionOp>(op) &&
          passesTensorsBetweenBlocks(op->getRegion(0)))
        regions.push_back(&op->getRegion(0));
    });
    for (Region *region : regions) {
      IRRewriter rewriter(&getContext());
      (void)eraseUnreachableBlocks(rewriter, *region);
      ControlFlowToSCFTransformation transformation;
      DominanceInfo dominance;
      if (failed(transformCFGToSCF(*region, transformation, dominance)))
        return signalPassFailure();
    }
    // Lifting leaves a value undefined on the paths that do not use it.
    getOperation().walk([](ub::PoisonOp poison) {
      auto type = dyn_cast<RankedTensorType>(poison.getType());
      if (!type)
        return;
      IRRewriter rewriter(poison);
      SmallVector<Value> sizes(
          type.getNumDynamicDims(),
          arith::ConstantIndexOp::create(rewriter, poison.getLoc(), 0));
      rewriter.replaceOpWithNewOp<tensor::EmptyOp>(poison, type, sizes);
    });
  }
};
} // namespace
