// Absorbs the ops before and after a contraction into it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Draft.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/MicroKernel.h"
#include "mlir/Analysis/AliasAnalysis/LocalAliasAnalysis.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The nearest op with effects before or after `op`.
static Operation *getNeighbour(Operation *op, bool after) {
  do
    op = after ? op->getNextNode() : op->getPrevNode();
  while (op && isMemoryEffectFree(op));
  return op;
}

static bool isElementwise(linalg::LinalgOp op, const Draft &draft) {
  return op && op.getNumDpsInits() == 1 && op.getNumReductionLoops() == 0 &&
         (draft.isOnTensors() ? op.hasPureTensorSemantics()
                              : op.hasPureBufferSemantics()) &&
         op.getMatchingIndexingMap(op.getDpsInitOperand(0)).isPermutation() &&
         llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
           auto buffer = dyn_cast<MemRefType>(operand.get().getType());
           return (!buffer || buffer.isStrided()) &&
                  getLinearIndices(op.getMatchingIndexingMap(&operand));
         });
}

/// The map from the contraction's dimensions to the loops of `op`, in which
/// `shared` is the contraction's output. Null unless each element of that is
/// one trip of the loops.
static AffineMap mapToLoops(const Draft &draft, linalg::LinalgOp op,
                            OpOperand &shared) {
  AffineMap map = op.getMatchingIndexingMap(&shared);
  if (!map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return {};
  for (auto [d, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (size != 1 && !map.isFunctionOfDim(d))
      return {};
  for (auto [index, size] :
       llvm::zip_equal(map.getResults(), op.getShape(&shared)))
    if (size != 1 && isa<AffineConstantExpr>(index))
      return {};
  return inverseAndBroadcastProjectedPermutation(map).compose(draft.output.map);
}

static Mapped mapOperand(linalg::LinalgOp op, OpOperand &operand,
                         AffineMap toLoops) {
  return {operand.get(), op.getMatchingIndexingMap(&operand).compose(toLoops)};
}

/// Whether the kernel can load `operand` for the columns of `output` without a
/// gather.
static bool followsColumns(const Mapped &output, const Mapped &operand) {
  auto column = dyn_cast_or_null<AffineDimExpr>(getInnermost(output));
  return !column || !operand ||
         !operand.map.isFunctionOfDim(column.getPosition()) ||
         getInnermost(operand) == column;
}

/// What `producer` writes, if it only fills or broadcasts.
static Mapped getBroadcastSource(const Draft &draft,
                                 linalg::LinalgOp producer) {
  Block *body = producer.getBlock();
  Value element = body->getTerminator()->getOperand(0);
  if (body->getOperations().size() != 1)
    return {};
  AffineMap toLoops =
      mapToLoops(draft, producer, *producer.getDpsInitOperand(0));
  if (element.getParentBlock() != body)
    return {element, toLoops.getSubMap({})};
  OpOperand *input =
      producer.getMatchingOpOperand(cast<BlockArgument>(element));
  return producer.isDpsInput(input) ? mapOperand(producer, *input, toLoops)
                                    : Mapped();
}

void armature::absorbStart(Draft &draft) {
  Value output = draft.output.value;
  if (SplatElementsAttr splat; matchPattern(output, m_Constant(&splat))) {
    ImplicitLocOpBuilder builder(draft.source.getLoc(), draft.source);
    draft.start = {
        arith::ConstantOp::create(builder, splat.getSplatValue<TypedAttr>()),
        draft.output.map.getSubMap({})};
    draft.output.value = tensor::EmptyOp::create(
        builder, splat.getType().getShape(), splat.getElementType());
    return;
  }

  auto producer = dyn_cast_or_null<linalg::LinalgOp>(
      draft.isOnTensors() ? output.getDefiningOp()
                          : getNeighbour(draft.source, /*after=*/false));
  if (!isElementwise(producer, draft) ||
      (!draft.isOnTensors() && producer.getDpsInits()[0] != output))
    return;
  Mapped start = getBroadcastSource(draft, producer);
  if (!start || !followsColumns(draft.output, start))
    return;
  // A broadcast from a part of the output is read before any sum is stored.
  if (isa<MemRefType>(start.value.getType()) &&
      LocalAliasAnalysis().alias(start.value, output).isMust())
    return;
  draft.start = start;
  draft.output.value = producer.getDpsInits()[0];
  if (!draft.isOnTensors())
    draft.replaced.insert(draft.replaced.begin(), producer);
}

/// The op that alone takes `result`, which is what `draft` computes so far.
static linalg::LinalgOp findConsumer(const Draft &draft, Value result) {
  Operation *last = draft.replaced.back();
  if (draft.isOnTensors()) {
    if (result.use_empty() || !llvm::all_equal(result.getUsers()) ||
        result.user_begin()->getBlock() != last->getBlock())
      return {};
    return dyn_cast<linalg::LinalgOp>(*result.user_begin());
  }

  // The consumer must work in place, and read nothing else that the
  // contraction may have written.
  auto next =
      dyn_cast_or_null<linalg::LinalgOp>(getNeighbour(last, /*after=*/true));
  if (!next || !llvm::equal(next.getDpsInits(), ValueRange(result)))
    return {};
  LocalAliasAnalysis aliases;
  for (Value input : next.getDpsInputs())
    if (input != result && isa<MemRefType>(input.getType()) &&
        !aliases.alias(input, result).isNo())
      return {};
  return next;
}

static bool canFinish(linalg::LinalgOp op, const VectorUnit &unit) {
  // Table look-ups are gathers, which streaming mode lacks.
  return llvm::all_of(op.getBlock()->without_terminator(),
                      [](Operation &inner) {
                        return isMemoryEffectFree(&inner) &&
                               !isa<linalg::IndexOp, tensor::ExtractOp>(inner);
                      }) &&
         canHoldInVectors(unit, op.getBlock()->getArgumentTypes()) &&
         canVectorizeBody(unit, *op.getBlock());
}

/// If all that `op` does with the sum is to add an operand to it first, as a
/// bias, that addition and the operand.
static std::pair<Operation *, OpOperand *> findBias(linalg::LinalgOp op,
                                                    BlockArgument sum) {
  Operation *add = sum.hasOneUse() ? *sum.user_begin() : nullptr;
  if (!isa_and_nonnull<arith::AddIOp, arith::AddFOp>(add) ||
      (isa<arith::AddFOp>(add) && getOptions(op).strictFp))
    return {};
  auto bias =
      dyn_cast<BlockArgument>(add->getOperand(add->getOperand(0) == sum));
  if (!bias || bias.getOwner() != op.getBlock())
    return {};
  OpOperand *operand = op.getMatchingOpOperand(bias);
  // A residual is better added last: there it needs no trip through the sums.
  if (op.getMatchingIndexingMap(operand).isPermutation())
    return {};
  return {add, operand};
}

/// The new output may spell a dimension of size 1 as 0. That dimension then
/// counts as reduced, so the start and the finish must not name it either.
static void replaceOutput(Draft &draft, const Mapped &output) {
  MLIRContext *context = output.map.getContext();
  DenseMap<AffineExpr, AffineExpr> dropped;
  for (AffineExpr index : draft.output.map.getResults())
    if (!llvm::is_contained(output.map.getResults(), index))
      dropped[index] = getAffineConstantExpr(0, context);
  auto respell = [&](Mapped &operand) {
    operand.map = operand.map.replace(dropped, operand.map.getNumDims(), 0);
  };
  respell(draft.start);
  llvm::for_each(draft.extras, respell);
  draft.output = output;
}

bool armature::absorbConsumer(Draft &draft, const VectorUnit &unit) {
  Value result = draft.isOnTensors() ? draft.replaced.back()->getResult(0)
                                     : draft.output.value;
  linalg::LinalgOp consumer = findConsumer(draft, result);
  if (!isElementwise(consumer, draft) || !canFinish(consumer, unit))
    return false;

  SmallVector<OpOperand *> uses;
  for (OpOperand &operand : consumer->getOpOperands())
    if (operand.get() == result)
      uses.push_back(&operand);
  AffineMap toLoops = mapToLoops(draft, consumer, *uses.front());
  if (!toLoops || !llvm::all_equal(llvm::map_range(uses, [&](OpOperand *use) {
        return consumer.getMatchingIndexingMap(use);
      })))
    return false;
  // Unit dimensions may give the output a higher rank than a contraction takes.
  Mapped output = mapOperand(consumer, *consumer.getDpsInitOperand(0), toLoops);
  if (!output.map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return false;
  // For most kernels, a transpose would scatter the columns that they keep in
  // vectors.
  auto follows = [&](const Mapped &operand) {
    return followsColumns(output, operand);
  };
  if (getInnermost(output) != getInnermost(draft.output) &&
      !(canWriteChannelsFirst(draft, unit.getTarget(), getInnermost(output)) &&
        draft.start && follows(draft.start) &&
        llvm::all_of(draft.extras, follows)))
    return false;
  for (OpOperand *input : consumer.getDpsInputOperands())
    if (input->get() != result &&
        !follows(mapOperand(consumer, *input, toLoops)))
      return false;

  if (!draft.start)
    draft.start = draft.output;
  if (output.value != result)
    replaceOutput(draft, output);

  Operation *biasAddition = nullptr;
  if (uses.size() == 1 && draft.finishIsEmpty() &&
      draft.kind == vector::CombiningKind::ADD &&
      mayStartFromBias(*draft.source.getDpsInitOperand(0))) {
    auto [addition, bias] =
        findBias(consumer, consumer.getMatchingBlockArgument(uses.front()));
    biasAddition = addition;
    if (bias)
      draft.addToSum(mapOperand(consumer, *bias, toLoops));
  }

  IRMapping mapping;
  for (OpOperand &operand : consumer->getOpOperands()) {
    BlockArgument element = consumer.getMatchingBlockArgument(&operand);
    if (operand.get() == result)
      mapping.map(element, draft.finished);
    else if (llvm::any_of(element.getUsers(), [&](Operation *user) {
               return user != biasAddition;
             }))
      mapping.map(element,
                  draft.readInFinish(mapOperand(consumer, operand, toLoops)));
  }
  ImplicitLocOpBuilder builder = draft.getFinishBuilder();
  for (Operation &op : consumer.getBlock()->without_terminator()) {
    if (&op == biasAddition)
      mapping.map(op.getResult(0), draft.finished);
    else
      builder.clone(op, mapping);
  }
  draft.finished = mapping.lookupOrDefault(
      consumer.getBlock()->getTerminator()->getOperand(0));
  draft.replaced.push_back(consumer);
  return true;
}

void armature::absorbPadding(Draft &draft) {
  auto pad = draft.lhs.value.getDefiningOp<tensor::PadOp>();
  if (!pad || !pad->hasOneUse() || !pad.getSourceType().hasStaticShape() ||
      !pad.getLow().empty() || !pad.getHigh().empty() ||
      !getConstantIntValues(draft.sizes) ||
      draft.lhs.map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return;
  SmallVector<LinearIndex> indices = *getLinearIndices(draft.lhs.map);
  Value padding = pad.getConstantPaddingValue();
  if (!padding || llvm::any_of(indices, [](const LinearIndex &index) {
        return *llvm::min_element(index.coefficients) < 0;
      }))
    return;

  if (pad->isAncestor(padding.getParentBlock()->getParentOp()))
    padding = OpBuilder(pad).clone(*padding.getDefiningOp())->getResult(0);
  draft.lhs.value = pad.getSource();
  draft.padding = padding;
  draft.lowPadding = llvm::to_vector(pad.getStaticLow());
}
