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

void armature::restoreKernelRequests(Operation *root) {
  Attribute key = StringAttr::get(root->getContext(), kernelAttrName);
  root->walk([&](Operation *op) {
    while (auto saved = dyn_cast<FusedLocWith<ArrayAttr>>(op->getLoc())) {
      ArrayAttr request = saved.getMetadata();
      if (request.size() != 2 || request[0] != key)
        return;
      if (isReduction(op))
        op->setDiscardableAttr(kernelAttrName, request[1]);
      op->setLoc(FusedLoc::get(op->getContext(), saved.getLocations()));
    }
  });
}
