// Says how much scratch memory a kernel may ask for, and in whose frame.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Scratch.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Input/Guards.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;

int64_t armature::getScratchBytes(Operation *op) {
  auto function = op->getParentOfType<FunctionOpInterface>();
  std::optional<Target> target = findTarget(op);
  int64_t cache = target ? target->getTuning().l2Bytes : 0;
  // The other half of the cache is for the operands that stream past.
  if (cache && function && function->hasAttr(workspaceAttrName))
    return cache / 2;
  // An eighth is left for the function's other temporaries.
  auto limit = static_cast<int64_t>(getOptions(op).stackLimit);
  return limit - limit / 8;
}

int64_t armature::getScratchRoom(Operation *op) {
  auto room = op->getAttrOfType<IntegerAttr>(scratchRoomAttrName);
  return room ? int64_t(room.getValue().getLimitedValue(INT32_MAX)) : INT32_MAX;
}

bool armature::isDenseProduct(Operation *op) {
  auto contraction = dyn_cast<ContractionOp>(op);
  return contraction &&
         getUnusedDimsBitVector(
             cast<AffineMapAttr>(contraction.getIndexingMaps()[0]).getValue())
             .any();
}

bool armature::isMovableLayer(Operation *op) {
  // A layer can tell its entry only that a plain assertion has failed.
  return isa<scf::ExecuteRegionOp>(op) && op->hasAttr(layerAttrName) &&
         op->getNumResults() == 0 && op->getRegion(0).hasOneBlock() &&
         !containsOp(op, [](Operation *inner) {
           return isa<memref::AllocOp>(inner) ||
                  (isa<cf::AssertOp>(inner) &&
                   !inner->getDiscardableAttrs().empty() &&
                   !inner->hasAttr(sizesAgreeAttrName));
         });
}
