// Recognises the steps of a softmax, and notes what makes them cheaper.
//
// The argument of exp(x - max(x)) is never positive. The sum of a row of those
// lies between 1 and the row's length, so its reciprocal is a normal number,
// and multiplying by that errs about as much as reordering the sum already may.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "armature/Math/Facts.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

/// The scalar op that yields the elements of `tensor`, or null.
static Operation *getYieldingOp(Value tensor) {
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumResults() != 1)
    return nullptr;
  return op.getBody()->getTerminator()->getOperand(0).getDefiningOp();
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
  OpOperand *x = getInputOf(shift.getLhs());
  OpOperand *max = getInputOf(shift.getRhs());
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

void armature::annotateSoftmax(linalg::GenericOp op) {
  if (Value result = op.getResult(0); matchShiftedExp(result))
    getYieldingOp(result)->setAttr(vmath::nonPositiveAttrName,
                                   UnitAttr::get(op.getContext()));
  for (auto divide : op.getBody()->getOps<arith::DivFOp>()) {
    OpOperand *dividend = getInputOf(divide.getLhs());
    OpOperand *divisor = getInputOf(divide.getRhs());
    // A long row's reciprocal is subnormal in narrower types.
    if (dividend && divisor && divide.getType().getIntOrFloatBitWidth() >= 32 &&
        isSoftmaxSum(divisor->get(), dividend->get()))
      divide.setFastmath(divide.getFastmath() | arith::FastMathFlags::arcp);
  }
}
