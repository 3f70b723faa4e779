// Runs softmax and normalisation chains a block of rows at a time, so that the
// rows stay in the cache and no temporary is as large as the tensor.
//
//     before:  m = max(x);  e = exp(x - m);  s = sum(e);  y = e / s
//     after:   for each block of rows:
//                m = max(x[rows]);  y[rows] = exp(x[rows] - m)
//                s = sum(y[rows]);  y[rows] = y[rows] / s
//
// The last op is tiled, and the others are fused into its loops. Upstream's
// greedy driver would compute an op once for each of its uses, so this pass
// takes the steps itself.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RowGroup.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Fuse/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/Transforms/TileUsingInterface.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/Support/FormatVariadic.h"

namespace armature {
#define GEN_PASS_DEF_FUSEROWSPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using linalg::GenericOp;

/// A block's size where there is no cache to fit.
constexpr int64_t kFlatMemoryBlockBytes = 4096;
/// Enough rows to fill vectors with the work that is done once per row.
constexpr int64_t kMaxBlockRows = 64;
/// Enough rows to fill one vector.
constexpr int64_t kMinRowsAcross = 4;
/// The length taken for a row of unknown length.
constexpr int64_t kAssumedRowLength = 1024;

/// Makes the last op overwrite an intermediate tensor that only the group
/// needs. That tensor then lives in the result, and takes no memory of its own.
static void computeInResult(const RowGroup &group) {
  GenericOp last = group.getLast();
  OpOperand *init = last.getDpsInitOperand(0);
  if (last.getNumResults() != 1 || last.getNumReductionLoops() ||
      last.payloadUsesValueFromOperand(init) || group.defines(init->get()))
    return;
  for (OpOperand *input : last.getDpsInputOperands()) {
    auto produced = dyn_cast<OpResult>(input->get());
    auto order = [&](OpOperand *of) {
      return compressDims(last.getMatchingIndexingMap(of),
                          ~getRepeatingLoops(last));
    };
    if (!produced || !group.defines(produced) ||
        group.isUsedOutside(produced) ||
        produced.getType() != init->get().getType() ||
        order(input) != order(init) ||
        llvm::count(last->getOperands(), produced) != 1)
      continue;
    auto producer = cast<GenericOp>(produced.getOwner());
    OpOperand *destination = producer.getTiedOpOperand(produced);
    if (producer.payloadUsesValueFromOperand(destination) ||
        !isVisitedOnce(*destination))
      continue;
    // The producer is about to move to `last`, where this operand is defined.
    destination->set(init->get());
    init->set(produced);
    last.getMatchingBlockArgument(input).replaceAllUsesWith(
        last.getMatchingBlockArgument(init));
    unsigned position = input->getOperandNumber();
    SmallVector<AffineMap> maps = last.getIndexingMapsArray();
    maps.erase(maps.begin() + position);
    last.setIndexingMapsAttr(
        mlir::Builder(last.getContext()).getAffineMapArrayAttr(maps));
    last.getBody()->eraseArgument(position);
    last.getInputsMutable().erase(position);
    return;
  }
}

/// Whether, with no cache to fit, small blocks still gain something: a smaller
/// temporary, or the registers that a loop over rows takes from a math
/// function.
static bool prefersFewRows(const RowGroup &group) {
  // The outputs that become the group's results, through the ops that update
  // them in place.
  DenseSet<Value> kept;
  for (const auto &[member, rowLoops] : llvm::reverse(group.ops)) {
    auto op = cast<GenericOp>(member);
    for (OpOperand &init : op.getDpsInitsMutable()) {
      Value result = op.getTiedOpResult(&init);
      if (group.isUsedOutside(result) || kept.contains(result))
        kept.insert(init.get());
      else if (!group.defines(init.get()) &&
               getLoopsOf(init).count() > rowLoops.size())
        return true;
    }
    if (getRepeatingLoops(op).count() > rowLoops.size() &&
        llvm::any_of(*op.getBody(),
                     [](Operation &inner) { return isExpensive(&inner); }))
      return true;
  }
  return false;
}

static int64_t chooseBlockRows(const RowGroup &group, const Tuning &tuning) {
  int64_t rowLength = 1;
  for (const auto &[op, rowLoops] : group.ops) {
    int64_t length = 1;
    for (auto [loop, size] :
         llvm::enumerate(cast<GenericOp>(op).getStaticLoopRanges()))
      if (!llvm::is_contained(rowLoops, loop))
        length = llvm::SaturatingMultiply<uint32_t>(
            length, ShapedType::isDynamic(size) ? kAssumedRowLength : size);
    rowLength = std::max(rowLength, length);
  }
  // The input, the result and a temporary share the cache.
  int64_t bytes = tuning.l1Bytes ? tuning.l1Bytes / 4 : kFlatMemoryBlockBytes;
  int64_t rows =
      std::clamp<int64_t>(bytes / sizeof(float) / rowLength, 1, kMaxBlockRows);

  // Where the rows lie side by side, the vectors run across them.
  GenericOp last = group.getLast();
  unsigned loop = group.ops.back().second.back();
  bool sideBySide =
      getRepeatingLoops(last).find_last() == static_cast<int>(loop);
  if (!tuning.l1Bytes && !prefersFewRows(group))
    rows = kMaxBlockRows;
  else if (sideBySide)
    rows = tuning.l1Bytes ? kMaxBlockRows : std::max(rows, kMinRowsAcross);

  rows = llvm::bit_floor<uint64_t>(rows);
  int64_t total = last.getStaticLoopRanges()[loop];
  if (ShapedType::isDynamic(total))
    return rows;
  if (total <= rows)
    return std::max<int64_t>(total, 1);
  // Equal blocks keep every size static.
  for (int64_t equal = rows; 2 * equal >= rows; --equal)
    if (total % equal == 0)
      return equal;
  return rows;
}

/// Whether `slice` is of a tensor that the loop around it carries.
static bool isCarried(tensor::ExtractSliceOp slice) {
  return slice.getSource().getParentBlock() == slice->getBlock() &&
         isa<BlockArgument>(slice.getSource());
}

/// Gives each output of `tile` that lives only in the loop a temporary of its
/// own. That has room for `rows` along `rowLoop`, so that its size is static.
static void shrinkTemporaries(GenericOp tile, unsigned rowLoop, int64_t rows) {
  ImplicitLocOpBuilder b(tile.getLoc(), tile);
  for (OpOperand &init : tile.getDpsInitsMutable()) {
    auto slice = init.get().getDefiningOp<tensor::ExtractSliceOp>();
    if (!slice || isCarried(slice))
      continue;
    auto fill = slice.getSource().getDefiningOp<linalg::FillOp>();
    if (!fill && tile.payloadUsesValueFromOperand(&init))
      continue;
    SmallVector<OpFoldResult> sizes = slice.getMixedSizes(), room = sizes;
    room[*tile.getMatchingIndexingMap(&init).getResultPosition(
        b.getAffineDimExpr(rowLoop))] = b.getIndexAttr(rows);
    Value block = b.createOrFold<tensor::ExtractSliceOp>(
        tensor::EmptyOp::create(b, room, slice.getType().getElementType()),
        SmallVector<OpFoldResult>(sizes.size(), b.getIndexAttr(0)), sizes,
        slice.getMixedStrides());
    init.set(fill ? linalg::FillOp::create(b, fill.value(), block).getResult(0)
                  : block);
  }
}

static LogicalResult fuseRows(RewriterBase &rewriter, const RowGroup &group,
                              const Tuning &tuning) {
  computeInResult(group);
  GenericOp last = group.getLast();
  int64_t rows = chooseBlockRows(group, tuning);
  armature::remark(last, llvm::formatv("fused {0} ops, in blocks of {1} rows",
                                       group.ops.size(), rows));
  SmallVector<OpOperand *> outsideUses;
  for (Operation *op : group.ops.keys()) {
    giveUnitDimensionsLoops(cast<GenericOp>(op));
    for (OpOperand &use : op->getUses())
      if (!group.ops.contains(use.getOwner()))
        outsideUses.push_back(&use);
  }

  SmallVector<int64_t> sizes(last.getNumLoops(), 0);
  for (unsigned loop : group.ops.back().second)
    sizes[loop] = loop == group.ops.back().second.back() ? rows : 1;
  FailureOr<scf::SCFTilingResult> tiled = scf::tileUsingSCF(
      rewriter, cast<TilingInterface>(*last),
      scf::SCFTilingOptions().setTileSizes(
          getAsIndexOpFoldResult(rewriter.getContext(), sizes)));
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
  for (const auto &[op, rowLoops] : group.ops)
    shrinkTemporaries(cast<GenericOp>(tiles[op]), rowLoops.back(), rows);
  // What still uses the untiled ops needs only their shapes.
  for (Operation *op : llvm::reverse(group.ops.keys()))
    rewriter.replaceOp(op, cast<GenericOp>(op).getOutputs());
  return success();
}

namespace {
struct FuseRowsPass : armature::impl::FuseRowsPassBase<FuseRowsPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    SmallVector<GenericOp> generics;
    getOperation()->walk([&](GenericOp op) { generics.push_back(op); });

    IRRewriter rewriter(&getContext());
    DenseSet<Operation *> fused;
    for (GenericOp last : llvm::reverse(generics)) {
      if (fused.contains(last) || !isMovable(last) || last->use_empty())
        continue;
      if (std::optional<RowGroup> group = findRowGroup(last)) {
        fused.insert_range(group->ops.keys());
        if (failed(fuseRows(rewriter, *group, target->getTuning()))) {
          last.emitError("cannot run this op and its producers by rows");
          return signalPassFailure();
        }
      }
    }
  }
};
} // namespace
