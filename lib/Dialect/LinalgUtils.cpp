// Edits of linalg ops that several stages make.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/LinalgUtils.h"

using namespace armature;

BlockArgument armature::appendInput(RewriterBase &rewriter,
                                    linalg::GenericOp op, Value input,
                                    AffineMap map) {
  auto position = static_cast<unsigned>(op.getInputs().size());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.insert(maps.begin() + position, map);
  rewriter.modifyOpInPlace(op, [&] {
    op.getInputsMutable().append(input);
    op.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
    op.getBody()->insertArgument(position, getElementTypeOrSelf(input),
                                 op.getLoc());
  });
  return op.getBody()->getArgument(position);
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

void armature::giveUnitDimensionsLoops(linalg::GenericOp op, bool ofInputsToo) {
  Builder builder(op);
  SmallVector<Attribute> iterators(op.getIteratorTypes().getValue());
  SmallVector<SmallVector<AffineExpr>> indices;
  for (OpOperand &operand : op->getOpOperands())
    for (AffineExpr &index :
         indices.emplace_back(op.getMatchingIndexingMap(&operand).getResults()))
      if ((ofInputsToo || op.isDpsInit(&operand)) &&
          isa<AffineConstantExpr>(index)) {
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

bool armature::isSumOfProducts(linalg::LinalgOp op) {
  // Upstream looks through any op of one operand, even `exp`.
  return op.hasPureTensorSemantics() && op.getNumDpsInputs() == 2 &&
         op.getNumDpsInits() == 1 && op.getNumReductionLoops() &&
         llvm::all_of(op.getBlock()->without_terminator(),
                      llvm::IsaPred<arith::MulFOp, arith::AddFOp, arith::ExtFOp,
                                    arith::TruncFOp, arith::SIToFPOp,
                                    arith::UIToFPOp>) &&
         linalg::detail::isContractionBody(
             *op.getBlock(), [](Operation *multiply, Operation *add) {
               return isa<arith::MulFOp>(multiply) && isa<arith::AddFOp>(add);
             });
}
