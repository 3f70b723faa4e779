// TOSA's poolings: the maximum of floats, which upstream pads with a finite
// number, and the averages that it refuses.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

namespace {
/// A window that slides over dimensions 1 and 2 of an image.
struct Window {
  template <typename Op>
  Window(TosaBuilder &b, Op op)
      : b(b), image(op.getInput()), kernel(op.getKernel()),
        stride(op.getStride()), pad(op.getPad()), imageShape(b.getShape(image)),
        resultShape(imageShape) {
    for (size_t axis : {0, 1}) {
      Index slack = b.add(imageShape[axis + 1],
                          pad[2 * axis] + pad[2 * axis + 1] - kernel[axis]);
      resultShape[axis + 1] = b.add(b.div(slack, stride[axis]), 1);
    }
  }

  template <typename Pooling>
  Pooling pool(Value padding, Value start) {
    Value padded = image;
    if (llvm::any_of(pad, [](int64_t size) { return size != 0; }))
      padded = tensor::PadOp::create(b, Type(), image,
                                     b.fold({0, pad[0], pad[2], 0}),
                                     b.fold({0, pad[1], pad[3], 0}), padding);
    Value init = b.fill(resultShape, start);
    Value taps = b.empty({kernel[0], kernel[1]}, start.getType());
    return Pooling::create(b, init.getType(), ValueRange{padded, taps}, init,
                           b.getI64VectorAttr(stride),
                           b.getI64VectorAttr({1, 1}));
  }

  /// How many pixels of the image lie under the window of a result, as an i32.
  Value countPixels(ValueRange indices) {
    Index count = 1;
    for (size_t axis : {0, 1}) {
      Index first =
          b.sub(b.mul(indices[axis + 1], stride[axis]), pad[2 * axis]);
      Index end = b.min(b.add(first, kernel[axis]), imageShape[axis + 1]);
      count = b.mul(count, b.sub(end, b.max(first, 0)));
    }
    return b.convert(b.get(count), b.getI32Type());
  }

  TosaBuilder &b;
  Value image;
  ArrayRef<int64_t> kernel, stride, pad;
  SmallVector<Index> imageShape, resultShape;
};
} // namespace

Value armature::lowerTosa(TosaBuilder &b, tosa::MaxPool2dOp op) {
  auto element = dyn_cast<FloatType>(getElementTypeOrSelf(op.getInput()));
  if (!element)
    return nullptr;
  Extremum maximum(/*isMaximum=*/true, op.getNanMode());
  Value start = maximum.getStart(b, element);
  auto pooling = Window(b, op).pool<linalg::PoolingNhwcMaxOp>(start, start);
  if (!maximum.ignoresNaN)
    return pooling.getResult(0);

  auto generic = linalg::GenericOp::create(
      b, pooling->getResultTypes(), pooling.getInputs(), pooling.getOutputs(),
      pooling.getIndexingMapsArray(), pooling.getIteratorTypesArray(),
      [&](OpBuilder &, Location, ValueRange arguments) {
        linalg::YieldOp::create(
            b, maximum.combine(b, arguments.back(), arguments.front()));
      });
  pooling.erase();
  return generic.getResult(0);
}

/// TOSA divides integers by scaling with a reciprocal of 31 bits.
static Value divide(TosaBuilder &b, Value sum, Value count) {
  Type i32 = b.getI32Type(), i64 = b.getI64Type();
  Value unusedBits = math::CountLeadingZerosOp::create(
      b, arith::SubIOp::create(b, count, b.integer(1, i32)));
  Value bits = arith::SubIOp::create(b, b.integer(32, i32), unusedBits);
  Value one = arith::ShLIOp::create(b, b.integer((1 << 30) + 1, i64),
                                    b.convert(bits, i64));
  Value multiplier =
      b.convert(arith::DivUIOp::create(b, one, b.convert(count, i64)), i32);
  Value shift = b.convert(arith::AddIOp::create(b, bits, b.integer(30, i32)),
                          b.getI8Type());
  return tosa::ApplyScaleOp::create(b, i32, sum, multiplier, shift,
                                    tosa::RoundingMode::SINGLE_ROUND);
}

Value armature::lowerTosa(TosaBuilder &b, tosa::AvgPool2dOp op) {
  auto type = cast<TensorType>(op.getInput().getType());
  Type element = type.getElementType(), wide = op.getAccType();
  if ((ShapedType::isStaticShape(type.getShape().drop_front()) &&
       matchPattern(op.getInputZp(), m_Constant()) &&
       matchPattern(op.getOutputZp(), m_Constant())) ||
      !element.isSignlessIntOrFloat())
    return nullptr;

  Window window(b, op);
  Value sums =
      window.pool<linalg::PoolingNhwcSumOp>(b.zero(element), b.zero(wide))
          .getResult(0);
  Value inputZero = b.getOnlyElement(op.getInputZp());
  Value outputZero = b.getOnlyElement(op.getOutputZp());
  auto average = [&](ValueRange known) {
    Value sum = known.back(), count = window.countPixels(known);
    if (isa<FloatType>(element))
      return b.convert(arith::DivFOp::create(b, sum, b.convert(count, wide)),
                       element);
    sum = arith::SubIOp::create(
        b, sum, arith::MulIOp::create(b, count, b.convert(inputZero, wide)));
    Value mean = divide(b, sum, count);
    return b.saturate(
        arith::AddIOp::create(b, mean, b.convert(outputZero, wide)), element);
  };
  return b.generate(window.resultShape, element, average, sums);
}
