// Runs softmax and normalisation chains a block of rows at a time, so that the
// rows stay in the cache and no temporary is as large as the tensor.
//
//     before:  m = max(x);  e = exp(x - m);  s = sum(e);  y = e / s
//     after:   for each block of rows:
//                m = max(x[rows]);  y[rows] = exp(x[rows] - m)
//                s = sum(y[rows]);  y[rows] = y[rows] / s
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RowTiling.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Fuse/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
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

/// Whether an op never reads `output`, and writes it in the order of `input`.
static bool canOverwrite(OpOperand &input, OpOperand &output) {
  auto op = cast<GenericOp>(input.getOwner());
  auto order = [&](OpOperand &of) {
    return compressDims(op.getMatchingIndexingMap(&of), ~getRepeatingLoops(op));
  };
  return !op.payloadUsesValueFromOperand(&output) &&
         input.get().getType() == output.get().getType() &&
         order(input) == order(output) &&
         llvm::count(op->getOperands(), input.get()) == 1;
}

/// Makes the last op overwrite an intermediate tensor that only the group
/// needs. That tensor then lives in the result, and takes no memory of its own.
static void computeInResult(const RowGroup &group) {
  GenericOp last = group.getLast();
  OpOperand *init = last.getDpsInitOperand(0);
  if (last.getNumResults() != 1 || last.getNumReductionLoops() ||
      group.defines(init->get()))
    return;
  for (OpOperand *input : last.getDpsInputOperands()) {
    auto produced = dyn_cast<OpResult>(input->get());
    if (!produced || !group.defines(produced) ||
        group.isUsedOutside(produced) || !canOverwrite(*input, *init))
      continue;
    auto producer = cast<GenericOp>(produced.getOwner());
    OpOperand *destination = producer.getTiedOpOperand(produced);
    if (producer.payloadUsesValueFromOperand(destination) ||
        !isVisitedOnce(*destination) || group.defines(destination->get()))
      continue;
    // The producer is about to move to `last`, where this operand is defined.
    destination->set(init->get());
    overwriteInput(*input, *init);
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

/// The rows that a block needs so that its contiguous runs are not short. That
/// is more than one where rows interleave, as the groups of a norm do in an
/// image with its channels last.
static int64_t countRowsForLongRuns(const RowGroup &group) {
  int64_t rows = 1;
  for (const auto &member : group.ops) {
    auto op = cast<GenericOp>(member.first);
    ArrayRef<unsigned> rowLoops = member.second;
    for (OpOperand *input : op.getDpsInputOperands()) {
      AffineMap map = op.getMatchingIndexingMap(input);
      std::optional<unsigned> position = map.getResultPosition(
          getAffineDimExpr(rowLoops.back(), op.getContext()));
      ArrayRef<int64_t> shape = op.getShape(input);
      if (!position ||
          ShapedType::isDynamicShape(shape.drop_front(*position + 1)))
        continue;
      llvm::SmallBitVector outer = getLoopsOf(*input).reset(
          getUnusedDimsBitVector(map.getMajorSubMap(*position + 1)));
      if (llvm::any_of(outer.set_bits(), [&](unsigned loop) {
            return !llvm::is_contained(rowLoops, loop);
          }))
        rows = std::max(rows, kMaxBlockRows / llvm::product_of(shape.drop_front(
                                                  *position + 1)));
    }
  }
  return rows;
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
  else if (tuning.l1Bytes)
    rows = std::max(rows, countRowsForLongRuns(group));

  return chooseEqualBlock(last.getStaticLoopRanges()[loop],
                          llvm::bit_floor<uint64_t>(rows));
}

/// Where a reduction also stores what it sums, as the exponentials of attention
/// do, lets that replace an input that nothing reads later. Blocks of rows
/// would gain nothing more.
static bool reduceInPlace(GenericOp op) {
  if (!op.getNumReductionLoops())
    return false;
  for (OpOperand &output : op.getDpsInitsMutable())
    for (OpOperand *input : op.getDpsInputOperands()) {
      Operation *producer = input->get().getDefiningOp();
      auto isDone = [&](OpOperand &use) {
        auto user = dyn_cast<GenericOp>(use.getOwner());
        return &use == input || isa<tensor::DimOp>(use.getOwner()) ||
               (user && user->getBlock() == op->getBlock() &&
                user->isBeforeInBlock(op) && user.isDpsInput(&use));
      };
      if (isa_and_present<ContractionOp, GenericOp>(producer) &&
          producer->getBlock() == op->getBlock() && isVisitedOnce(output) &&
          canOverwrite(*input, output) &&
          llvm::all_of(input->get().getUses(), isDone)) {
        overwriteInput(*input, output);
        return true;
      }
    }
  return false;
}

static LogicalResult fuseRows(RewriterBase &rewriter, const RowGroup &group,
                              const Tuning &tuning) {
  computeInResult(group);
  SmallVector<int64_t> sizes(group.ops.back().second.size(), 1);
  sizes.back() = chooseBlockRows(group, tuning);
  armature::remark(group.getLast(),
                   llvm::formatv("fused {0} ops, in blocks of {1} rows",
                                 group.ops.size(), sizes.back()));
  return tileRows(rewriter, group, sizes);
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
      if (fused.contains(last) || !isMovable(last) || last->use_empty() ||
          reduceInPlace(last))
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
