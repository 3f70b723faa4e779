// Absorbs the ops before and after a contraction into it.
//
//     before:  relu(conv(pad(x), w, into = fill(0)) + bias) + residual
//     after:   contraction(x, w), with the padding,
//              init = bias, epilogue = relu(sum) + residual
//
// On memrefs a neighbour is the nearest op with effects, and must work in
// place.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Generics.h"
#include "ContractionBuilder.h"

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

/// Whether a loop of one trip is part of a compound index. Without that loop,
/// the rest might seem to cover a whole dimension of the operand.
static bool addsUnitLoop(linalg::LinalgOp op, AffineMap map) {
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    for (AffineExpr index : map.getResults())
      if (size == 1 && index.isFunctionOfDim(loop) &&
          !isa<AffineDimExpr>(index))
        return true;
  return false;
}

static bool isElementwise(linalg::LinalgOp op,
                          const ContractionBuilder &contraction) {
  return op && op.getNumDpsInits() == 1 && op.getNumReductionLoops() == 0 &&
         (contraction.isOnTensors() ? op.hasPureTensorSemantics()
                                    : op.hasPureBufferSemantics()) &&
         op.getMatchingIndexingMap(op.getDpsInitOperand(0)).isPermutation() &&
         llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
           auto buffer = dyn_cast<MemRefType>(operand.get().getType());
           AffineMap map = op.getMatchingIndexingMap(&operand);
           return (!buffer || buffer.isStrided()) && getLinearIndices(map) &&
                  !addsUnitLoop(op, map);
         });
}

/// The map from the contraction's dimensions to the loops of `op`, in which
/// `shared` is the contraction's output. Null unless each element of that is
/// one trip of the loops.
static AffineMap mapToLoops(const ContractionBuilder &contraction,
                            linalg::LinalgOp op, OpOperand &shared) {
  AffineMap map = op.getMatchingIndexingMap(&shared);
  // With its zeros, the map may have more results than there are loops.
  if (!map.dropZeroResults().isProjectedPermutation())
    return {};
  for (auto [d, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (size != 1 && !map.isFunctionOfDim(d))
      return {};
  for (auto [index, size] :
       llvm::zip_equal(map.getResults(), op.getShape(&shared)))
    if (size != 1 && isa<AffineConstantExpr>(index))
      return {};
  SmallVector<AffineExpr> loops(map.getNumDims(),
                                getAffineConstantExpr(0, map.getContext()));
  for (auto [index, own] :
       llvm::zip_equal(map.getResults(), contraction.output.map.getResults()))
    if (auto loop = dyn_cast<AffineDimExpr>(index))
      loops[loop.getPosition()] = own;
  return AffineMap::get(contraction.output.map.getNumDims(), 0, loops,
                        map.getContext());
}

static Mapped mapOperand(linalg::LinalgOp op, OpOperand &operand,
                         AffineMap toLoops) {
  return {operand.get(), op.getMatchingIndexingMap(&operand).compose(toLoops)};
}

/// Whether the kernel can load `operand` along N, the contiguous dimension of
/// `output`, without a gather.
static bool followsN(const Mapped &output, const Mapped &operand) {
  auto n = dyn_cast_or_null<AffineDimExpr>(getInnermost(output));
  return !n || !operand || !operand.map.isFunctionOfDim(n.getPosition()) ||
         getInnermost(operand) == n;
}

/// What `producer` writes, if it only fills or broadcasts.
static Mapped getBroadcastSource(const ContractionBuilder &contraction,
                                 linalg::LinalgOp producer) {
  Block *body = producer.getBlock();
  Value element = body->getTerminator()->getOperand(0);
  if (body->getOperations().size() != 1)
    return {};
  AffineMap toLoops =
      mapToLoops(contraction, producer, *producer.getDpsInitOperand(0));
  if (element.getParentBlock() != body)
    return {element, toLoops.getSubMap({})};
  OpOperand *input =
      producer.getMatchingOpOperand(cast<BlockArgument>(element));
  return producer.isDpsInput(input) ? mapOperand(producer, *input, toLoops)
                                    : Mapped();
}

void armature::absorbExtensions(ContractionBuilder &contraction,
                                const VectorUnit &unit) {
  if (!contraction.rhs || contraction.decoding ||
      !contraction.getAccumulatorType().isF32() ||
      contraction.source->hasAttr(kernelAttrName))
    return;
  for (ProductOperand *operand : {&contraction.lhs, &contraction.rhs}) {
    auto producer = operand->value.getDefiningOp<linalg::GenericOp>();
    // Each position of a window would extend the elements again.
    if (!producer || !operand->map.isProjectedPermutation() ||
        !producer.isSingleInputOutput() || !producer.hasPureTensorSemantics() ||
        !llvm::hasNItems(*producer.getBody(), 2) ||
        !llvm::all_of(producer.getIndexingMapsArray(),
                      [](AffineMap map) { return map.isIdentity(); }) ||
        !llvm::all_of(producer->getUsers(), [&](Operation *user) {
          return user == contraction.source || isa<tensor::DimOp>(user);
        }))
      continue;
    Block *body = producer.getBody();
    auto extend = body->back().getOperand(0).getDefiningOp<arith::ExtFOp>();
    if (extend && extend.getIn() == body->getArgument(0) &&
        getByteSize(extend.getIn().getType()) == 2 &&
        canContract(unit, extend.getIn().getType(), extend.getType()))
      operand->value = producer.getInputs().front();
  }
}

void armature::absorbInit(ContractionBuilder &contraction) {
  Value output = contraction.output.value;
  if (SplatElementsAttr splat; matchPattern(output, m_Constant(&splat))) {
    ImplicitLocOpBuilder builder(contraction.source.getLoc(),
                                 contraction.source);
    contraction.init = {
        arith::ConstantOp::create(builder, splat.getSplatValue<TypedAttr>()),
        contraction.output.map.getSubMap({})};
    contraction.output.value = tensor::EmptyOp::create(
        builder, splat.getType().getShape(), splat.getElementType());
    return;
  }

  auto producer = dyn_cast_or_null<linalg::LinalgOp>(
      contraction.isOnTensors()
          ? output.getDefiningOp()
          : getNeighbour(contraction.source, /*after=*/false));
  if (!isElementwise(producer, contraction) ||
      (!contraction.isOnTensors() && producer.getDpsInits()[0] != output))
    return;
  Mapped init = getBroadcastSource(contraction, producer);
  if (!init || !followsN(contraction.output, init))
    return;
  // A broadcast from a part of the output is read before any sum is stored.
  if (isa<MemRefType>(init.value.getType()) &&
      LocalAliasAnalysis().alias(init.value, output).isMust())
    return;
  contraction.init = init;
  contraction.output.value = producer.getDpsInits()[0];
  if (!contraction.isOnTensors())
    contraction.replaced.insert(contraction.replaced.begin(), producer);
}

/// The op that alone takes `result`, which is what `contraction` computes so
/// far.
static linalg::LinalgOp findConsumer(const ContractionBuilder &contraction,
                                     Value result) {
  Operation *last = contraction.replaced.back();
  if (contraction.isOnTensors()) {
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

static bool canBeEpilogue(linalg::LinalgOp op, const VectorUnit &unit) {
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
/// counts as reduced, so the init and the epilogue must not name it either.
static void replaceOutput(ContractionBuilder &contraction,
                          const Mapped &output) {
  MLIRContext *context = output.map.getContext();
  DenseMap<AffineExpr, AffineExpr> dropped;
  for (AffineExpr index : contraction.output.map.getResults())
    if (!llvm::is_contained(output.map.getResults(), index))
      dropped[index] = getAffineConstantExpr(0, context);
  auto dropDimensions = [&](Mapped &operand) {
    operand.map = operand.map.replace(dropped, operand.map.getNumDims(), 0);
  };
  dropDimensions(contraction.init);
  llvm::for_each(contraction.extras, dropDimensions);
  contraction.output = output;
}

/// Whether a dimension that `output` spells as 0 would become a reduced one of
/// the codes, or the last reduced one of all, along which their groups must
/// lie.
static bool disturbsDecoding(const ContractionBuilder &contraction,
                             AffineMap output) {
  if (!contraction.decoding)
    return false;
  llvm::SmallBitVector reduced = getUnusedDimsBitVector(contraction.output.map);
  return llvm::any_of(getUnusedDimsBitVector(output).set_bits(), [&](int loop) {
    return !reduced[loop] &&
           (loop > reduced.find_last() ||
            contraction.decoding->codes.map.isFunctionOfDim(loop));
  });
}

bool armature::absorbConsumer(ContractionBuilder &contraction,
                              const VectorUnit &unit) {
  Value result = contraction.isOnTensors()
                     ? contraction.replaced.back()->getResult(0)
                     : contraction.output.value;
  linalg::LinalgOp consumer = findConsumer(contraction, result);
  if (!isElementwise(consumer, contraction) || !canBeEpilogue(consumer, unit) ||
      widensForReduction(consumer))
    return false;

  SmallVector<OpOperand *> uses;
  for (OpOperand &operand : consumer->getOpOperands())
    if (operand.get() == result)
      uses.push_back(&operand);
  AffineMap toLoops = mapToLoops(contraction, consumer, *uses.front());
  if (!toLoops || !llvm::all_equal(llvm::map_range(uses, [&](OpOperand *use) {
        return consumer.getMatchingIndexingMap(use);
      })))
    return false;
  // Unit dimensions may give the output a higher rank than a contraction takes.
  Mapped output = mapOperand(consumer, *consumer.getDpsInitOperand(0), toLoops);
  if (!output.map.isProjectedPermutation(/*allowZeroInResults=*/true) ||
      disturbsDecoding(contraction, output.map))
    return false;
  // Most kernels have their vectors along N, which a transpose would scatter.
  auto follows = [&](const Mapped &operand) {
    return followsN(output, operand);
  };
  if (getInnermost(output) != getInnermost(contraction.output) &&
      !(canWriteChannelsFirst(contraction, unit.getTarget(),
                              getInnermost(output)) &&
        contraction.init && follows(contraction.init) &&
        llvm::all_of(contraction.extras, follows)))
    return false;
  for (OpOperand *input : consumer.getDpsInputOperands())
    if (input->get() != result &&
        !follows(mapOperand(consumer, *input, toLoops)))
      return false;

  if (!contraction.init)
    contraction.init = contraction.output;
  if (output.value != result)
    replaceOutput(contraction, output);

  Operation *biasAddition = nullptr;
  if (uses.size() == 1 && contraction.hasEmptyEpilogue() &&
      contraction.kind == vector::CombiningKind::ADD &&
      mayStartFromBias(*contraction.source.getDpsInitOperand(0))) {
    auto [addition, bias] =
        findBias(consumer, consumer.getMatchingBlockArgument(uses.front()));
    biasAddition = addition;
    if (bias)
      contraction.addToSum(mapOperand(consumer, *bias, toLoops));
  }

  IRMapping mapping;
  for (OpOperand &operand : consumer->getOpOperands()) {
    BlockArgument element = consumer.getMatchingBlockArgument(&operand);
    if (operand.get() == result)
      mapping.map(element, contraction.yielded);
    else if (llvm::any_of(element.getUsers(), [&](Operation *user) {
               return user != biasAddition;
             }))
      mapping.map(element, contraction.readInEpilogue(
                               mapOperand(consumer, operand, toLoops)));
  }
  ImplicitLocOpBuilder builder = contraction.getEpilogueBuilder();
  for (Operation &op : consumer.getBlock()->without_terminator()) {
    if (&op == biasAddition)
      mapping.map(op.getResult(0), contraction.yielded);
    else
      builder.clone(op, mapping);
  }
  contraction.yielded = mapping.lookupOrDefault(
      consumer.getBlock()->getTerminator()->getOperand(0));
  contraction.replaced.push_back(consumer);
  return true;
}

void armature::absorbPadding(ContractionBuilder &contraction) {
  auto pad = contraction.lhs.value.getDefiningOp<tensor::PadOp>();
  if (!pad || !pad->hasOneUse() || !pad.getSourceType().hasStaticShape() ||
      !pad.getLow().empty() || !pad.getHigh().empty() ||
      !getConstantIntValues(contraction.sizes) ||
      contraction.lhs.map.isProjectedPermutation(/*allowZeroInResults=*/true))
    return;
  SmallVector<LinearIndex> indices = *getLinearIndices(contraction.lhs.map);
  Value padding = pad.getConstantPaddingValue();
  if (!padding || llvm::any_of(indices, [](const LinearIndex &index) {
        return *llvm::min_element(index.coefficients) < 0;
      }))
    return;

  if (pad->isAncestor(padding.getParentBlock()->getParentOp()))
    padding = OpBuilder(pad).clone(*padding.getDefiningOp())->getResult(0);
  contraction.lhs.value = pad.getSource();
  contraction.padding = padding;
  contraction.lowPadding = llvm::to_vector(pad.getStaticLow());
}
