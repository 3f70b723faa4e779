// Carries `armature.kernel` from the input to the planner.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/KernelRequests.h"

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace armature;

static bool isReduction(Operation *op) {
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  return structured && structured.getNumReductionLoops() > 0;
}

static bool mayBecomeContraction(Operation *op) {
  return isReduction(op) ||
         isa<tosa::AvgPool2dOp, tosa::Conv2DOp, tosa::Conv3DOp,
             tosa::DepthwiseConv2DOp, tosa::MatMulOp, tosa::MaxPool2dOp,
             tosa::TransposeConv2DOp>(op);
}

LogicalResult armature::saveKernelRequests(Operation *root) {
  Builder builder(root);
  WalkResult result = root->walk([&](Operation *op) -> WalkResult {
    Attribute kernel = op->getDiscardableAttr(kernelAttrName);
    if (!kernel)
      return WalkResult::advance();
    if (!mayBecomeContraction(op))
      return op->emitError()
             << kernelAttrName
             << " is for the products, convolutions and poolings of linalg "
                "and TOSA";
    op->setLoc(builder.getFusedLoc(
        op->getLoc(),
        builder.getArrayAttr({builder.getStringAttr(kernelAttrName), kernel})));
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

bool armature::hasKernelRequest(Operation *op) {
  auto saved = dyn_cast<FusedLocWith<ArrayAttr>>(op->getLoc());
  return saved && saved.getMetadata().size() == 2 &&
         saved.getMetadata()[0] ==
             StringAttr::get(op->getContext(), kernelAttrName);
}

void armature::restoreKernelRequests(Operation *root) {
  root->walk([](Operation *op) {
    while (hasKernelRequest(op)) {
      auto saved = cast<FusedLocWith<ArrayAttr>>(op->getLoc());
      if (isReduction(op))
        op->setDiscardableAttr(kernelAttrName, saved.getMetadata()[1]);
      op->setLoc(FusedLoc::get(op->getContext(), saved.getLocations()));
    }
  });
}
