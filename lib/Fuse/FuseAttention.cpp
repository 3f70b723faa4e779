// Runs attention a block of queries at a time, so that no matrix of scores
// exists whole:
//
//     before:  out = softmax(q * k + mask) * v
//     after:   for each head, and each block of rows:
//                out[rows] = softmax(q[rows] * k + mask[rows]) * v
//
// Any ops may stand between the two products, if none needs another row. The
// later passes plan and fuse the ops in the loops like any others.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Attention.h"
#include "RowTiling.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Fuse/Passes.h"
#include "armature/Kernels/Preferences.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/StringExtras.h"

namespace armature {
#define GEN_PASS_DEF_FUSEATTENTIONPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using linalg::GenericOp;

/// Fewer rows leave an SME unit's tiles empty, and repeat the packing of keys
/// and values too often.
constexpr int64_t kMinRows = 64;
/// Without a cache, a block need only fill a register tile.
constexpr int64_t kFlatMemoryRows = 8;
/// Skipping keys makes sizes dynamic, which short rows do not repay.
constexpr int64_t kMinKeysToSkip = 128;

/// A product of two activations; one with weights is a dense layer.
static bool multipliesActivations(linalg::LinalgOp op) {
  return isSumOfProducts(op) &&
         llvm::none_of(op.getDpsInputs(), [](Value input) {
           return matchPattern(input, m_Constant());
         });
}

static bool hasExp(Operation *op) {
  return op->walk([](math::ExpOp) { return WalkResult::interrupt(); })
      .wasInterrupted();
}

/// Follows the loop that `mix` sums back through the group. Fails unless each
/// op agrees on it, and only the group sees a tensor that has it.
static LogicalResult findKeyLoops(Attention &attention) {
  for (Operation *member : llvm::reverse(attention.ops.keys())) {
    auto op = cast<GenericOp>(member);
    if (op.getNumResults() != 1)
      return failure();
    llvm::SmallBitVector reduced =
        getRepeatingLoops(op).reset(getLoopsOf(*op.getDpsInitOperand(0)));
    if (op != attention.scores && reduced.any() &&
        (reduced.count() > 1 ||
         !attention.keyLoops.try_emplace(op, reduced.find_first()).second))
      return failure();
    for (OpOperand &operand : op->getOpOperands()) {
      if (!attention.movesAlongKeys(operand) ||
          !attention.defines(operand.get()))
        continue;
      auto loops = getProducerLoops(operand, attention.keyLoops.at(op));
      if (!loops)
        return failure();
      attention.keyLoops.try_emplace(operand.get().getDefiningOp(),
                                     loops->front());
    }
  }
  for (auto [op, loop] : attention.keyLoops) {
    auto agrees = [&, loop = loop](OpOperand &use) {
      return attention.movesAlongKeys(use) &&
             getProducerLoops(use, attention.keyLoops.at(use.getOwner())) ==
                 SmallVector<unsigned>{loop};
    };
    if (attention.movesAlongKeys(*cast<GenericOp>(op).getDpsInitOperand(0)) &&
        !llvm::all_of(op->getUses(), agrees))
      return failure();
  }
  return success(attention.keyLoops.contains(attention.scores) &&
                 attention.keyLoops.contains(attention.mix));
}

/// The attention that ends at `last`, which is `mix` or an op after it.
static std::optional<Attention> matchAttention(GenericOp mix, GenericOp last,
                                               ArrayRef<unsigned> rowLoops) {
  Attention attention;
  attention.ops = growRowGroup(last, rowLoops, [&](GenericOp op) {
                    return op == mix || !isSumOfProducts(op);
                  }).ops;
  attention.mix = mix;
  auto others =
      llvm::filter_to_vector(attention.ops.keys(), [&](Operation *op) {
        return op != mix && isSumOfProducts(cast<GenericOp>(op));
      });
  if (others.size() != 1 || !attention.ops.contains(mix) ||
      llvm::none_of(attention.ops.keys(), hasExp))
    return std::nullopt;
  attention.scores = cast<GenericOp>(others.front());
  if (!multipliesActivations(attention.scores) ||
      failed(findKeyLoops(attention)))
    return std::nullopt;
  return attention;
}

/// The attention whose second product is the owner of `weights`, with as many
/// of the elementwise ops after that as fit: they will be its epilogue.
static std::optional<Attention> findAttention(OpOperand &weights) {
  constexpr size_t mostEpilogueOps = 3;
  auto mix = cast<GenericOp>(weights.getOwner());
  llvm::SmallBitVector rows =
      getLoopsOf(weights) & getLoopsOf(*mix.getDpsInitOperand(0));
  SmallVector<unsigned> rowLoops;
  for (AffineExpr index : mix.getMatchingIndexingMap(&weights).getResults())
    if (auto loop = dyn_cast<AffineDimExpr>(index);
        loop && rows.test(loop.getPosition()))
      rowLoops.push_back(loop.getPosition());
  if (rowLoops.empty() || !weights.get().getDefiningOp<GenericOp>() ||
      !canTileRows(mix, rowLoops))
    return std::nullopt;

  SmallVector<std::pair<GenericOp, SmallVector<unsigned>>> ends = {
      {mix, rowLoops}};
  while (ends.size() <= mostEpilogueOps && ends.back().first->hasOneUse()) {
    auto [last, loops] = ends.back();
    OpOperand &use = *last->use_begin();
    auto next = dyn_cast<GenericOp>(use.getOwner());
    if (!next || next->getBlock() != last->getBlock() || next->use_empty() ||
        next.getNumReductionLoops() || next.getNumResults() != 1 ||
        !isVisitedOnce(use))
      break;
    auto following = matchLoops(last.getIndexingMapsArray().back(),
                                next.getMatchingIndexingMap(&use), loops);
    if (!following || !canTileRows(next, *following))
      break;
    ends.emplace_back(next, *following);
  }
  for (auto &[last, loops] : llvm::reverse(ends))
    if (std::optional<Attention> attention = matchAttention(mix, last, loops))
      return attention;
  return std::nullopt;
}

/// A mask for each query and key is as large as a head's scores. If one is far
/// past L1, and computed from indices or from something smaller, makes the op
/// that reads it compute it too. Returns whether it has replaced that op.
static bool inlineLargeMask(RewriterBase &rewriter, const Attention &attention,
                            const Tuning &tuning) {
  for (const auto &[member, rowLoops] : attention.ops) {
    auto op = cast<GenericOp>(member);
    for (OpOperand *input : op.getDpsInputOperands()) {
      auto mask = input->get().getDefiningOp<GenericOp>();
      if (op.getNumReductionLoops() || !attention.keyLoops.contains(op) ||
          !isMovable(mask) || attention.defines(input->get()) ||
          mask.getNumResults() != 1)
        continue;
      auto type = cast<ShapedType>(input->get().getType());
      bool isLarge =
          attention.movesAlongKeys(*input) &&
          getLoopsOf(*input).test(rowLoops.back()) &&
          (!type.hasStaticShape() || type.getNumElements() > tuning.l1Bytes);
      if (!isLarge ||
          mask.payloadUsesValueFromOperand(mask.getDpsInitOperand(0)) ||
          llvm::any_of(mask.getDpsInputOperands(),
                       [](OpOperand *own) { return isVisitedOnce(*own); }) ||
          llvm::any_of(*mask.getBody(),
                       [](Operation &inner) { return isExpensive(&inner); }) ||
          !linalg::areElementwiseOpsFusable(input))
        continue;
      rewriter.setInsertionPoint(op);
      auto fused = linalg::fuseElementwiseOps(rewriter, input);
      if (failed(fused))
        continue;
      // The mask's other users keep the original, so nothing stores it here.
      auto both = cast<GenericOp>(fused->fusedOp);
      rewriter.replaceOp(op, both.getResults().back());
      (void)linalg::deduplicateOperandsAndRemoveDeadResults(
          rewriter, both, /*removeOutputs=*/true);
      return true;
    }
  }
  return false;
}

/// A block's size along each row loop: part of one head, or several heads.
static SmallVector<int64_t> chooseBlock(const Attention &attention,
                                        const Tuning &tuning, bool isCausal) {
  GenericOp mix = attention.mix;
  SmallVector<int64_t> ranges = mix.getStaticLoopRanges();
  ArrayRef<unsigned> rowLoops = attention.ops.find(mix)->second;
  // Large blocks pack less often, and what the core writes has left its cache
  // when an SME unit comes to read it. But a block should stay in L2, and take
  // no more memory than the result does.
  auto result = cast<ShapedType>(mix.getResult(0).getType());
  int64_t elements = std::clamp<int64_t>(
      result.hasStaticShape() ? result.getNumElements() : tuning.l2Bytes / 16,
      tuning.l1Bytes / 2, tuning.l2Bytes / 8);
  int64_t keys = attention.countKeys();
  keys = ShapedType::isDynamic(keys) ? kAssumedRowLength
                                     : std::max<int64_t>(keys, 1);
  int64_t rows =
      tuning.l1Bytes ? std::max(elements / keys, kMinRows) : kFlatMemoryRows;

  SmallVector<int64_t> sizes(rowLoops.size());
  for (auto [size, loop] : llvm::reverse(llvm::zip_equal(sizes, rowLoops))) {
    int64_t most = rows;
    // Of n blocks under a causal mask, each skips 1 / n more than the next.
    if (loop == rowLoops.back() && isCausal)
      most = std::min(rows, std::max(ranges[loop] / 8, kMinRows));
    // Nothing says that a dynamic batch will fill a block.
    else if (loop != rowLoops.back() && ShapedType::isDynamic(ranges[loop]))
      most = 1;
    size = chooseEqualBlock(ranges[loop], most);
    rows /= size;
  }
  return sizes;
}

/// The order of the dimensions of `operand` that has `loop` last. Empty if that
/// is its innermost already.
static SmallVector<int64_t> getOrderEndingIn(OpOperand &operand,
                                             unsigned loop) {
  auto op = cast<GenericOp>(operand.getOwner());
  unsigned position = *op.getMatchingIndexingMap(&operand).getResultPosition(
      getAffineDimExpr(loop, op.getContext()));
  if (llvm::all_of(op.getShape(&operand).drop_front(position + 1),
                   [](int64_t size) { return size == 1; }))
    return {};
  auto order = llvm::to_vector(llvm::seq<int64_t>(op.getRank(&operand)));
  std::rotate(&order[position], &order[position] + 1, order.end());
  return order;
}

static void permuteMap(OpOperand &operand, ArrayRef<int64_t> order) {
  auto op = cast<GenericOp>(operand.getOwner());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  AffineMap &map = maps[operand.getOperandNumber()];
  map = AffineMap::getPermutationMap(order, op.getContext()).compose(map);
  op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
}

/// Lays `operand` out with `loop` innermost. An input becomes a transposed
/// copy, and the users of a result follow it.
static void makeInnermost(OpOperand &operand, unsigned loop) {
  SmallVector<int64_t> order = getOrderEndingIn(operand, loop);
  if (order.empty())
    return;
  auto op = cast<GenericOp>(operand.getOwner());
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value old = operand.get();
  Value permuted = tensor::EmptyOp::create(
      b, applyPermutation(tensor::getMixedSizes(b, b.getLoc(), old), order),
      getElementTypeOrSelf(old));
  if (op.isDpsInput(&operand)) {
    permuted =
        linalg::TransposeOp::create(b, old, permuted, order).getResult()[0];
  } else {
    if (TypedAttr splat = getSplatValue(old))
      permuted = createFill(b, splat, permuted);
    op.getResult(0).setType(permuted.getType());
    for (OpOperand &use : op->getUses())
      permuteMap(use, order);
  }
  operand.set(permuted);
  permuteMap(operand, order);
}

/// Stores the scores with the queries side by side, where that needs no copy as
/// large as they are. Outer products can then read the softmax's result as it
/// lies, and the softmax needs no sum across lanes.
static void transposeScores(const Attention &attention) {
  SmallVector<std::pair<OpOperand *, unsigned>> matrices;
  for (const auto &[member, rowLoops] : attention.ops) {
    auto op = cast<GenericOp>(member);
    for (OpOperand &operand : op->getOpOperands()) {
      llvm::SmallBitVector loops = getLoopsOf(operand);
      bool isInput = op.isDpsInput(&operand);
      if (!attention.movesAlongKeys(operand) || !loops.test(rowLoops.back()) ||
          (isInput && attention.defines(operand.get())))
        continue;
      bool isCheap =
          isInput
              ? !llvm::all_of(rowLoops, [&](unsigned l) { return loops[l]; })
              : !attention.defines(operand.get()) &&
                    (getSplatValue(operand.get()) ||
                     !op.payloadUsesValueFromOperand(&operand));
      if (!isCheap)
        return;
      matrices.emplace_back(&operand, rowLoops.back());
    }
  }
  for (auto [operand, loop] : matrices)
    makeInnermost(*operand, loop);
}

static LogicalResult fuse(RewriterBase &rewriter, const Attention &attention,
                          const VectorUnit &unit) {
  GenericOp scores = attention.scores, last = attention.getLast();
  ArrayRef<unsigned> rowLoops = attention.ops.find(scores)->second;
  SmallVector<int64_t> ranges = scores.getStaticLoopRanges();
  auto isAtLeast = [](int64_t size, int64_t least) {
    return ShapedType::isDynamic(size) || size >= least;
  };
  OpOperand *counts =
      !unit.isStrictFp() && isAtLeast(attention.countKeys(), kMinKeysToSkip)
          ? addVisibleCounts(rewriter, attention)
          : nullptr;
  // The sizes that those took must not refer to ops that are about to move.
  for (Operation *op : llvm::reverse(attention.ops.keys()))
    op->getResult(0).replaceUsesWithIf(
        cast<GenericOp>(op).getDpsInits()[0],
        [](OpOperand &use) { return isa<tensor::DimOp>(use.getOwner()); });
  bool isCausal =
      counts && getLoopsOf(*counts).test(
                    attention.ops.find(counts->getOwner())->second.back());
  SmallVector<int64_t> sizes =
      chooseBlock(attention, unit.getTarget().getTuning(), isCausal);
  armature::remark(
      attention.mix,
      "fused attention, in blocks of " +
          llvm::join(llvm::map_range(sizes, llvm::itostr), " x ") + " rows" +
          (counts ? ", which skip the keys that a mask hides" : ""));

  Type element = getElementTypeOrSelf(scores.getResult(0));
  if (canUseMatrixUnit(unit, element, element) && sizes.back() >= 16)
    transposeScores(attention);
  // Keys that several blocks share are transposed once, not by each.
  for (OpOperand *keys : scores.getDpsInputOperands())
    if (attention.movesAlongKeys(*keys) &&
        unit.getTarget().getTuning().l1Bytes &&
        !getLoopsOf(*keys).test(rowLoops.back()) &&
        sizes.back() != ranges[rowLoops.back()])
      makeInnermost(*keys, attention.keyLoops.at(scores));

  // The group's ops do not outlive the tiling, so these name them by place.
  SmallVector<std::pair<size_t, unsigned>> keyLoops;
  size_t masking = 0;
  for (auto [place, op] : llvm::enumerate(attention.ops.keys())) {
    if (auto loop = attention.keyLoops.find(op);
        loop != attention.keyLoops.end())
      keyLoops.emplace_back(place, loop->second);
    if (counts && op == counts->getOwner())
      masking = place;
  }
  // Each block fills its own part of the result.
  OpOperand *init = last.getDpsInitOperand(0);
  TypedAttr start = getSplatValue(init->get());
  ImplicitLocOpBuilder b(last.getLoc(), last);
  if (start)
    init->set(tensor::EmptyOp::create(
        b, tensor::getMixedSizes(b, b.getLoc(), init->get()), start.getType()));
  FailureOr<SmallVector<GenericOp>> tiles =
      tileRows(rewriter, attention, sizes);
  if (failed(tiles))
    return failure();
  b.setInsertionPoint(tiles->back());
  if (init = tiles->back().getDpsInitOperand(0); start)
    init->set(createFill(b, start, init->get()));
  if (!counts)
    return success();

  GenericOp first = (*tiles)[keyLoops.front().first];
  Value own = (*tiles)[masking].getInputs().back();
  if (failed(moveValueDefinitions(rewriter, own, first)))
    return failure();
  b.setInsertionPoint(first);
  Range keys = cast<linalg::LinalgOp>(*first).createLoopRanges(
      b, b.getLoc())[keyLoops.front().second];
  Value count = findMostVisible(
      b, own, getValueOrCreateConstantIndexOp(b, b.getLoc(), keys.size));
  for (auto [place, loop] : keyLoops)
    shortenLoop(rewriter, (*tiles)[place], loop, count);
  return success();
}

namespace {
struct FuseAttention : armature::impl::FuseAttentionPassBase<FuseAttention> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    std::unique_ptr<VectorUnit> unit =
        VectorUnit::create(*target, getOptions(getOperation()).strictFp);
    if (!unit || !hasExp(getOperation()))
      return;

    IRRewriter rewriter(&getContext());
    SmallVector<GenericOp> products;
    getOperation()->walk([&](linalg::LinalgOp op) {
      if (!multipliesActivations(op))
        return;
      rewriter.setInsertionPoint(op);
      products.push_back(isa<GenericOp>(*op)
                             ? cast<GenericOp>(*op)
                             : *linalg::generalizeNamedOp(rewriter, op));
    });

    DenseSet<Operation *> fused;
    for (GenericOp mix : llvm::reverse(products)) {
      if (fused.contains(mix) || mix->use_empty())
        continue;
      std::optional<Attention> attention;
      do {
        attention = findAttention(*mix.getDpsInputOperand(0));
        if (!attention)
          attention = findAttention(*mix.getDpsInputOperand(1));
      } while (attention &&
               inlineLargeMask(rewriter, *attention, target->getTuning()));
      if (!attention)
        continue;
      fused.insert(attention->scores);
      Location location = mix.getLoc();
      if (failed(fuse(rewriter, *attention, *unit))) {
        emitError(location, "cannot run this attention by blocks of rows");
        return signalPassFailure();
      }
    }
  }
};
} // namespace
