// Finds chains of generics that can run a few rows at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RowGroup.h"

#include "mlir/Dialect/Linalg/Utils/Utils.h"

#include <set>

using namespace armature;
using linalg::GenericOp;

/// Keeps the search linear in the size of the program.
constexpr size_t kMaxGroupOps = 24;

bool armature::canTileRows(GenericOp op, ArrayRef<unsigned> rowLoops) {
  // Upstream's tiling takes a size of 0 for a loop that is not tiled.
  if (!isMovable(op) || llvm::is_contained(op.getStaticLoopRanges(), 0) ||
      !llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
        return map.dropZeroResults().isProjectedPermutation();
      }))
    return false;
  return llvm::all_of(rowLoops, [&](unsigned loop) {
    return linalg::isParallelIterator(op.getIteratorTypesArray()[loop]) &&
           llvm::all_of(op.getDpsInitsMutable(), [&](OpOperand &init) {
             return isCovered(init) && getLoopsOf(init).test(loop);
           });
  });
}

std::optional<SmallVector<unsigned>>
armature::matchLoops(AffineMap from, AffineMap to, ArrayRef<unsigned> loops) {
  SmallVector<unsigned> matched;
  for (unsigned loop : loops) {
    std::optional<unsigned> position =
        from.getResultPosition(getAffineDimExpr(loop, from.getContext()));
    if (!position || !isa<AffineDimExpr>(to.getResult(*position)))
      return std::nullopt;
    matched.push_back(to.getDimPosition(*position));
  }
  return matched;
}

std::optional<SmallVector<unsigned>>
armature::getProducerLoops(OpOperand &use, ArrayRef<unsigned> loops) {
  if (!isCovered(use))
    return std::nullopt;
  auto result = cast<OpResult>(use.get());
  return matchLoops(
      cast<GenericOp>(use.getOwner()).getMatchingIndexingMap(&use),
      cast<GenericOp>(result.getOwner()).getIndexingMapMatchingResult(result),
      loops);
}

/// The row loops with which `producer` can join the ops that follow it.
static std::optional<SmallVector<unsigned>>
matchUsers(GenericOp producer, const RowGroup &group, Operation *last) {
  std::optional<SmallVector<unsigned>> agreed;
  for (OpOperand &use : producer->getUses()) {
    const auto *member = group.ops.find(use.getOwner());
    if (member == group.ops.end()) {
      // The results will be ready only where the last op stands.
      Operation *user =
          last->getBlock()->findAncestorOpInBlock(*use.getOwner());
      if (!user || !last->isBeforeInBlock(user))
        return std::nullopt;
      continue;
    }
    auto loops = getProducerLoops(use, member->second);
    if (!loops || (agreed && agreed != loops))
      return std::nullopt;
    agreed = loops;
  }
  return agreed && canTileRows(producer, *agreed) ? agreed : std::nullopt;
}

RowGroup armature::growRowGroup(GenericOp last, ArrayRef<unsigned> rowLoops,
                                function_ref<bool(GenericOp)> takesProducers) {
  // Latest first, so that an op's users are settled before it is.
  auto later = [](Operation *a, Operation *b) { return b->isBeforeInBlock(a); };
  std::set<Operation *, decltype(later)> candidates(later);
  RowGroup reversed;
  auto add = [&](Operation *op, ArrayRef<unsigned> loops) {
    reversed.ops[op].assign(loops);
    if (!takesProducers(cast<GenericOp>(op)))
      return;
    for (Value operand : op->getOperands())
      if (auto producer = operand.getDefiningOp<GenericOp>();
          producer && producer->getBlock() == last->getBlock())
        candidates.insert(producer);
  };
  add(last, rowLoops);
  while (!candidates.empty() && reversed.ops.size() < kMaxGroupOps) {
    auto op = cast<GenericOp>(candidates.extract(candidates.begin()).value());
    if (auto loops = matchUsers(op, reversed, last))
      add(op, *loops);
  }
  RowGroup group;
  for (const auto &member : llvm::reverse(reversed.ops))
    group.ops.insert(member);
  return group;
}

/// Whether the group goes over its rows twice, with a reduction in between.
static bool revisitsRows(const RowGroup &group) {
  bool reduced = false;
  for (const auto &[op, rowLoops] : group.ops) {
    auto generic = cast<GenericOp>(op);
    if (reduced && getRepeatingLoops(generic).count() > rowLoops.size())
      return true;
    reduced |= generic.getNumReductionLoops() > 0;
  }
  return false;
}

std::optional<RowGroup> armature::findRowGroup(GenericOp last) {
  // The rows are those of an operand that has one value for each.
  std::optional<RowGroup> best;
  for (OpOperand &operand : last->getOpOperands()) {
    llvm::SmallBitVector loops = getLoopsOf(operand);
    auto rowLoops = llvm::to_vector_of<unsigned>(loops.set_bits());
    if (loops.none() || loops == getRepeatingLoops(last) ||
        !canTileRows(last, rowLoops))
      continue;
    RowGroup group =
        growRowGroup(last, rowLoops, [](GenericOp) { return true; });
    if (revisitsRows(group) && (!best || group.ops.size() > best->ops.size()))
      best = std::move(group);
  }
  return best;
}
