// Rewrites the forms of TOSA that upstream's lowering refuses: arithmetic on
// shapes, and zero points that are not constant.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_PREPARETOSAPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

using Shape = SmallVector<int64_t>;

static std::optional<int64_t> evaluateSize(Operation *op, int64_t a,
                                           int64_t b) {
  using Result = std::optional<int64_t>;
  // Sizes this small cannot overflow.
  if (a < 0 || b < 0 || a > INT32_MAX || b > INT32_MAX)
    return std::nullopt;
  return TypeSwitch<Operation *, Result>(op)
      .Case([&](tosa::AddShapeOp) { return a + b; })
      .Case([&](tosa::SubShapeOp) { return a - b; })
      .Case([&](tosa::MulShapeOp) { return a * b; })
      .Case([&](tosa::MaxShapeOp) { return std::max(a, b); })
      .Case([&](tosa::MinShapeOp) { return std::min(a, b); })
      .Case([&](tosa::DivFloorShapeOp) {
        return b ? Result(a / b) : std::nullopt;
      })
      .Case([&](tosa::DivCeilShapeOp) {
        return b ? Result((a + b - 1) / b) : std::nullopt;
      })
      .Case([&](tosa::ModShapeOp) { return b ? Result(a % b) : std::nullopt; })
      .Case([&](tosa::Exp2ShapeOp) {
        return a < 63 ? Result(int64_t(1) << a) : std::nullopt;
      })
      .Case([&](tosa::Log2FloorShapeOp) {
        return a ? Result(llvm::Log2_64(a)) : std::nullopt;
      })
      .Case([&](tosa::Log2CeilShapeOp) {
        return a ? Result(llvm::Log2_64_Ceil(a)) : std::nullopt;
      })
      .Default(std::nullopt);
}

static std::optional<Shape> evaluateShape(Operation *op) {
  if (auto dim = dyn_cast<tosa::DimOp>(op)) {
    auto type = cast<TensorType>(dim.getInput1().getType());
    if (!type.hasRank() || dim.getAxis() >= type.getRank() ||
        type.isDynamicDim(dim.getAxis()))
      return std::nullopt;
    return Shape{type.getDimSize(dim.getAxis())};
  }
  SmallVector<Shape> operands;
  for (Value operand : op->getOperands()) {
    DenseIntElementsAttr values;
    if (!matchPattern(operand, m_Constant(&values)))
      return std::nullopt;
    operands.push_back(llvm::map_to_vector(
        values, [](const APInt &size) { return size.getSExtValue(); }));
  }
  Shape result;
  if (isa<tosa::ConcatShapeOp>(op)) {
    for (const Shape &operand : operands)
      result.append(operand);
    return result;
  }
  if (isa<tosa::SliceShapeOp>(op)) {
    uint64_t start = operands[1].front(), size = operands[2].front();
    if (start > operands[0].size() || size > operands[0].size() - start)
      return std::nullopt;
    return Shape(ArrayRef(operands[0]).slice(start, size));
  }
  for (auto [a, b] : llvm::zip(operands.front(), operands.back())) {
    std::optional<int64_t> size = evaluateSize(op, a, b);
    if (!size)
      return std::nullopt;
    result.push_back(*size);
  }
  return result;
}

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

namespace {
struct PrepareTosa : armature::impl::PrepareTosaPassBase<PrepareTosa> {
  void runOnOperation() override {
    WalkResult result = getOperation().walk([](Operation *op) {
      if (isa<tosa::MatMulOp, tosa::Conv2DOp, tosa::Conv3DOp,
              tosa::DepthwiseConv2DOp, tosa::TransposeConv2DOp>(op))
        subtractZeroPoints(op);
      // The exact result is among those that this mode allows.
      if (auto rescale = dyn_cast<tosa::RescaleOp>(op);
          rescale &&
          rescale.getRoundingMode() == tosa::RoundingMode::INEXACT_ROUND)
        rescale.setRoundingMode(tosa::RoundingMode::SINGLE_ROUND);
      if (!isa_and_present<tosa::TosaDialect>(op->getDialect()) ||
          op->getNumOperands() == 0 || op->getNumResults() != 1 ||
          !isa<tosa::shapeType>(op->getResult(0).getType()) ||
          op->getNumRegions())
        return WalkResult::advance();
      std::optional<Shape> shape = evaluateShape(op);
      if (!shape) {
        op->emitOpError("must compute a valid shape from sizes that are known "
                        "at compile time");
        return WalkResult::interrupt();
      }
      ImplicitLocOpBuilder b(op->getLoc(), op);
      op->getResult(0).replaceAllUsesWith(tosa::getTosaConstShape(b, *shape));
      op->erase();
      return WalkResult::advance();
    });
    if (result.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
