// Respells the TOSA that upstream's passes would refuse, or fold to something
// else than the specification defines.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_PREPARETOSAPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static Value createZero(ImplicitLocOpBuilder &b, Type element) {
  auto type = RankedTensorType::get({1}, element);
  return tosa::ConstOp::create(b, type,
                               cast<ElementsAttr>(b.getZeroAttr(type)));
}

/// Subtracts each factor's zero point beforehand, in the type of the sums.
static void subtractZeroPoints(Operation *op) {
  MutableArrayRef<OpOperand> factors = op->getOpOperands().take_front(2),
                             zeros = op->getOpOperands().take_back(2);
  if (llvm::all_of(zeros, [](OpOperand &zero) {
        return matchPattern(zero.get(), m_Constant());
      }))
    return;
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Type sums = getElementTypeOrSelf(op->getResult(0));
  for (auto [factor, zero] : llvm::zip(factors, zeros)) {
    auto type = dyn_cast<RankedTensorType>(factor.get().getType());
    if (!type)
      return;
    // The zero point of floats can only be zero.
    if (!sums.isInteger()) {
      zero.set(createZero(b, type.getElementType()));
      continue;
    }
    SmallVector<int64_t> ones(type.getRank(), 1);
    Value offset =
        tosa::CastOp::create(b, RankedTensorType::get({1}, sums), zero.get());
    offset = tosa::ReshapeOp::create(b, RankedTensorType::get(ones, sums),
                                     offset, tosa::getTosaConstShape(b, ones));
    Value wide = tosa::CastOp::create(b, type.clone(sums), factor.get());
    factor.set(tosa::SubOp::create(b, type.clone(sums), wide, offset));
    zero.set(createZero(b, sums));
  }
}

/// Upstream's decomposition of a depthwise convolution of one tap pads its
/// widened input with a narrow number. So the padding comes first.
static void separatePadding(tosa::DepthwiseConv2DOp op) {
  auto image = dyn_cast<RankedTensorType>(op.getInput().getType());
  auto weights = dyn_cast<RankedTensorType>(op.getWeight().getType());
  ArrayRef<int64_t> pad = op.getPad();
  if (!image || !weights || weights.getDimSize(0) != 1 ||
      weights.getDimSize(1) != 1 || *llvm::max_element(pad) == 0 ||
      !image.hasStaticShape())
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<int64_t> shape(image.getShape());
  shape[1] += pad[0] + pad[1];
  shape[2] += pad[2] + pad[3];
  Value amounts =
      tosa::getTosaConstShape(b, {0, 0, pad[0], pad[1], pad[2], pad[3], 0, 0});
  op.getInputMutable().assign(tosa::PadOp::create(
      b, image.clone(shape), op.getInput(), amounts, op.getInputZp()));
  op.setPad({0, 0, 0, 0});
}

/// Keeps the folders of its user from seeing where `operand` comes from.
static void hide(OpOperand &operand) {
  OpBuilder builder(operand.getOwner());
  operand.set(tosa::IdentityOp::create(builder, operand.getOwner()->getLoc(),
                                       operand.get().getType(), operand.get()));
}

static bool mayFoldToZeroFloat(Value value) {
  if (!isa<FloatType>(getElementTypeOrSelf(value)))
    return false;
  Value source = value;
  while (isa_and_present<tosa::ReshapeOp, tosa::CastOp, tosa::TransposeOp,
                         tosa::TileOp, tosa::SliceOp>(source.getDefiningOp()))
    source = source.getDefiningOp()->getOperand(0);
  // A slice or a cast can make zeros of other numbers.
  return source == value ? matchPattern(value, m_AnyZeroFloat())
                         : matchPattern(source, m_Constant());
}

/// A clamp between the infinities would be dropped, though it replaces NaN.
static void keepClampOfNaN(tosa::ClampOp op) {
  auto low = dyn_cast<FloatAttr>(op.getMinVal());
  auto high = dyn_cast<FloatAttr>(op.getMaxVal());
  auto type = dyn_cast<RankedTensorType>(op.getInput().getType());
  if (!low || !high || !type || !low.getValue().isNegInfinity() ||
      !high.getValue().isPosInfinity() ||
      op.getNanMode() != tosa::NanPropagationMode::IGNORE)
    return;
  IRRewriter rewriter(op);
  RankedTensorType single = type.clone(SmallVector<int64_t>(type.getRank(), 1));
  Value bound = tosa::ConstOp::create(rewriter, op.getLoc(), single,
                                      DenseElementsAttr::get(single, low));
  rewriter.replaceOpWithNewOp<tosa::MaximumOp>(op, op.getType(), op.getInput(),
                                               bound, op.getNanMode());
}

/// Shape inference does not look through the cast that an inlined function on
/// unranked tensors leaves.
static void bypassCasts(Operation *op) {
  for (OpOperand &operand : op->getOpOperands())
    if (auto cast = operand.get().getDefiningOp<tensor::CastOp>();
        cast && !cast.getType().hasRank())
      operand.set(cast.getSource());
}

static void prepare(Operation *op) {
  if (isa<tosa::MatMulOp, tosa::Conv2DOp, tosa::Conv3DOp,
          tosa::DepthwiseConv2DOp, tosa::TransposeConv2DOp>(op))
    subtractZeroPoints(op);
  TypeSwitch<Operation *>(op)
      .Case([](tosa::DepthwiseConv2DOp op) { separatePadding(op); })
      .Case([](tosa::ClampOp op) { keepClampOfNaN(op); })
      .Case([](tosa::RescaleOp op) {
        // The exact result is among those that this mode allows.
        if (op.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND)
          op.setRoundingMode(tosa::RoundingMode::SINGLE_ROUND);
      })
      .Case([](tosa::NegateOp op) {
        // Two negations do not cancel if the first saturates.
        if (getElementTypeOrSelf(op.getInput1()).isInteger())
          hide(op.getInput1Mutable());
      })
      .Case([](tosa::MulOp op) {
        // Zero times an infinity or a NaN is not zero, and constants would
        // be multiplied before they are widened.
        for (OpOperand &factor : op->getOpOperands().take_front(2))
          if (mayFoldToZeroFloat(factor.get()) ||
              getElementTypeOrSelf(factor.get()) !=
                  getElementTypeOrSelf(op.getType()))
            hide(factor);
      })
      .Case([](tosa::CastOp op) {
        // True is 1, not -1, and every float but zero is true.
        Type from = getElementTypeOrSelf(op.getInput()),
             to = getElementTypeOrSelf(op.getType());
        if ((from.isInteger(1) && isa<FloatType>(to)) ||
            (isa<FloatType>(from) && to.isInteger(1)))
          hide(op.getInputMutable());
      })
      .Case([](tosa::MaxPool2dOp op) {
        // Padding with the least finite number is not the pooling's own.
        if (op.getInput().getDefiningOp<tosa::PadOp>() &&
            isa<FloatType>(getElementTypeOrSelf(op.getInput())))
          hide(op.getInputMutable());
      });
}

namespace {
struct PrepareTosa : armature::impl::PrepareTosaPassBase<PrepareTosa> {
  void runOnOperation() override {
    getOperation().walk([](tosa::TosaOp op) {
      if (!op->getNumRegions() && !op->hasTrait<OpTrait::IsTerminator>())
        bypassCasts(op);
    });
    if (failed(resolveTosaShapes(getOperation())))
      return signalPassFailure();
    getOperation().walk(prepare);
  }
};
} // namespace
