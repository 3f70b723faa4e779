// PyTorch's exports take the variance of f32 rows in f64, which costs twice the
// vectors and a conversion for each. Two passes in f32 are as accurate, if the
// second corrects for the rounding of the mean:
//
//     before:  sum((f64(x) - mean(f64(x)))^2)
//     after:   d = x - mean(x);  sum(d^2) - sum(d)^2 / n
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using linalg::GenericOp;

/// The rounding of a sum in f32 grows with its length, and past these is more
/// than the second pass can correct. Lanes share out a sum along the last
/// dimension, and any other is taken in order.
constexpr int64_t kMaxRowLength = 4096, kMaxColumnLength = 128;

/// Whether `op` only scales its f64 inputs before it rounds them to f32. Only
/// then may they have f32's accuracy and range.
static bool roundsToF32(Operation *op) {
  auto generic = dyn_cast<GenericOp>(op);
  auto isNarrow = [](Type type) { return getElementTypeOrSelf(type).isF32(); };
  return generic && op->getNumResults() > 0 &&
         llvm::all_of(op->getResultTypes(), isNarrow) &&
         llvm::all_of(*generic.getBody(), [](Operation &step) {
           return llvm::none_of(step.getOperandTypes(),
                                llvm::IsaPred<Float64Type>) ||
                  isa<arith::DivFOp, arith::MulFOp, arith::TruncFOp>(step);
         });
}

/// The op that computes `tensor` element by element with an `Op`, in the order
/// of its first input.
template <typename Op>
static Op matchElementwise(Value tensor) {
  auto op = dyn_cast_if_present<Op>(getYieldingOp(tensor));
  auto generic = tensor.getDefiningOp<GenericOp>();
  return op && op->getParentOp() == generic && generic.getNumDpsInputs() &&
                 generic.getIndexingMapsArray().front().isIdentity() &&
                 generic.getIndexingMapsArray().back().isIdentity()
             ? op
             : nullptr;
}

static Value getInputTensor(Value element) {
  OpOperand *input = getInputOf(element);
  return input ? input->get() : nullptr;
}

void armature::narrowVariance(GenericOp total) {
  Value sum = total.getResult(0);
  if (!getElementTypeOrSelf(sum).isF64() || total.getNumDpsInputs() != 1 ||
      !sum.hasOneUse() || !roundsToF32(*sum.user_begin()))
    return;
  Value squares = total.getInputs()[0];
  auto kept = matchSum(sum, squares);
  auto square = matchElementwise<arith::MulFOp>(squares);
  if (!kept || !square || square.getLhs() != square.getRhs())
    return;
  auto centre = square.getLhs().getDefiningOp<arith::SubFOp>();
  OpOperand *wide = centre ? getInputOf(centre.getLhs()) : nullptr;
  OpOperand *mean = centre ? getInputOf(centre.getRhs()) : nullptr;
  if (!wide || !mean || wide->getOperandNumber() != 0 ||
      getKeptDimensions(*wide, *mean) != kept)
    return;
  auto extend = matchElementwise<arith::ExtFOp>(wide->get());
  auto divide = matchElementwise<arith::DivFOp>(mean->get());
  if (!extend || !divide || !extend.getIn().getType().isF32() ||
      extend.getIn() != extend->getBlock()->getArgument(0) ||
      divide.getLhs() != divide->getBlock()->getArgument(0))
    return;
  Value x = getInputTensor(extend.getIn()),
        sums = getInputTensor(divide.getLhs());

  auto type = dyn_cast<ShapedType>(x.getType());
  if (!type || type.getRank() == 0)
    return;
  double length = 1;
  for (auto [d, size] : llvm::enumerate(type.getShape()))
    if (!llvm::is_contained(*kept, d))
      length *= ShapedType::isDynamic(size) ? INFINITY : double(size);
  bool isColumn = llvm::is_contained(*kept, type.getRank() - 1);
  APFloat divisor(0.0);
  if (matchSum(sums, wide->get()) != kept || length < 1 ||
      length > (isColumn ? kMaxColumnLength : kMaxRowLength) ||
      !matchPattern(divide.getRhs(), m_ConstantFloat(&divisor)) ||
      !divisor.isExactlyValue(length))
    return;

  ImplicitLocOpBuilder b(total.getLoc(), total);
  Value init = total.getDpsInits()[0];
  Value room = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), init), b.getF32Type());
  Value zeros = createFill(b, b.getF32FloatAttr(0), room);
  AffineMap elements = total.getIndexingMapsArray()[0],
            rows = total.getIndexingMapsArray()[1];
  using Body = function_ref<SmallVector<Value>(ValueRange)>;
  // An op on each element of `x` if that is its first input, or else on each
  // row.
  auto create = [&](ValueRange inputs, ValueRange inits, Body body) {
    bool reduces = inputs.front() == x;
    SmallVector<AffineMap> maps(
        inputs.size() + inits.size(),
        reduces ? rows : b.getMultiDimIdentityMap(rows.getNumResults()));
    SmallVector iterators(maps[0].getNumDims(), utils::IteratorType::parallel);
    if (reduces) {
      maps[0] = elements;
      iterators = total.getIteratorTypesArray();
    }
    return GenericOp::create(b, inits.getTypes(), inputs, inits, maps,
                             iterators,
                             [&](OpBuilder &, Location, ValueRange arguments) {
                               linalg::YieldOp::create(b, body(arguments));
                             })
        .getResults();
  };
  auto number = [&](Type type, double value) -> Value {
    return arith::ConstantOp::create(b, b.getFloatAttr(type, value));
  };

  ValueRange narrowSum = create(x, zeros, [&](ValueRange v) {
    return SmallVector<Value>{arith::AddFOp::create(b, v[0], v[1])};
  });
  ValueRange narrowMean = create(narrowSum, room, [&](ValueRange v) {
    return SmallVector<Value>{
        arith::DivFOp::create(b, v[0], number(b.getF32Type(), length))};
  });
  ValueRange moments =
      create({x, narrowMean[0]}, {zeros, zeros}, [&](ValueRange v) {
        Value d = arith::SubFOp::create(b, v[0], v[1]);
        return SmallVector<Value>{
            arith::AddFOp::create(b, arith::MulFOp::create(b, d, d), v[2]),
            arith::AddFOp::create(b, d, v[3])};
      });
  Type f64 = b.getF64Type();
  Value wideRoom = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), init), f64);
  sum.replaceAllUsesWith(create(moments, wideRoom, [&](ValueRange v) {
    Value drift = arith::ExtFOp::create(b, f64, v[1]);
    Value excess = arith::MulFOp::create(
        b, arith::MulFOp::create(b, drift, drift), number(f64, 1 / length));
    Value corrected =
        arith::SubFOp::create(b, arith::ExtFOp::create(b, f64, v[0]), excess);
    return SmallVector<Value>{
        arith::MaximumFOp::create(b, corrected, number(f64, 0))};
  })[0]);
}
