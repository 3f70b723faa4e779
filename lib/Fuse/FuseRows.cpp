// Runs softmax and normalisation chains a block of rows at a time, so that the
// rows stay in the cache and no temporary is as large as the tensor.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RowGroup.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Fuse/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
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
static bool prefersFewRows(const RowGroup &group,
                           ArrayRef<OpOperand *> destinations) {
  for (const auto &[member, rowLoops] : group.ops) {
    auto op = cast<GenericOp>(member);
    for (OpOperand &init : op.getDpsInitsMutable())
      if (!group.defines(init.get()) &&
          !llvm::is_contained(destinations, &init) &&
          getLoopsOf(init).count() > rowLoops.size())
        return true;
    if (getRepeatingLoops(op).count() > rowLoops.size() &&
        llvm::any_of(*op.getBody(),
                     [](Operation &inner) { return isExpensive(&inner); }))
      return true;
  }
  return false;
}

static int64_t chooseBlockRows(const RowGroup &group,
                               ArrayRef<OpOperand *> destinations,
                               const Tuning &tuning) {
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
  if (!tuning.l1Bytes && !prefersFewRows(group, destinations))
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

namespace {
/// Emits a group's ops for one block of rows.
class BlockEmitter {
public:
  BlockEmitter(OpBuilder &b, Location loc, const RowGroup &group,
               ArrayRef<OpFoldResult> offsets, ArrayRef<OpFoldResult> sizes,
               ArrayRef<int64_t> maxSizes)
      : b(b), loc(loc), group(group), offsets(offsets), sizes(sizes),
        maxSizes(maxSizes) {}

  /// Computes the block of each of `results` into its tensor in `wholes`.
  /// `destinations` are the operands whose storage those results take.
  SmallVector<Value> emit(ArrayRef<OpResult> results,
                          ArrayRef<OpOperand *> destinations,
                          ValueRange wholes);

private:
  struct Slice {
    SmallVector<OpFoldResult> offsets, sizes, strides, maxSizes;
  };
  Slice getSlice(OpOperand &operand, Value whole);
  Value extract(OpOperand &operand, Value whole);
  Value getBlockOf(OpOperand &operand);

  OpBuilder &b;
  Location loc;
  const RowGroup &group;
  ArrayRef<OpFoldResult> offsets, sizes;
  ArrayRef<int64_t> maxSizes;
  IRMapping blocks;
};
} // namespace

BlockEmitter::Slice BlockEmitter::getSlice(OpOperand &operand, Value whole) {
  auto op = cast<GenericOp>(operand.getOwner());
  AffineMap map = op.getMatchingIndexingMap(&operand);
  Slice slice;
  slice.offsets.assign(map.getNumResults(), b.getIndexAttr(0));
  slice.strides.assign(map.getNumResults(), b.getIndexAttr(1));
  slice.sizes = slice.maxSizes = tensor::getMixedSizes(b, loc, whole);
  for (auto [row, loop] : llvm::enumerate(group.ops.lookup(op)))
    if (auto position = map.getResultPosition(b.getAffineDimExpr(loop))) {
      slice.offsets[*position] = offsets[row];
      slice.sizes[*position] = sizes[row];
      slice.maxSizes[*position] = b.getIndexAttr(maxSizes[row]);
    }
  return slice;
}

Value BlockEmitter::extract(OpOperand &operand, Value whole) {
  Slice slice = getSlice(operand, whole);
  return b.createOrFold<tensor::ExtractSliceOp>(loc, whole, slice.offsets,
                                                slice.sizes, slice.strides);
}

Value BlockEmitter::getBlockOf(OpOperand &operand) {
  Value whole = operand.get();
  if (group.defines(whole))
    return blocks.lookup(whole);
  auto type = dyn_cast<RankedTensorType>(whole.getType());
  if (!type)
    return whole;
  auto op = cast<GenericOp>(operand.getOwner());
  auto fill = whole.getDefiningOp<linalg::FillOp>();
  if (op.isDpsInput(&operand) ||
      (!fill && op.payloadUsesValueFromOperand(&operand)))
    return extract(operand, whole);

  // A temporary, allocated for the largest block so that its size is static.
  Slice slice = getSlice(operand, fill ? fill.output() : whole);
  Value block =
      tensor::EmptyOp::create(b, loc, slice.maxSizes, type.getElementType());
  slice.offsets.assign(type.getRank(), b.getIndexAttr(0));
  block = b.createOrFold<tensor::ExtractSliceOp>(loc, block, slice.offsets,
                                                 slice.sizes, slice.strides);
  return fill ? linalg::FillOp::create(b, loc, fill.value(), block).getResult(0)
              : block;
}

SmallVector<Value> BlockEmitter::emit(ArrayRef<OpResult> results,
                                      ArrayRef<OpOperand *> destinations,
                                      ValueRange wholes) {
  for (const auto &[op, rowLoops] : group.ops) {
    SmallVector<Value> operands;
    for (OpOperand &operand : op->getOpOperands()) {
      const auto *found = llvm::find(destinations, &operand);
      operands.push_back(
          found == destinations.end()
              ? getBlockOf(operand)
              : extract(operand, wholes[found - destinations.begin()]));
    }
    TypeRange types = ValueRange(operands).take_back(op->getNumResults());
    GenericOp block = mlir::clone(b, cast<GenericOp>(op), types, operands);
    SmallVector<OpFoldResult> starts(block.getNumLoops());
    for (auto [loop, offset] : llvm::zip(rowLoops, offsets))
      starts[loop] = offset;
    linalg::offsetIndices(b, block, starts);
    blocks.map(op->getResults(), block.getResults());
  }

  SmallVector<Value> updated;
  for (auto [result, destination, whole] :
       llvm::zip(results, destinations, wholes)) {
    Slice slice = getSlice(*destination, whole);
    updated.push_back(tensor::InsertSliceOp::create(
        b, loc, blocks.lookup(result), whole, slice.offsets, slice.sizes,
        slice.strides));
  }
  return updated;
}

static void fuseRows(RewriterBase &rewriter, const RowGroup &group,
                     const Tuning &tuning) {
  computeInResult(group);
  SmallVector<OpResult> results;
  SmallVector<OpOperand *> destinations;
  SmallVector<Value> inits;
  for (Operation *op : group.ops.keys())
    for (OpResult result : op->getResults()) {
      if (!group.isUsedOutside(result))
        continue;
      // Follow the ops that update the tensor in place back to the first.
      OpOperand *init = cast<GenericOp>(op).getTiedOpOperand(result);
      while (group.defines(init->get()))
        init = init->get().getDefiningOp<GenericOp>().getTiedOpOperand(
            cast<OpResult>(init->get()));
      results.push_back(result);
      destinations.push_back(init);
      inits.push_back(init->get());
    }

  GenericOp last = group.getLast();
  Location loc = last.getLoc();
  rewriter.setInsertionPoint(last);
  // The first op has no operand that is about to disappear.
  const auto &[first, rowLoops] = group.ops.front();
  SmallVector<int64_t> steps(rowLoops.size(), 1);
  steps.back() = chooseBlockRows(group, destinations, tuning);
  SmallVector<Range> ranges =
      cast<linalg::LinalgOp>(first).createLoopRanges(rewriter, loc);
  SmallVector<Value> lows, highs, strides;
  for (auto [loop, step] : llvm::zip(rowLoops, steps)) {
    lows.push_back(arith::ConstantIndexOp::create(rewriter, loc, 0));
    highs.push_back(
        getValueOrCreateConstantIndexOp(rewriter, loc, ranges[loop].size));
    strides.push_back(arith::ConstantIndexOp::create(rewriter, loc, step));
  }

  auto buildBlock = [&](OpBuilder &b, Location, ValueRange indices,
                        ValueRange wholes) {
    SmallVector<OpFoldResult> sizes =
        getAsIndexOpFoldResult(b.getContext(), steps);
    std::optional<int64_t> total = getConstantIntValue(highs.back());
    if (steps.back() > 1 && (!total || *total % steps.back() != 0)) {
      AffineExpr rest = b.getAffineSymbolExpr(0) - b.getAffineDimExpr(0);
      sizes.back() = affine::makeComposedFoldedAffineMin(
          b, loc,
          AffineMap::get(1, 1, {b.getAffineConstantExpr(steps.back()), rest},
                         b.getContext()),
          {indices.back(), highs.back()});
    }
    return BlockEmitter(b, loc, group, getAsOpFoldResult(indices), sizes, steps)
        .emit(results, destinations, wholes);
  };
  scf::LoopNest nest = scf::buildLoopNest(rewriter, loc, lows, highs, strides,
                                          inits, buildBlock);
  armature::remark(last, llvm::formatv("fused {0} ops, in blocks of {1} rows",
                                       group.ops.size(), steps.back()));
  for (auto [result, fused] : llvm::zip(results, nest.results))
    rewriter.replaceAllUsesWith(result, fused);
  for (Operation *op : llvm::reverse(group.ops.keys()))
    rewriter.eraseOp(op);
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
        fuseRows(rewriter, *group, target->getTuning());
      }
    }
  }
};
} // namespace
