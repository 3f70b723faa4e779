// The forms of TOSA's rescale and integer resize that upstream gets wrong.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// Upstream extends a zero point that is not constant with the wrong sign, if
/// either side is unsigned.
Value armature::lowerTosa(TosaBuilder &b, tosa::RescaleOp op) {
  if ((!op.getInputUnsigned() && !op.getOutputUnsigned()) ||
      (matchPattern(op.getInputZp(), m_Constant()) &&
       matchPattern(op.getOutputZp(), m_Constant())) ||
      getElementTypeOrSelf(op.getInput()).getIntOrFloatBitWidth() > 16 ||
      getElementTypeOrSelf(op.getType()).getIntOrFloatBitWidth() > 16)
    return nullptr;

  Type i32 = b.getI32Type(), element = getElementTypeOrSelf(op.getType());
  Value inputZero =
      b.convert(b.getOnlyElement(op.getInputZp()), i32, op.getInputUnsigned());
  Value outputZero = b.convert(b.getOnlyElement(op.getOutputZp()), i32,
                               op.getOutputUnsigned());
  auto rescale = [&](ValueRange known) {
    Value channel = op.getPerChannel() ? known.drop_back().back() : b.get(0);
    Value multiplier = b.convert(
        tensor::ExtractOp::create(b, op.getMultiplier(), channel), i32);
    Value shift = tensor::ExtractOp::create(b, op.getShift(), channel);
    Value value = arith::SubIOp::create(
        b, b.convert(known.back(), i32, op.getInputUnsigned()), inputZero);
    value = tosa::ApplyScaleOp::create(b, i32, value, multiplier, shift,
                                       op.getRoundingMode());
    return b.saturate(arith::AddIOp::create(b, value, outputZero), element,
                      op.getOutputUnsigned());
  };
  return b.generate(b.getShape(op.getInput()), element, rescale, op.getInput());
}

namespace {
/// One of the two rows or columns that a result lies between.
struct Neighbour {
  Value index, weight;
};
} // namespace

/// A negative offset, which centres pixels on halves, puts the first results
/// before the image. Upstream rounds their places towards zero, and so
/// extrapolates where TOSA repeats the edge.
Value armature::lowerTosa(TosaBuilder &b, tosa::ResizeOp op) {
  Type element = getElementTypeOrSelf(op.getType());
  SmallVector<int64_t> scale, offset, border;
  if (op.getMode() != tosa::ResizeMode::BILINEAR ||
      !element.isSignlessInteger() ||
      !getElementTypeOrSelf(op.getInput()).isSignlessInteger() ||
      !tosa::getConstShapeValues(op.getScale().getDefiningOp(), scale) ||
      !tosa::getConstShapeValues(op.getOffset().getDefiningOp(), offset) ||
      !tosa::getConstShapeValues(op.getBorder().getDefiningOp(), border) ||
      *llvm::min_element(scale) <= 0)
    return nullptr;

  SmallVector<Index> imageShape = b.getShape(op.getInput()), shape = imageShape;
  for (size_t axis : {0, 1}) {
    Index span = b.add(b.mul(b.sub(imageShape[axis + 1], 1), scale[2 * axis]),
                       border[axis] - offset[axis]);
    shape[axis + 1] = b.add(b.div(span, scale[2 * axis + 1]), 1);
  }
  auto findNeighbours = [&](size_t axis, Value index) {
    int64_t unit = scale[2 * axis];
    Index last = b.sub(imageShape[axis + 1], 1);
    Index place =
        b.max(b.add(b.mul(index, scale[2 * axis + 1]), offset[axis]), 0);
    Index whole = b.div(place, unit), fraction = b.rem(place, unit);
    auto at = [&](Index pixel, Index weight) {
      return Neighbour{b.get(b.min(pixel, last)),
                       b.convert(b.get(weight), element)};
    };
    return std::array{at(whole, b.sub(unit, fraction)),
                      at(b.add(whole, 1), fraction)};
  };
  return b.generate(shape, element, [&](ValueRange indices) {
    std::array rows = findNeighbours(0, indices[1]);
    std::array columns = findNeighbours(1, indices[2]);
    Value sum = b.zero(element);
    for (Neighbour row : rows) {
      for (Neighbour column : columns) {
        Value pixel = tensor::ExtractOp::create(
            b, op.getInput(),
            ValueRange{indices[0], row.index, column.index, indices[3]});
        Value weight = arith::MulIOp::create(b, row.weight, column.weight);
        sum = arith::AddIOp::create(
            b, sum,
            arith::MulIOp::create(b, b.convert(pixel, element), weight));
      }
    }
    return sum;
  });
}
