// Folds a constant scale and shift for each channel into the weights and bias
// of the convolution or product that it follows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Views.h"
#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace armature {
#define GEN_PASS_DEF_FOLDBATCHNORMPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
/// y = scale * x + shift, for each channel.
struct ChannelAffine {
  SmallVector<double> scale, shift;
  bool scales = false;
};
} // namespace

/// The values of a constant input of `op` that varies with no loop but
/// `channel`, or nothing.
static SmallVector<double> getChannelValues(linalg::LinalgOp op, Value scalar,
                                            unsigned channel, int64_t count) {
  if (FloatAttr uniform; matchPattern(scalar, m_Constant(&uniform)))
    return SmallVector<double>(count, uniform.getValueAsDouble());
  auto argument = dyn_cast<BlockArgument>(scalar);
  if (!argument || argument.getOwner() != op.getBlock() ||
      argument.getArgNumber() >= op.getNumDpsInputs())
    return {};
  OpOperand *operand = op.getMatchingOpOperand(argument);
  if (FloatAttr uniform; matchPattern(operand->get(), m_Constant(&uniform)))
    return SmallVector<double>(count, uniform.getValueAsDouble());
  for (auto [size, index] :
       llvm::zip(op.getShape(operand),
                 op.getMatchingIndexingMap(operand).getResults()))
    if (size != 1 &&
        (size != count || index != getAffineDimExpr(channel, op.getContext())))
      return {};
  DenseElementsAttr values = getDenseConstant(operand->get());
  if (!values || !values.getElementType().isF32())
    return {};
  if (values.isSplat())
    return SmallVector<double>(count, values.getSplatValue<float>());
  if (values.getNumElements() != count)
    return {};
  return llvm::to_vector_of<double>(values.getValues<float>());
}

/// Extends `affine` by the only user of `value`, if that is an affine function
/// of it too.
static linalg::LinalgOp absorbUser(Value value, unsigned channel,
                                   ChannelAffine &affine) {
  auto op = value.hasOneUse() ? dyn_cast<linalg::LinalgOp>(*value.user_begin())
                              : nullptr;
  if (!op || op->getNumResults() != 1 ||
      op->getResult(0).getType() != value.getType())
    return {};
  OpOperand &use = *value.use_begin();
  if (!op.isDpsInput(&use) || !op.getMatchingIndexingMap(&use).isIdentity() ||
      !op.getIndexingMapsArray().back().isIdentity())
    return {};
  ChannelAffine next = affine;
  Value current = op.getMatchingBlockArgument(&use);
  for (Operation &step : op.getBlock()->without_terminator()) {
    if (!isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp>(step))
      return {};
    bool isLeft = step.getOperand(0) == current;
    if (!isLeft && (step.getOperand(1) != current ||
                    !step.hasTrait<OpTrait::IsCommutative>()))
      return {};
    SmallVector<double> values = getChannelValues(op, step.getOperand(isLeft),
                                                  channel, next.scale.size());
    if (values.empty())
      return {};
    for (auto [scale, shift, constant] :
         llvm::zip(next.scale, next.shift, values)) {
      if (isa<arith::AddFOp, arith::SubFOp>(step)) {
        shift += isa<arith::AddFOp>(step) ? constant : -constant;
      } else {
        double factor = isa<arith::MulFOp>(step) ? constant : 1 / constant;
        scale *= factor;
        shift *= factor;
        next.scales = true;
      }
      if (!std::isfinite(float(scale)) || !std::isfinite(float(shift)))
        return {};
    }
    current = step.getResult(0);
  }
  if (op.getBlock()->getTerminator()->getOperand(0) != current)
    return {};
  affine = next;
  return op;
}

/// What each channel's sum starts from, if that is constant.
static SmallVector<double> getBias(Value init, unsigned channel,
                                   int64_t count) {
  if (SplatElementsAttr splat; matchPattern(init, m_Constant(&splat)))
    return SmallVector<double>(count, splat.getSplatValue<float>());
  auto op = init.getDefiningOp<linalg::LinalgOp>();
  if (!op || op->getNumResults() != 1 ||
      !llvm::hasSingleElement(*op.getBlock()) ||
      !op.getIndexingMapsArray().back().isIdentity())
    return {};
  return getChannelValues(op, op.getBlock()->getTerminator()->getOperand(0),
                          channel, count);
}

/// Null if a weight would overflow, or lose bits by underflow.
static DenseElementsAttr scaleWeights(Value weights, ArrayRef<char> data,
                                      unsigned axis, ArrayRef<double> scales) {
  auto type = cast<RankedTensorType>(weights.getType());
  std::vector<float> scaled(type.getNumElements());
  std::memcpy(scaled.data(), data.data(), data.size());
  int64_t run = llvm::product_of(type.getShape().drop_front(axis + 1));
  for (float *next = scaled.data(), *end = next + scaled.size(); next != end;)
    for (double scale : scales)
      for (int64_t i = 0; i < run; ++i, ++next) {
        double product = *next * scale;
        *next = static_cast<float>(product);
        if (product != 0 && !std::isnormal(*next))
          return {};
      }
  return DenseElementsAttr::getFromRawBuffer(
      type, ArrayRef(reinterpret_cast<char *>(scaled.data()), data.size()));
}

/// If all that uses `result` merges `channel` with the dimensions after it, as
/// the groups and filters of a convolution are merged, that reshape.
static tensor::CollapseShapeOp findMerge(Value result, unsigned channel) {
  auto merge = result.hasOneUse()
                   ? dyn_cast<tensor::CollapseShapeOp>(*result.user_begin())
                   : nullptr;
  return merge && merge.getType().getRank() == channel + 1 &&
                 merge.getReassociationIndices().back().front() == channel
             ? merge
             : nullptr;
}

static bool fold(linalg::LinalgOp op, OpOperand *weights, ArrayRef<char> data,
                 unsigned channel) {
  Value result = op->getResult(0);
  auto type = cast<RankedTensorType>(result.getType());
  tensor::CollapseShapeOp merge = findMerge(result, channel);
  // The channels' loops must index the weights side by side.
  size_t span = merge ? type.getRank() - channel : 1;
  ArrayRef<AffineExpr> loops =
      op.getIndexingMapsArray().back().getResults().slice(channel, span);
  ArrayRef<int64_t> channels = type.getShape().slice(channel, span);
  AffineMap weightMap = op.getMatchingIndexingMap(weights);
  std::optional<unsigned> axis = weightMap.getResultPosition(loops.front());
  if (!axis || !weightMap.isProjectedPermutation() ||
      weightMap.getResults().drop_front(*axis).take_front(span) != loops ||
      op.getShape(weights).slice(*axis, span) != channels)
    return false;
  int64_t count = llvm::product_of(channels);
  Value init = op.getDpsInits()[0], bias = init;
  if (auto split = init.getDefiningOp<tensor::ExpandShapeOp>();
      split && merge && split.getReassociation() == merge.getReassociation())
    bias = split.getSrc();
  ChannelAffine affine{SmallVector<double>(count, 1),
                       getBias(bias, channel, count)};
  if (affine.shift.empty())
    return false;
  SmallVector<Operation *> absorbed;
  if (merge)
    result = merge;
  while (linalg::LinalgOp user = absorbUser(result, channel, affine)) {
    absorbed.push_back(user);
    result = user->getResult(0);
  }
  // A large scale could make terms overflow that cancel in the sum.
  if (!affine.scales || llvm::any_of(affine.scale, [](double scale) {
        return std::abs(scale) > greatestModerateScale;
      }))
    return false;
  DenseElementsAttr scaled =
      scaleWeights(weights->get(), data, *axis + span - 1, affine.scale);
  if (!scaled)
    return false;

  ImplicitLocOpBuilder b(op.getLoc(), op);
  weights->set(arith::ConstantOp::create(b, scaled));
  bias = arith::ConstantOp::create(
      b, DenseElementsAttr::get(
             type.clone(channels),
             ArrayRef(llvm::to_vector_of<float>(affine.shift))));
  Value empty = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), init), type.getElementType());
  auto others = llvm::to_vector(llvm::seq<int64_t>(type.getRank()));
  others.erase(others.begin() + channel, others.begin() + channel + span);
  Value start =
      linalg::BroadcastOp::create(b, bias, empty, others).getResult()[0];
  Value folded = op->getResult(0);
  if (!mayStartFromBias(*op.getDpsInitOperand(0))) {
    Value zero = arith::ConstantOp::create(b, b.getF32FloatAttr(0));
    Value shifts = std::exchange(
        start, linalg::FillOp::create(b, zero, empty).getResult(0));
    b.setInsertionPointAfter(op);
    folded = linalg::AddOp::create(b, ValueRange{folded, shifts}, empty)
                 .getResult(0);
  }
  op.setDpsInitOperand(0, start);
  if (merge) {
    merge.getSrcMutable().assign(folded);
    folded = merge;
  }
  result.replaceAllUsesWith(folded);
  for (Operation *user : llvm::reverse(absorbed))
    user->erase();
  return true;
}

static bool isPlainF32Product(linalg::LinalgOp op) {
  return isSumOfProducts(op) && op.getBlock()->getOperations().size() == 3 &&
         llvm::all_of(op.getBlock()->getArgumentTypes(),
                      llvm::IsaPred<Float32Type>);
}

namespace {
struct FoldBatchNorm : armature::impl::FoldBatchNormPassBase<FoldBatchNorm> {
  void runOnOperation() override {
    if (getOptions(getOperation()).strictFp)
      return;
    SmallVector<linalg::LinalgOp> sums;
    getOperation().walk([&](linalg::LinalgOp op) {
      if (isPlainF32Product(op))
        sums.push_back(op);
    });
    for (linalg::LinalgOp op : sums) {
      OpOperand *weights = op.getDpsInputOperand(1);
      std::optional<ArrayRef<char>> data = getConstantData(weights->get());
      if (!data || !weights->get().hasOneUse())
        continue;
      for (unsigned channel = op.getRank(op.getDpsInitOperand(0)); channel--;)
        if (fold(op, weights, *data, channel))
          break;
    }
  }
};
} // namespace
