// Verifiers of the ops into which a planned contraction is lowered.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/PlannedOps.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#define GET_TYPEDEF_CLASSES
#include "armature/Dialect/Armature/IR/PlannedTypes.cpp.inc"

#define GET_OP_CLASSES
#include "armature/Dialect/Armature/IR/PlannedOps.cpp.inc"

using namespace armature;

void ArmatureDialect::registerPlannedOps() {
  addTypes<ProductType>();
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/Armature/IR/PlannedOps.cpp.inc"
      >();
}

ContractionOp PlannedOp::getContractionOp() {
  return cast<ContractionOp>(getContraction().front().front());
}

LogicalResult PlannedOp::verifyRegions() {
  Block &what = getContraction().front();
  if (!llvm::hasSingleElement(what) || !isa<ContractionOp>(what.front()) ||
      what.getNumArguments() != 0 || !what.front().hasAttr(planAttrName))
    return emitOpError("must first hold just a contraction with its plan");
  if (getSteps().getNumArguments() != 1 ||
      !isa<ProductType>(getWhole().getType()))
    return emitOpError("needs steps that take the whole product");
  // A part exists only at compile time, so it cannot pass through control flow.
  WalkResult result = getSteps().walk([&](Operation *op) -> WalkResult {
    if (isa<ContractionOp, PlannedOp>(op))
      return op->emitOpError("cannot be a step of another contraction");
    if (isa<BatchOp, BlockOp, PartialSumsOp, PackOp, MultiplyOp>(op)) {
      Value source = op->getOperand(0);
      if (source == getWhole() ||
          (source.getDefiningOp() &&
           (*this)->isProperAncestor(source.getDefiningOp())))
        return success();
      return op->emitOpError("must take a part of the product that it is in");
    }
    if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<ProductType>) ||
        llvm::any_of(op->getResultTypes(), llvm::IsaPred<ProductType>))
      return op->emitOpError("cannot take or give a part of a product");
    return success();
  });
  return failure(result.wasInterrupted());
}

LogicalResult PartialSumsOp::verify() {
  if (getBuffer() && getBuffer().getType().getRank() != 2)
    return emitOpError("needs a buffer of rows and columns");
  return success();
}

LogicalResult PackOp::verify() {
  bool hasOwnMemory = getForm() == "band" || getForm() == "panels";
  if (hasOwnMemory == static_cast<bool>(getBuffer()))
    return emitOpError(hasOwnMemory ? "takes no" : "needs a")
           << " buffer for the form '" << getForm() << "'";
  if (hasOwnMemory && (getForm() == "band") != (getSide() == "lhs"))
    return emitOpError("makes a band of the lhs only, and panels of the rhs");
  return success();
}
