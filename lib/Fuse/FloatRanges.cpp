// Bounds f32 values, from the constants and clamps that they come from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FloatRanges.h"

#include "Generics.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace armature;

/// Keeps the recursion within the stack.
constexpr unsigned kMaxDepth = 256;

static FloatRange around(double magnitude, bool mayBeNaN) {
  // This leaves room for a rounding, or for a reciprocal's two.
  magnitude *= 1 + 0x1p-22;
  FloatRange range{-magnitude, magnitude, mayBeNaN};
  return range.isBounded() ? range : FloatRange();
}

static FloatRange ofWeights(ArrayRef<char> data) {
  // Without its sign, a float's bits are in the order of its magnitude.
  uint32_t largest = 0;
  for (size_t i = 0; i < data.size(); i += sizeof(float))
    largest = std::max(largest,
                       llvm::support::endian::read32le(&data[i]) & INT32_MAX);
  return around(llvm::bit_cast<float>(largest), /*mayBeNaN=*/false);
}

/// Of a maximum or a minimum. One that `ignoresNaN` then gives the other
/// operand.
static FloatRange ofExtreme(FloatRange x, FloatRange y, bool isMaximum,
                            bool ignoresNaN) {
  auto pick = [&](double a, double b) {
    return isMaximum ? std::max(a, b) : std::min(a, b);
  };
  FloatRange range{pick(x.low, y.low), pick(x.high, y.high),
                   ignoresNaN ? x.mayBeNaN && y.mayBeNaN
                              : x.mayBeNaN || y.mayBeNaN};
  for (auto [one, other] : {std::pair(x, y), std::pair(y, x)})
    if (ignoresNaN && one.mayBeNaN)
      range = {std::min(range.low, other.low), std::max(range.high, other.high),
               range.mayBeNaN};
  return range;
}

static FloatRange ofArithmetic(Operation *op, FloatRange x, FloatRange y) {
  bool mayBeNaN = x.mayBeNaN || y.mayBeNaN;
  return TypeSwitch<Operation *, FloatRange>(op)
      .Case<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
            arith::MinNumFOp>([&](auto) {
        return ofExtreme(x, y, isa<arith::MaximumFOp, arith::MaxNumFOp>(op),
                         isa<arith::MaxNumFOp, arith::MinNumFOp>(op));
      })
      .Case([&](arith::AddFOp) {
        return x.isBounded() || y.isBounded()
                   ? FloatRange{float(x.low + y.low), float(x.high + y.high),
                                mayBeNaN}
                   : FloatRange();
      })
      .Case([&](arith::MulFOp) {
        return around(x.getMagnitude() * y.getMagnitude(), mayBeNaN);
      })
      .Case([&](arith::DivFOp) {
        return y.low >= 1 ? around(x.getMagnitude() / y.low, mayBeNaN)
                          : FloatRange();
      })
      .Case([&](math::ExpOp) { return FloatRange{0, INFINITY, mayBeNaN}; })
      .Default(FloatRange());
}

FloatRange FloatRanges::ofSums(ContractionOp op) {
  if (!op.getRhs() || op.isEncoded() || !op.getSizes().empty())
    return {};
  FloatRange lhs = get(op.getLhs());
  if (!lhs.isBounded())
    return {};
  FloatRange padding = op.getPadding() ? get(op.getPadding()) : lhs;
  FloatRange rhs = get(op.getRhs());
  FloatRange start = get(op.getStart() ? op.getStart() : op.getOutput());
  double terms =
      std::max(lhs.getMagnitude(), padding.getMagnitude()) * rhs.getMagnitude();
  for (auto [position, size] : llvm::enumerate(op.getStaticSizes()))
    if (!op.getOutputMap().isFunctionOfDim(position))
      terms *= double(size);
  // Rounding at most doubles what each term adds.
  return around(2 * (start.getMagnitude() + terms),
                lhs.mayBeNaN || padding.mayBeNaN || rhs.mayBeNaN ||
                    start.mayBeNaN);
}

FloatRange FloatRanges::ofArgument(BlockArgument argument) {
  auto op = dyn_cast<ContractionOp>(argument.getOwner()->getParentOp());
  if (op && argument.getOwner() == op.getBody())
    return argument.getArgNumber() == 0
               ? ofSums(op)
               : get(op.getExtras()[argument.getArgNumber() - 1]);
  OpOperand *input = getInputOf(argument);
  return input ? get(input->get()) : FloatRange();
}

/// Whether `op` writes every element of its output.
static bool coversOutput(ContractionOp op) {
  ArrayRef<int64_t> shape =
      cast<ShapedType>(op.getOutput().getType()).getShape();
  return op.getSizes().empty() &&
         llvm::equal(
             op.getOutputMap().getResults(), shape,
             [&](AffineExpr index, int64_t size) {
               auto dimension = dyn_cast<AffineDimExpr>(index);
               return size ==
                      (dimension ? op.getStaticSizes()[dimension.getPosition()]
                                 : 1);
             });
}

FloatRange FloatRanges::ofResult(OpResult result) {
  Operation *op = result.getOwner();
  FloatAttr number;
  if (isa<ShapedType>(result.getType()))
    number = dyn_cast_if_present<FloatAttr>(getSplatValue(result));
  else if (auto constant = dyn_cast<arith::ConstantOp>(op))
    number = cast<FloatAttr>(constant.getValue());
  if (number && number.getValue().isFinite())
    return {number.getValueAsDouble(), number.getValueAsDouble(), false};
  if (std::optional<ArrayRef<char>> data = getConstantData(result))
    return ofWeights(*data);
  if (isReshape(op))
    return get(op->getOperand(0));
  auto generic = dyn_cast<linalg::GenericOp>(op);
  auto contraction = dyn_cast<ContractionOp>(op);
  if ((generic && !generic.getNumReductionLoops() &&
       isCovered(*generic.getTiedOpOperand(result))) ||
      (contraction && coversOutput(contraction)))
    return get(
        op->getRegion(0).front().back().getOperand(result.getResultNumber()));
  if (!isa<FloatType>(result.getType()) || op->getNumOperands() == 0)
    return {};
  return ofArithmetic(op, get(op->getOperand(0)),
                      get(op->getOperands().back()));
}

FloatRange FloatRanges::get(Value value) {
  if (known.contains(value) || depth == kMaxDepth ||
      !getElementTypeOrSelf(value).isF32())
    return known.lookup(value);
  llvm::SaveAndRestore deeper(depth, depth + 1);
  FloatRange range = isa<OpResult>(value)
                         ? ofResult(cast<OpResult>(value))
                         : ofArgument(cast<BlockArgument>(value));
  return known[value] = range;
}
