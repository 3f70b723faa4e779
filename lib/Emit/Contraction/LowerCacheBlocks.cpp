// Cuts each batch of a planned contraction into cache blocks. With blocks along
// N and K, `armature.multiply %batch` becomes
//
//     scf.for %n {
//       %columns = armature.block %batch along "n" from %n size %width
//       scf.for %k {
//         %block = armature.block %columns along "k" from %k size %depth
//         armature.multiply (armature.partial_sums %block first %f last %l)
//       }
//     }
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PlannedPass.h"
#include "armature/Kernels/Chunks.h"

namespace armature {
#define GEN_PASS_DEF_LOWERCACHEBLOCKSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
class BlockLoops {
public:
  BlockLoops(KernelBuilder &b, PlannedOp op, const Plan &plan);
  void emit(Value batch) {
    cut(batch, "m", whole.m, step.m, [&](Value rows, Index, Index m) {
      cut(rows, "n", whole.n, step.n,
          [&](Value block, Index, Index) { cutK(block, m); });
    });
  }

private:
  /// Calls `body` with each block of `part`, its start and its size.
  void cut(Value part, StringRef axis, Index size, Index step,
           function_ref<void(Value, Index, Index)> body) {
    if (step.is(0))
      return body(part, 0, size);
    // An empty K still takes one trip, from its init to its epilogue.
    bool mayBeEmpty = axis.ends_with("k") && !size.isConstant();
    Chunks{mayBeEmpty ? b.max(size, 1) : size, step}.forEachAlike(
        b, [&](Index first, Index length) {
          if (mayBeEmpty)
            length = b.min(length, size);
          body(BlockOp::create(b, part, axis, b.get(first), b.get(length)),
               first, length);
        });
  }
  void cutK(Value part, Index rows);

  KernelBuilder &b;
  const Product &whole;
  const CacheBlocks &blocks;
  /// The step of each loop, or 0 for no loop.
  Position step;
  Index lhsRows;
  Value partialSums;
};
} // namespace

BlockLoops::BlockLoops(KernelBuilder &b, PlannedOp op, const Plan &plan)
    : b(b), whole(plan.whole), blocks(plan.blocks),
      step{blocks.sizes.m, blocks.sizes.n}, lhsRows(blocks.lhsRows) {
  int64_t k = blocks.sizes.k;
  if (k == 0)
    return;
  if (auto shape = blocks.getPartialSums())
    partialSums = allocateScratch(op, whole.accumulator, *shape);
  if (whole.k.isConstant()) {
    auto [outerStep, innerStep] =
        blocks.getKSteps(whole.outerK.getConstantOr(0), whole.k.getConstant());
    step.outerK = outerStep;
    step.k = innerStep;
    return;
  }

  const Blocking &blocking = blocks.blocking;
  Index padded = b.roundUp(b.max(whole.k, 1), blocking.unit.k);
  // LLVM makes no hardware loop whose count it can trace to a division that
  // might be by zero.
  bool hides = plan.kernel->getUnit().getTraits().hardwareLoops;
  auto countInBlock = [&](Index length) {
    Index count = b.max(b.div(k, length), 1);
    return hides ? b.opaque(count) : count;
  };
  step.k = k;
  if (!whole.outerK.is(1))
    step.outerK = countInBlock(padded);
  if (blocking.alwaysUsesPartialSums)
    return;
  // A K that turns out to fit one block has no partial sums, and leaves room
  // for more rows and columns.
  Index used = b.mul(b.max(whole.outerK, 1), padded);
  Value isShallow = b.lessOrEqual(used, k);
  for (Index *block : {&step.n, &lhsRows})
    if (!block->is(0))
      *block = b.mul(*block, countInBlock(used));
  if (partialSums && !step.m.is(0) && !lhsRows.is(0))
    step.m = b.select(isShallow, b.max(whole.m, 1), step.m);
}

void BlockLoops::cutK(Value part, Index rows) {
  cut(part, "outer-k", whole.outerK, step.outerK,
      [&](Value runs, Index outerK, Index outerLength) {
        cut(runs, "k", whole.k, step.k, [&](Value block, Index k, Index n) {
          if (blocks.sizes.k) {
            Value isLast =
                b.both(b.lessOrEqual(whole.outerK, b.add(outerK, outerLength)),
                       b.lessOrEqual(whole.k, b.add(k, n)));
            Value isFirst = b.equal(b.add(outerK, k), 0);
            block =
                PartialSumsOp::create(b, block, isFirst, isLast, partialSums);
          }
          cut(block, "lhs-rows", rows, lhsRows,
              [&](Value few, Index, Index) { MultiplyOp::create(b, few); });
        });
      });
}

static LogicalResult lowerCacheBlocks(PlannedOp op, Plan &plan,
                                      ConstantPacker &) {
  if (!findSteps<BlockOp>(op).empty())
    return success();
  for (MultiplyOp multiply : findSteps<MultiplyOp>(op)) {
    KernelBuilder b(multiply);
    BlockLoops(b, op, plan).emit(multiply.getSource());
    multiply.erase();
  }
  return success();
}

namespace {
struct LowerCacheBlocks
    : PlannedPass<armature::impl::LowerCacheBlocksPassBase<LowerCacheBlocks>,
                  PlannedOp, lowerCacheBlocks> {};
} // namespace
