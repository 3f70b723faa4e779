// Questions about linalg ops on tensors that the fusion passes share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace armature;

bool armature::isMovable(linalg::GenericOp op) {
  return op && op.hasPureTensorSemantics() &&
         llvm::all_of(*op.getBody(), [](Operation &inner) {
           return isMemoryEffectFree(&inner) || isa<cf::AssertOp>(inner);
         });
}

llvm::SmallBitVector armature::getRepeatingLoops(linalg::LinalgOp op) {
  llvm::SmallBitVector loops(op.getNumLoops());
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    loops[loop] = size != 1;
  return loops;
}

llvm::SmallBitVector armature::getLoopsOf(OpOperand &operand) {
  auto op = cast<linalg::LinalgOp>(operand.getOwner());
  llvm::SmallBitVector loops = getRepeatingLoops(op);
  return loops.reset(
      getUnusedDimsBitVector(op.getMatchingIndexingMap(&operand)));
}

bool armature::isCovered(OpOperand &operand) {
  auto op = cast<linalg::LinalgOp>(operand.getOwner());
  AffineMap map = op.getMatchingIndexingMap(&operand);
  if (!map.dropZeroResults().isProjectedPermutation())
    return false;
  for (auto [expr, size] : llvm::zip(map.getResults(), op.getShape(&operand)))
    if (isa<AffineConstantExpr>(expr) && size != 1)
      return false;
  return true;
}

bool armature::isVisitedOnce(OpOperand &operand) {
  return isCovered(operand) &&
         getLoopsOf(operand) ==
             getRepeatingLoops(cast<linalg::LinalgOp>(operand.getOwner()));
}

void armature::giveUnitDimensionsLoops(linalg::GenericOp op) {
  Builder builder(op);
  SmallVector<Attribute> iterators(op.getIteratorTypes().getValue());
  SmallVector<SmallVector<AffineExpr>> indices;
  for (OpOperand &operand : op->getOpOperands())
    for (AffineExpr &index :
         indices.emplace_back(op.getMatchingIndexingMap(&operand).getResults()))
      if (op.isDpsInit(&operand) && isa<AffineConstantExpr>(index)) {
        index = builder.getAffineDimExpr(iterators.size());
        iterators.push_back(builder.getAttr<linalg::IteratorTypeAttr>(
            utils::IteratorType::parallel));
      }
  op.setIteratorTypesAttr(builder.getArrayAttr(iterators));
  op.setIndexingMapsAttr(builder.getAffineMapArrayAttr(
      llvm::map_to_vector(indices, [&](ArrayRef<AffineExpr> results) {
        return AffineMap::get(iterators.size(), 0, results, op.getContext());
      })));
}

bool armature::isExpensive(Operation *op) {
  if (isa<math::AbsFOp, math::AbsIOp, math::FmaOp, math::CopySignOp>(op))
    return false;
  return isa<math::MathDialect>(op->getDialect()) ||
         isa<arith::DivFOp, arith::RemFOp, arith::DivSIOp, arith::DivUIOp,
             arith::RemSIOp, arith::RemUIOp>(op);
}

OpOperand *armature::getInputOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return nullptr;
  auto op = dyn_cast<linalg::GenericOp>(argument.getOwner()->getParentOp());
  if (!op || argument.getArgNumber() >= op.getNumDpsInputs())
    return nullptr;
  return op.getMatchingOpOperand(argument);
}
