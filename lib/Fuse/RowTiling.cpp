// Puts a group of generics in loops over blocks of its rows.
//
// The last op is tiled, and the others are fused into its loops. Upstream's
// greedy driver would compute an op once for each of its uses, so this file
// takes the steps itself.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RowTiling.h"

#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"

using namespace armature;
using linalg::GenericOp;

int64_t armature::chooseEqualBlock(int64_t total, int64_t most) {
  if (ShapedType::isDynamic(total))
    return most;
  if (total <= most)
    return std::max<int64_t>(total, 1);
  for (int64_t equal = most; 2 * equal >= most; --equal)
    if (total % equal == 0)
      return equal;
  return most;
}

/// Whether `slice` is of a tensor that the loop around it carries.
static bool isCarried(tensor::ExtractSliceOp slice) {
  return slice.getSource().getParentBlock() == slice->getBlock() &&
         isa<BlockArgument>(slice.getSource());
}

/// Gives each output of `tile` that lives only in the loop a temporary of its
/// own. That has room for a whole block, so that its size is static.
static void shrinkTemporaries(GenericOp tile, ArrayRef<unsigned> rowLoops,
                              ArrayRef<int64_t> block) {
  ImplicitLocOpBuilder b(tile.getLoc(), tile);
  for (OpOperand &init : tile.getDpsInitsMutable()) {
    auto slice = init.get().getDefiningOp<tensor::ExtractSliceOp>();
    if (!slice || isCarried(slice))
      continue;
    auto fill = slice.getSource().getDefiningOp<linalg::FillOp>();
    TypedAttr splat = getSplatValue(slice.getSource());
    // A reduction of no terms leaves its init, even one that it never reads.
    if (!fill && !splat &&
        (tile.payloadUsesValueFromOperand(&init) ||
         tile.getNumReductionLoops()))
      continue;
    SmallVector<OpFoldResult> sizes = slice.getMixedSizes(), room = sizes;
    for (auto [loop, size] : llvm::zip_equal(rowLoops, block))
      room[*tile.getMatchingIndexingMap(&init).getResultPosition(
          b.getAffineDimExpr(loop))] = b.getIndexAttr(size);
    Value part = b.createOrFold<tensor::ExtractSliceOp>(
        tensor::EmptyOp::create(b, room, slice.getType().getElementType()),
        SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(0)), sizes,
        slice.getMixedStrides());
    if (fill)
      part = linalg::FillOp::create(b, fill.value(), part).getResult(0);
    else if (splat)
      part = createFill(b, splat, part);
    init.set(part);
  }
}

FailureOr<SmallVector<GenericOp>> armature::tileRows(RewriterBase &rewriter,
                                                     const RowGroup &group,
                                                     ArrayRef<int64_t> sizes) {
  GenericOp last = group.getLast();
  SmallVector<OpOperand *> outsideUses;
  for (Operation *op : group.ops.keys()) {
    giveUnitDimensionsLoops(cast<GenericOp>(op));
    for (OpOperand &use : op->getUses())
      if (!group.ops.contains(use.getOwner()))
        outsideUses.push_back(&use);
  }

  SmallVector<int64_t> steps(last.getNumLoops(), 0);
  for (auto [loop, size] : llvm::zip_equal(group.ops.back().second, sizes))
    steps[loop] = size;
  FailureOr<scf::SCFTilingResult> tiled = scf::tileUsingSCF(
      rewriter, cast<TilingInterface>(*last),
      scf::SCFTilingOptions().setTileSizes(
          getAsIndexOpFoldResult(rewriter.getContext(), steps)));
  if (failed(tiled))
    return failure();

  // Each op's tile, and the values that the loops return, in their order.
  Operation *firstTile = tiled->tiledOps.back();
  DenseMap<Operation *, Operation *> tiles = {{last, firstTile}};
  SmallVector<Value> returned(last->getResults());
  for (Operation *op : llvm::drop_begin(llvm::reverse(group.ops.keys()))) {
    // The tiles of its users take slices of its results, all of the same rows.
    SmallVector<std::pair<tensor::ExtractSliceOp, unsigned>> slices;
    for (OpResult result : op->getResults())
      for (OpOperand &use : result.getUses())
        if (Operation *user = tiles.lookup(use.getOwner()))
          slices.emplace_back(user->getOperand(use.getOperandNumber())
                                  .getDefiningOp<tensor::ExtractSliceOp>(),
                              result.getResultNumber());
    // Fused at a slice of what the loops return, it computes in their result.
    auto *carried = llvm::find_if(
        slices, [](const auto &slice) { return isCarried(slice.first); });
    tensor::ExtractSliceOp slice =
        (carried == slices.end() ? slices.front() : *carried).first;
    // The tile takes the place of the slice, which must precede all its users.
    if (firstTile->isBeforeInBlock(slice)) {
      if (failed(moveOperationDependencies(rewriter, slice, firstTile)))
        return failure();
      rewriter.moveOpBefore(slice, firstTile);
    }
    auto fused = scf::tileAndFuseProducerOfSlice(rewriter, slice, tiled->loops);
    if (!fused)
      return failure();
    tiles[op] = firstTile = fused->tiledOps.back();

    rewriter.setInsertionPointAfter(firstTile);
    for (auto [other, number] : slices)
      rewriter.replaceAllUsesWith(other, rewriter.createOrFold<tensor::CastOp>(
                                             op->getLoc(), other.getType(),
                                             firstTile->getResult(number)));

    SmallVector<unsigned> needed;
    for (OpResult result : op->getResults())
      if (llvm::any_of(outsideUses,
                       [&](OpOperand *use) { return use->get() == result; })) {
        needed.push_back(result.getResultNumber());
        returned.push_back(result);
      }
    if (!needed.empty() && failed(scf::yieldReplacementForFusedProducer(
                               rewriter, slice, *fused, tiled->loops, needed)))
      return failure();
  }

  for (OpOperand *use : outsideUses)
    use->set(tiled->loops.front()->getResult(llvm::find(returned, use->get()) -
                                             returned.begin()));
  SmallVector<GenericOp> ordered;
  for (const auto &[op, rowLoops] : group.ops)
    shrinkTemporaries(ordered.emplace_back(cast<GenericOp>(tiles[op])),
                      rowLoops, sizes);
  // What still uses the untiled ops needs only their shapes.
  for (Operation *op : llvm::reverse(group.ops.keys()))
    rewriter.replaceOp(op, cast<GenericOp>(op).getOutputs());
  return ordered;
}
