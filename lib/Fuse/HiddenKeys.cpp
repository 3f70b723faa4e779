// Lets a block of attention skip the last keys, where a mask hides them from
// all of its rows:
//
//     mask   0  -inf  -inf  -inf     visible  1
//            0   0    -inf  -inf              2    this block takes two keys
//
// The counts come from the mask's values at run time, so any mask will do:
// causal, padding or an argument, added or selected. A hidden key's weight is
// exactly zero, unless its score is not finite.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Attention.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using linalg::GenericOp;

/// Whether `value` is zero wherever `zero` is, and the other values are finite.
static bool keepsZero(Value value, Value zero, unsigned depth = 6) {
  if (value == zero || matchPattern(value, m_AnyZeroFloat()))
    return true;
  Operation *op = value.getDefiningOp();
  if (!op || depth == 0)
    return false;
  auto keeps = [&](unsigned operand) {
    return keepsZero(op->getOperand(operand), zero, depth - 1);
  };
  if (isa<arith::DivFOp, arith::ExtFOp, arith::TruncFOp>(op))
    return keeps(0);
  if (isa<arith::MulFOp>(op))
    return keeps(0) || keeps(1);
  return isa<arith::SelectOp>(op) && keeps(1) && keeps(2);
}

/// Whether the zeros of `tensor` end only as terms of sums over the keys.
/// Collects those `sums`.
static bool onlyAddsZeros(Value tensor, const Attention &attention,
                          DenseSet<Operation *> &sums) {
  return llvm::all_of(tensor.getUses(), [&](OpOperand &use) {
    auto op = cast<GenericOp>(use.getOwner());
    Value zero = op.getMatchingBlockArgument(&use);
    Value yielded = op.getBody()->getTerminator()->getOperand(0);
    OpOperand &output = *op.getDpsInitOperand(0);
    if (!op.isDpsInput(&use) && zero.use_empty())
      return true;
    if (attention.movesAlongKeys(output))
      return keepsZero(yielded, zero) &&
             onlyAddsZeros(op.getResult(0), attention, sums);
    sums.insert(op);
    auto add = yielded.getDefiningOp<arith::AddFOp>();
    Value total = op.getMatchingBlockArgument(&output);
    return add && llvm::is_contained(add->getOperands(), total) &&
           keepsZero(add->getOperand(add.getLhs() == total), zero);
  });
}

/// The op that computes the input of the softmax, if keys whose input is far
/// below the others' count for nothing.
static GenericOp findMaskingOp(const Attention &attention) {
  for (Operation *exp : attention.ops.keys()) {
    std::optional<ShiftedExp> shifted = matchShiftedExp(exp->getResult(0));
    if (!shifted || attention.movesAlongKeys(*shifted->max))
      continue;
    Value input = shifted->input->get();
    Operation *max = shifted->max->get().getDefiningOp();
    DenseSet<Operation *> reductions = {max};
    auto isAccountedFor = [&](Operation *op) {
      return !attention.keyLoops.contains(op) || reductions.contains(op) ||
             attention.movesAlongKeys(
                 *cast<GenericOp>(op).getDpsInitOperand(0));
    };
    if (attention.defines(input) &&
        llvm::all_of(input.getUsers(),
                     [&](Operation *op) { return op == exp || op == max; }) &&
        onlyAddsZeros(exp->getResult(0), attention, reductions) &&
        llvm::all_of(attention.ops.keys(), isAccountedFor))
      return input.getDefiningOp<GenericOp>();
  }
  return {};
}

/// Builds the condition that a mask sinks `score`. Null if none can.
static Value buildIsHidden(ImplicitLocOpBuilder &b, const Attention &attention,
                           GenericOp op, Value score, unsigned depth = 4) {
  auto isOfMask = [&](Value value) {
    BodySlice slice(op, value);
    return llvm::all_of(slice.ops,
                        [](Operation *inner) {
                          return !inner->getNumRegions() &&
                                 !isa<tensor::ExtractOp>(inner);
                        }) &&
           llvm::all_of(slice.operands, [&](OpOperand *operand) {
             return op.isDpsInput(operand) &&
                    !attention.defines(operand->get());
           });
  };
  Operation *inner = score.getDefiningOp();
  auto select = dyn_cast_if_present<arith::SelectOp>(inner);
  if (!select && isOfMask(score)) {
    // Front ends mask with -inf, or with 0.7 or 1 times the lowest number.
    auto type = cast<FloatType>(score.getType());
    APFloat limit = APFloat::getLargest(type.getFloatSemantics(), true);
    if (!type.isF16())
      limit = scalbn(limit, -1, APFloat::rmTowardZero);
    return b.createOrFold<arith::CmpFOp>(
        arith::CmpFPredicate::OLE, score,
        arith::ConstantFloatOp::create(b, type, limit));
  }

  if (depth == 0 || (select ? !isOfMask(select.getCondition())
                            : !isa_and_present<arith::AddFOp>(inner)))
    return {};
  Value no = arith::ConstantIntOp::create(b, false, 1);
  SmallVector<Value> sides;
  for (Value operand : inner->getOperands().take_back(2)) {
    Value side = buildIsHidden(b, attention, op, operand, depth - 1);
    sides.push_back(side ? side : no);
  }
  return select ? b.createOrFold<arith::SelectOp>(select.getCondition(),
                                                  sides[0], sides[1])
                : b.createOrFold<arith::OrIOp>(sides[0], sides[1]);
}

OpOperand *armature::addVisibleCounts(RewriterBase &rewriter,
                                      const Attention &attention) {
  GenericOp op = findMaskingOp(attention);
  if (!op || op.getNumReductionLoops())
    return nullptr;
  Operation *yield = op.getBody()->getTerminator();
  ImplicitLocOpBuilder b(op.getLoc(), yield);
  Value isHidden = buildIsHidden(b, attention, op, yield->getOperand(0));
  if (!isHidden)
    return nullptr;
  BodySlice mask(op, isHidden);
  unsigned keyLoop = attention.keyLoops.at(op);
  llvm::SmallBitVector loops = mask.getLoops();
  if (!loops.test(keyLoop))
    return nullptr;

  // visible[row] = max over keys of (isHidden ? 0 : key + 1). An input that is
  // never read gives the loop over the keys its size.
  b.setInsertionPoint(op);
  SmallVector<Range> ranges =
      cast<linalg::LinalgOp>(*op).createLoopRanges(b, op.getLoc());
  SmallVector<OpFoldResult> rows;
  SmallVector<AffineExpr> rowIndices;
  SmallVector<utils::IteratorType> iterators;
  for (unsigned loop : loops.set_bits()) {
    iterators.push_back(loop == keyLoop ? utils::IteratorType::reduction
                                        : utils::IteratorType::parallel);
    if (loop != keyLoop) {
      rows.push_back(ranges[loop].size);
      rowIndices.push_back(b.getAffineDimExpr(loop));
    }
  }
  auto rowMap = AffineMap::get(loops.size(), 0, rowIndices, b.getContext());
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (OpOperand *input : mask.operands) {
    inputs.push_back(input->get());
    maps.push_back(op.getMatchingIndexingMap(input));
  }
  inputs.push_back(tensor::EmptyOp::create(b, ArrayRef(ranges[keyLoop].size),
                                           b.getI8Type()));
  maps.append(
      {AffineMap::get(loops.size(), 0, b.getAffineDimExpr(keyLoop)), rowMap});
  for (AffineMap &map : maps)
    map = compressDims(map, ~loops);

  Type i32 = b.getI32Type();
  Value zeros =
      createFill(b, b.getZeroAttr(i32), tensor::EmptyOp::create(b, rows, i32));
  auto buildBody = [&](OpBuilder &builder, Location loc, ValueRange arguments) {
    ImplicitLocOpBuilder in(loc, builder);
    Value key = arith::IndexCastOp::create(
        in, i32,
        linalg::IndexOp::create(
            in, llvm::find(iterators, utils::IteratorType::reduction) -
                    iterators.begin()));
    Value count = arith::SelectOp::create(
        in, mask.clone(in, arguments, loops),
        arith::ConstantIntOp::create(in, i32, 0),
        arith::AddIOp::create(in, key,
                              arith::ConstantIntOp::create(in, i32, 1)));
    linalg::YieldOp::create(
        in, arith::MaxUIOp::create(in, count, arguments.back()).getResult());
  };
  auto counts = GenericOp::create(b, zeros.getType(), inputs, zeros, maps,
                                  iterators, buildBody);
  return op.getMatchingOpOperand(
      appendInput(rewriter, op, counts.getResult(0), rowMap));
}

Value armature::findMostVisible(ImplicitLocOpBuilder &b, Value counts,
                                Value keys) {
  // A row that sees nothing may weigh all keys alike. Less one, its count of 0
  // wraps to the largest of all.
  Type i32 = b.getI32Type();
  Value zero = createFill(b, b.getZeroAttr(i32),
                          tensor::EmptyOp::create(b, ArrayRef<int64_t>(), i32));
  auto all = llvm::to_vector(
      llvm::seq<int64_t>(cast<ShapedType>(counts.getType()).getRank()));
  auto most = linalg::ReduceOp::create(
      b, counts, zero, all, [&](OpBuilder &in, Location loc, ValueRange x) {
        Value last = arith::SubIOp::create(
            in, loc, x[0], arith::ConstantIntOp::create(in, loc, i32, 1));
        linalg::YieldOp::create(
            in, loc, arith::MaxUIOp::create(in, loc, last, x[1]).getResult());
      });
  Value last = arith::IndexCastUIOp::create(
      b, b.getIndexType(),
      tensor::ExtractOp::create(b, most.getResult(0), ValueRange()));
  Value count = arith::AddIOp::create(b, arith::MinUIOp::create(b, last, keys),
                                      arith::ConstantIndexOp::create(b, 1));
  return arith::MinUIOp::create(b, count, keys);
}

void armature::shortenLoop(RewriterBase &rewriter, GenericOp op, unsigned loop,
                           Value count) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  auto shorter = cast<GenericOp>(b.clone(*op));
  Value result = shorter.getResult(0);
  for (OpOperand &operand : shorter->getOpOperands()) {
    std::optional<unsigned> position =
        shorter.getMatchingIndexingMap(&operand).getResultPosition(
            b.getAffineDimExpr(loop));
    if (!position)
      continue;
    b.setInsertionPoint(shorter);
    Value whole = operand.get();
    bool isInit = shorter.isDpsInit(&operand);
    auto fill = whole.getDefiningOp<linalg::FillOp>();
    if (fill && isInit)
      whole = fill.output();
    SmallVector<OpFoldResult> sizes =
        tensor::getMixedSizes(b, b.getLoc(), whole);
    // An op that was shortened before has just inserted this very slice.
    auto inserted = whole.getDefiningOp<tensor::InsertSliceOp>();
    if (inserted && inserted.getMixedSizes()[*position] == OpFoldResult(count))
      sizes = inserted.getMixedSizes();
    sizes[*position] = count;
    SmallVector<OpFoldResult> zeros(sizes.size(), b.getIndexAttr(0)),
        ones(sizes.size(), b.getIndexAttr(1));
    Value part =
        b.createOrFold<tensor::ExtractSliceOp>(whole, zeros, sizes, ones);
    if (fill && isInit)
      part = linalg::FillOp::create(b, fill.value(), part).getResult(0);
    operand.set(part);
    if (!isInit)
      continue;
    result.setType(part.getType());
    b.setInsertionPointAfter(shorter);
    result =
        tensor::InsertSliceOp::create(b, result, whole, zeros, sizes, ones);
  }
  rewriter.replaceOp(op, result);
}
