// Turns a choice between an old tensor and new values into a loop that tests
// each row, and computes only those that change.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/SelectedRows.h"

#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Interfaces/TilingInterface.h"

using namespace armature;

/// Testing a shorter row costs about as much as copying it.
constexpr int64_t shortestRow = 16;

/// The one loop that the ops of `test`, and `condition` itself, vary with.
static std::optional<unsigned>
findOnlyLoop(linalg::LinalgOp op, Value condition,
             const SetVector<Operation *> &test) {
  SmallVector<Value> leaves = {condition};
  llvm::SmallBitVector varies(op.getNumLoops());
  for (Operation *step : test) {
    if (step->getNumRegions() || !isMemoryEffectFree(step))
      return std::nullopt;
    if (auto index = dyn_cast<linalg::IndexOp>(step))
      varies.set(index.getDim());
    llvm::append_range(leaves, step->getOperands());
  }
  for (Value leaf : leaves)
    if (auto element = dyn_cast<BlockArgument>(leaf);
        element && element.getOwner() == op.getBlock())
      varies |= getUnusedDimsBitVector(
                    op.getMatchingIndexingMap(op.getMatchingOpOperand(element)))
                    .flip();
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (size == 1)
      varies.reset(loop);
  if (varies.count() != 1)
    return std::nullopt;
  return varies.find_first();
}

/// Computes `condition` outside `op`, at one point of its loops.
static Value evaluate(ImplicitLocOpBuilder &b, linalg::LinalgOp op,
                      Value condition, const SetVector<Operation *> &test,
                      ValueRange point) {
  IRMapping mapping;
  auto bind = [&](Value value) {
    auto element = dyn_cast<BlockArgument>(value);
    if (!element || element.getOwner() != op.getBlock())
      return;
    OpOperand *input = op.getMatchingOpOperand(element);
    value = input->get();
    if (isa<TensorType>(value.getType()))
      value = tensor::ExtractOp::create(
          b, value,
          *affine::expandAffineMap(b, b.getLoc(),
                                   op.getMatchingIndexingMap(input), point));
    mapping.map(element, value);
  };
  for (Operation *step : test) {
    llvm::for_each(step->getOperands(), bind);
    if (auto index = dyn_cast<linalg::IndexOp>(step))
      mapping.map(index.getResult(), point[index.getDim()]);
    else
      b.clone(*step, mapping);
  }
  bind(condition);
  return mapping.lookupOrDefault(condition);
}

namespace {
/// A choice whose condition, which `test` computes, varies only with `loop`.
struct RowChoice {
  arith::SelectOp choice;
  SetVector<Operation *> test;
  unsigned loop;
};
} // namespace

static std::optional<RowChoice> findRowChoice(linalg::LinalgOp op,
                                              OpOperand *old) {
  if (op->getNumResults() != 1)
    return std::nullopt;
  auto choice =
      op.getBlock()->back().getOperand(0).getDefiningOp<arith::SelectOp>();
  Value kept = op.getMatchingBlockArgument(old);
  if (!choice || !op.getMatchingIndexingMap(old).isIdentity() ||
      !llvm::all_of(op.getIndexingMapsArray(),
                    [](AffineMap map) {
                      return map.isProjectedPermutation(
                          /*allowZeroInResults=*/true);
                    }) ||
      (choice.getTrueValue() != kept && choice.getFalseValue() != kept))
    return std::nullopt;
  Value condition = choice.getCondition();
  SetVector<Operation *> test;
  BackwardSliceOptions options(
      [&](Operation *step) { return step->getBlock() == op.getBlock(); });
  options.omitBlockArguments = options.inclusive = true;
  if (Operation *last = condition.getDefiningOp())
    (void)getBackwardSlice(last, &test, options);
  std::optional<unsigned> loop = findOnlyLoop(op, condition, test);
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  ArrayRef<int64_t> inner = ArrayRef(ranges).drop_front(loop.value_or(0) + 1);
  // An empty op tests nothing, so only the number of rows may be dynamic.
  if (!loop || ShapedType::isDynamicShape(inner) ||
      llvm::product_of(inner) < shortestRow ||
      llvm::any_of(ArrayRef(ranges).take_front(*loop),
                   [](int64_t size) { return size <= 0; }))
    return std::nullopt;
  return RowChoice{choice, std::move(test), *loop};
}

bool armature::selectsRows(linalg::LinalgOp op, OpOperand *old) {
  return findRowChoice(op, old).has_value();
}

void armature::computeSelectedRowsOnly(linalg::LinalgOp op, OpOperand *old) {
  std::optional<RowChoice> found = findRowChoice(op, old);
  if (!found)
    return;
  auto &[choice, test, loop] = *found;
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();

  ImplicitLocOpBuilder b(op.getLoc(), op);
  Value zero = arith::ConstantIndexOp::create(b, 0);
  auto rows = scf::ForOp::create(
      b, zero, b.createOrFold<tensor::DimOp>(old->get(), loop),
      arith::ConstantIndexOp::create(b, 1), old->get());
  Value current = rows.getRegionIterArg(0);
  b.setInsertionPointToStart(rows.getBody());
  SmallVector<Value> point(ranges.size(), zero);
  point[loop] = rows.getInductionVar();
  auto branch = scf::IfOp::create(
      b, current.getType(), evaluate(b, op, choice.getCondition(), test, point),
      /*withElseRegion=*/true);
  scf::YieldOp::create(b, branch.getResults());
  bool keepsIfTrue = choice.getTrueValue() == op.getMatchingBlockArgument(old);
  b.setInsertionPointToStart(keepsIfTrue ? branch.thenBlock()
                                         : branch.elseBlock());
  scf::YieldOp::create(b, current);

  b.setInsertionPointToStart(keepsIfTrue ? branch.elseBlock()
                                         : branch.thenBlock());
  op.getBlock()->back().setOperand(0, keepsIfTrue ? choice.getFalseValue()
                                                  : choice.getTrueValue());
  old->set(current);
  op.getDpsInitOperand(0)->set(current);
  ranges[loop] = 1;
  SmallVector<OpFoldResult> offsets = getAsOpFoldResult(point),
                            sizes =
                                getAsIndexOpFoldResult(b.getContext(), ranges),
                            strides(ranges.size(), b.getIndexAttr(1));
  FailureOr<TilingResult> row =
      cast<TilingInterface>(*op).getTiledImplementation(b, offsets, sizes);
  auto tiled = cast<linalg::LinalgOp>(row->tiledOps.front());
  tiled->setOperand(old->getOperandNumber(), tiled.getDpsInits()[0]);
  Value next = tensor::InsertSliceOp::create(b, row->tiledValues[0], current,
                                             offsets, sizes, strides);
  scf::YieldOp::create(b, next);
  IRRewriter(op).replaceOp(op, rows);
}
