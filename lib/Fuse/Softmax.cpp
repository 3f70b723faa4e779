// Recognises the steps of a softmax, and notes what makes them cheaper.
//
// The argument of exp(x - max(x)) is never positive. The sum of a row of those
// lies between 1 and the row's length, so its reciprocal is a normal number,
// and multiplying by that errs about as much as reordering the sum already may.
//
// With 16-bit floats, the difference and the sum are taken in f32. Rounding the
// one costs the exponential many of its last places, and the other can
// overflow.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/MathFacts.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// What `value` is converted from by a `Cast`, or else `value`.
template <typename Cast>
static Value skip(Value value) {
  auto cast = value.getDefiningOp<Cast>();
  return cast ? cast.getIn() : value;
}

/// The scalar op that computes the elements of `tensor`, or null.
static Operation *getYieldingOp(Value tensor) {
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumResults() != 1)
    return nullptr;
  return skip<arith::TruncFOp>(op.getBody()->getTerminator()->getOperand(0))
      .getDefiningOp();
}

/// The tensor dimensions of the operand `full` that the operand `reduced` of
/// the same op moves along.
static SmallVector<int64_t> getKeptDimensions(OpOperand &full,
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

/// If `result` only folds `source` with one of `Combiners`, from a constant
/// that `isStart` accepts, the dimensions of `source` that remain.
template <typename... Combiners>
static std::optional<SmallVector<int64_t>>
matchFold(Value result, Value source,
          function_ref<bool(const APFloat &)> isStart) {
  Operation *combiner = getYieldingOp(result);
  if (!isa_and_present<Combiners...>(combiner))
    return std::nullopt;
  auto op = result.getDefiningOp<linalg::GenericOp>();
  auto fill = op.getDpsInits()[0].getDefiningOp<linalg::FillOp>();
  APFloat start(0.0);
  if (!fill || !matchPattern(fill.value(), m_ConstantFloat(&start)) ||
      !isStart(start) || op.getNumDpsInputs() != 1 ||
      op.getInputs()[0] != source ||
      !isVisitedOnce(*op.getDpsInputOperand(0)) ||
      !llvm::all_of(op.getBody()->getArguments(), [&](Value argument) {
        return llvm::is_contained(combiner->getOperands(), argument);
      }))
    return std::nullopt;
  return getKeptDimensions(*op.getDpsInputOperand(0), *op.getDpsInitOperand(0));
}

/// If `exponentials` is exp(x - max(x)), the input that holds the maxima.
static OpOperand *matchShiftedExp(Value exponentials) {
  auto exp = dyn_cast_if_present<math::ExpOp>(getYieldingOp(exponentials));
  auto shift = exp ? exp.getOperand().getDefiningOp<arith::SubFOp>() : nullptr;
  if (!shift)
    return nullptr;
  OpOperand *x = getInputOf(skip<arith::ExtFOp>(shift.getLhs()));
  OpOperand *max = getInputOf(skip<arith::ExtFOp>(shift.getRhs()));
  auto isLowest = [](const APFloat &v) {
    return v.isNaN() || (v.isNegative() && (v.isInfinity() || v.isLargest()));
  };
  if (!x || !max || !isVisitedOnce(*x) ||
      matchFold<arith::MaximumFOp, arith::MaxNumFOp>(
          max->get(), x->get(), isLowest) != getKeptDimensions(*x, *max))
    return nullptr;
  return max;
}

/// Whether `sum` adds up rows of exponentials whose largest is 1.
static bool isSoftmaxSum(Value sum, Value exponentials) {
  OpOperand *max = matchShiftedExp(exponentials);
  if (!max)
    return false;
  auto op = cast<linalg::GenericOp>(max->getOwner());
  auto isZero = [](const APFloat &v) { return v.isZero(); };
  return matchFold<arith::AddFOp>(sum, exponentials, isZero) ==
         getKeptDimensions(*op.getDpsInitOperand(0), *max);
}

/// Makes `op` compute in f32 from its extended operands. Its users get the
/// result in `wanted`.
static void computeInF32(Operation *op, Type wanted) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  for (OpOperand &operand : op->getOpOperands())
    operand.set(resizeFloat(b, operand.get(), b.getF32Type()));
  Value result = op->getResult(0);
  result.setType(b.getF32Type());
  b.setInsertionPointAfter(op);
  if (Value rounded = resizeFloat(b, result, wanted); rounded != result)
    result.replaceAllUsesExcept(rounded, rounded.getDefiningOp());
}

/// Whether the rows that `folded` reduces are too long for its 16-bit type.
static bool hasLongRows(Value folded) {
  return needsWideSum(
      *folded.getDefiningOp<linalg::GenericOp>().getDpsInitOperand(0));
}

/// Turns the tensor of sums into one of f32, for `divide` alone to read.
static void widenSums(Value sums, arith::DivFOp divide) {
  auto op = sums.getDefiningOp<linalg::GenericOp>();
  auto fill = op.getDpsInits()[0].getDefiningOp<linalg::FillOp>();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Type wide = b.getF32Type();
  Value zeros = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), fill.output()), wide);
  zeros = linalg::FillOp::create(b, resizeFloat(b, fill.value(), wide), zeros)
              .getResult(0);
  op.setDpsInitOperand(0, zeros);
  op.getRegionOutputArgs().front().setType(wide);
  computeInF32(getYieldingOp(sums), wide);
  sums.setType(zeros.getType());
  divide.getRhs().setType(wide);
  computeInF32(divide, divide.getType());
}

void armature::annotateSoftmax(linalg::GenericOp op) {
  if (OpOperand *max = matchShiftedExp(op.getResult(0))) {
    Operation *exp = getYieldingOp(op.getResult(0));
    exp->setAttr(vmath::nonPositiveAttrName, UnitAttr::get(op.getContext()));
    Value shifted = exp->getOperand(0);
    if (Type type = shifted.getType(); type.getIntOrFloatBitWidth() < 32 &&
                                       shifted.hasOneUse() &&
                                       hasLongRows(max->get())) {
      computeInF32(shifted.getDefiningOp(), Float32Type::get(op.getContext()));
      computeInF32(exp, type);
    }
  }
  for (auto divide : op.getBody()->getOps<arith::DivFOp>()) {
    OpOperand *dividend = getInputOf(divide.getLhs());
    OpOperand *divisor = getInputOf(divide.getRhs());
    if (!dividend || !divisor || !isSoftmaxSum(divisor->get(), dividend->get()))
      continue;
    Value sums = divisor->get();
    if (hasLongRows(sums) && sums.hasOneUse() && divide.getRhs().hasOneUse())
      widenSums(sums, divide);
    // A long row's reciprocal is subnormal in narrower types.
    if (divide.getType().getIntOrFloatBitWidth() >= 32)
      divide.setFastmath(divide.getFastmath() | arith::FastMathFlags::arcp);
  }
}
