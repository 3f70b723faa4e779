// Questions about linalg ops on tensors that the fusion passes share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

bool armature::isMovable(linalg::GenericOp op) {
  return op && op.hasPureTensorSemantics() &&
         llvm::all_of(*op.getBody(), [](Operation &inner) {
           return isMemoryEffectFree(&inner) || isa<cf::AssertOp>(inner);
         });
}

llvm::SmallBitVector armature::getRepeatingLoops(linalg::LinalgOp op) {
  llvm::SmallBitVector loops(op.getNumLoops());
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    loops[loop] = size != 1;
  return loops;
}

llvm::SmallBitVector armature::getLoopsOf(OpOperand &operand) {
  auto op = cast<linalg::LinalgOp>(operand.getOwner());
  llvm::SmallBitVector loops = getRepeatingLoops(op);
  return loops.reset(
      getUnusedDimsBitVector(op.getMatchingIndexingMap(&operand)));
}

bool armature::isVisitedOnce(OpOperand &operand) {
  return isCovered(operand) &&
         getLoopsOf(operand) ==
             getRepeatingLoops(cast<linalg::LinalgOp>(operand.getOwner()));
}

bool armature::widensForReduction(linalg::LinalgOp op) {
  if (op->getNumResults() != 1 || !op->hasOneUse() || op.getNumReductionLoops())
    return false;
  auto reduction = dyn_cast<linalg::GenericOp>(*op->user_begin());
  auto wide = dyn_cast<IntegerType>(getElementTypeOrSelf(op->getResult(0)));
  auto whole =
      llvm::filter_to_vector(op.getDpsInputOperands(), [](OpOperand *input) {
        return isVisitedOnce(*input);
      });
  if (!reduction || !wide || whole.size() != 1)
    return false;
  auto narrow = dyn_cast<IntegerType>(getElementTypeOrSelf(whole[0]->get()));
  return narrow && narrow.getWidth() >= 8 &&
         narrow.getWidth() < wide.getWidth() &&
         reduction.getNumReductionLoops() && reduction.getNumDpsInputs() == 1 &&
         reduction.getInputs()[0] == op->getResult(0) &&
         isVisitedOnce(*reduction.getDpsInputOperand(0));
}

bool armature::isExpensive(Operation *op) {
  if (isa<math::AbsFOp, math::AbsIOp, math::FmaOp, math::CopySignOp>(op))
    return false;
  return isa<math::MathDialect>(op->getDialect()) ||
         isa<arith::DivFOp, arith::RemFOp, arith::DivSIOp, arith::DivUIOp,
             arith::RemSIOp, arith::RemUIOp>(op);
}

OpOperand *armature::getInputOf(Value value) {
  auto argument = dyn_cast<BlockArgument>(value);
  if (!argument)
    return nullptr;
  auto op = dyn_cast<linalg::GenericOp>(argument.getOwner()->getParentOp());
  if (!op || argument.getArgNumber() >= op.getNumDpsInputs())
    return nullptr;
  return op.getMatchingOpOperand(argument);
}

Operation *armature::getYieldingOp(Value tensor) {
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumResults() != 1)
    return nullptr;
  Value yielded = op.getBody()->getTerminator()->getOperand(0);
  auto rounding = yielded.getDefiningOp<arith::TruncFOp>();
  return (rounding ? rounding.getIn() : yielded).getDefiningOp();
}

TypedAttr armature::getSplatValue(Value tensor) {
  if (SplatElementsAttr splat; matchPattern(tensor, m_Constant(&splat)))
    return dyn_cast<TypedAttr>(splat.getSplatValue<Attribute>());
  auto fill = tensor.getDefiningOp<linalg::FillOp>();
  TypedAttr value;
  return fill && matchPattern(fill.value(), m_Constant(&value)) &&
                 isa<FloatAttr, IntegerAttr>(value) &&
                 value.getType() == getElementTypeOrSelf(tensor)
             ? value
             : nullptr;
}

Value armature::createFill(ImplicitLocOpBuilder &b, TypedAttr value,
                           Value destination) {
  Value scalar = arith::ConstantOp::create(b, value);
  return linalg::FillOp::create(b, scalar, destination).getResult(0);
}

SmallVector<int64_t> armature::getKeptDimensions(OpOperand &full,
                                                 OpOperand &reduced) {
  auto op = cast<linalg::GenericOp>(full.getOwner());
  llvm::SmallBitVector repeating = getRepeatingLoops(op);
  AffineMap map = op.getMatchingIndexingMap(&full);
  SmallVector<int64_t> kept;
  for (AffineExpr expr : op.getMatchingIndexingMap(&reduced).getResults())
    if (auto dim = dyn_cast<AffineDimExpr>(expr);
        dim && repeating[dim.getPosition()])
      kept.push_back(map.getResultPosition(dim).value_or(-1));
  return kept;
}

std::optional<SmallVector<int64_t>>
armature::matchReduction(Value result, Value source,
                         function_ref<bool(Operation *)> isCombiner,
                         function_ref<bool(TypedAttr)> isStart) {
  Operation *combiner = getYieldingOp(result);
  if (!combiner || !isCombiner(combiner))
    return std::nullopt;
  auto op = result.getDefiningOp<linalg::GenericOp>();
  TypedAttr start = getSplatValue(op.getDpsInits()[0]);
  if (!start || !isStart(start) || op.getNumDpsInputs() != 1 ||
      op.getInputs()[0] != source ||
      !isVisitedOnce(*op.getDpsInputOperand(0)) ||
      !isCovered(*op.getDpsInitOperand(0)) ||
      !llvm::all_of(op.getBody()->getArguments(), [&](Value argument) {
        return llvm::is_contained(combiner->getOperands(), argument);
      }))
    return std::nullopt;
  return getKeptDimensions(*op.getDpsInputOperand(0), *op.getDpsInitOperand(0));
}

std::optional<SmallVector<int64_t>> armature::matchSum(Value result,
                                                       Value source) {
  return matchReduction(
      result, source, llvm::IsaPred<arith::AddFOp>,
      [](TypedAttr start) { return matchPattern(start, m_AnyZeroFloat()); });
}

void armature::overwriteInput(OpOperand &input, OpOperand &output) {
  auto op = cast<linalg::GenericOp>(input.getOwner());
  output.set(input.get());
  op.getMatchingBlockArgument(&input).replaceAllUsesWith(
      op.getMatchingBlockArgument(&output));
  unsigned position = input.getOperandNumber();
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  maps.erase(maps.begin() + position);
  op.setIndexingMapsAttr(Builder(op).getAffineMapArrayAttr(maps));
  op.getBody()->eraseArgument(position);
  op.getInputsMutable().erase(position);
}

BodySlice::BodySlice(linalg::GenericOp op, Value value) : op(op), value(value) {
  DenseSet<Value> needed = {value};
  for (Operation &inner : llvm::reverse(*op.getBody()))
    if (llvm::any_of(inner.getResults(),
                     [&](Value result) { return needed.contains(result); })) {
      ops.push_back(&inner);
      needed.insert_range(inner.getOperands());
    }
  std::reverse(ops.begin(), ops.end());
  for (OpOperand &operand : op->getOpOperands())
    if (needed.contains(op.getMatchingBlockArgument(&operand)))
      operands.push_back(&operand);
}

llvm::SmallBitVector BodySlice::getLoops() const {
  llvm::SmallBitVector loops(op.getNumLoops());
  for (OpOperand *operand : operands)
    loops |= ~getUnusedDimsBitVector(op.getMatchingIndexingMap(operand));
  for (Operation *inner : ops)
    if (auto index = dyn_cast<linalg::IndexOp>(inner))
      loops.set(index.getDim());
  return loops;
}

Value BodySlice::outline(RewriterBase &rewriter,
                         const llvm::SmallBitVector &loops) const {
  SmallVector<Value> inputs;
  SmallVector<AffineMap> maps;
  for (OpOperand *input : operands) {
    inputs.push_back(input->get());
    maps.push_back(compressDims(op.getMatchingIndexingMap(input), ~loops));
  }

  rewriter.setInsertionPoint(op);
  Location loc = value.getLoc();
  SmallVector<OpFoldResult> sizes;
  for (auto [loop, range] : llvm::enumerate(
           cast<linalg::LinalgOp>(*op).createLoopRanges(rewriter, loc)))
    if (loops[loop])
      sizes.push_back(range.size);
  Value init = tensor::EmptyOp::create(rewriter, loc, sizes, value.getType());
  maps.push_back(rewriter.getMultiDimIdentityMap(sizes.size()));
  SmallVector<utils::IteratorType> iterators(sizes.size(),
                                             utils::IteratorType::parallel);
  auto buildBody = [&](OpBuilder &b, Location, ValueRange arguments) {
    linalg::YieldOp::create(b, loc, clone(b, arguments, loops));
  };
  return linalg::GenericOp::create(rewriter, loc, init.getType(), inputs, init,
                                   maps, iterators, buildBody)
      .getResult(0);
}

Value BodySlice::clone(OpBuilder &b, ValueRange arguments,
                       const llvm::SmallBitVector &loops) const {
  IRMapping mapping;
  for (auto [operand, argument] : llvm::zip(operands, arguments))
    mapping.map(op.getMatchingBlockArgument(operand), argument);
  for (Operation *inner : ops)
    if (auto index = dyn_cast<linalg::IndexOp>(b.clone(*inner, mapping)))
      index.setDim(llvm::count_if(loops.set_bits(), [&](unsigned loop) {
        return loop < index.getDim();
      }));
  return mapping.lookupOrDefault(value);
}
