// Recognises the steps of a softmax, and makes them cheaper.
//
// The argument of exp(x - max(x)) is never positive. The sum of a row of those
// lies between 1 and the row's length, so its reciprocal is a normal number,
// and multiplying by that errs about as much as reordering the sum already may.
// Where a product takes the result, as in attention, its own shorter rows are
// divided instead.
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

std::optional<ShiftedExp> armature::matchShiftedExp(Value exponentials) {
  auto exp = dyn_cast_if_present<math::ExpOp>(getYieldingOp(exponentials));
  auto shift = exp ? exp.getOperand().getDefiningOp<arith::SubFOp>() : nullptr;
  if (!shift)
    return std::nullopt;
  OpOperand *x = getInputOf(skip<arith::ExtFOp>(shift.getLhs()));
  OpOperand *max = getInputOf(skip<arith::ExtFOp>(shift.getRhs()));
  auto isLowest = [](TypedAttr start) {
    APFloat v = cast<FloatAttr>(start).getValue();
    return v.isNegative() && (v.isInfinity() || v.isLargest());
  };
  auto isNaN = [](TypedAttr start) {
    return cast<FloatAttr>(start).getValue().isNaN();
  };
  if (!x || !max || !isVisitedOnce(*x))
    return std::nullopt;
  auto kept = matchReduction(max->get(), x->get(),
                             llvm::IsaPred<arith::MaximumFOp, arith::MaxNumFOp>,
                             isLowest);
  // Only `maxnumf` forgets a first value of NaN.
  if (!kept)
    kept = matchReduction(max->get(), x->get(), llvm::IsaPred<arith::MaxNumFOp>,
                          isNaN);
  if (kept != getKeptDimensions(*x, *max))
    return std::nullopt;
  return ShiftedExp{x, max};
}

/// If `sum` adds up rows of exponentials whose largest is 1, the dimensions of
/// those that select the row.
static std::optional<SmallVector<int64_t>> matchSoftmaxSum(Value sum,
                                                           Value exponentials) {
  std::optional<ShiftedExp> shifted = matchShiftedExp(exponentials);
  if (!shifted)
    return std::nullopt;
  auto op = exponentials.getDefiningOp<linalg::GenericOp>();
  auto kept = matchSum(sum, exponentials);
  if (kept != getKeptDimensions(*op.getDpsInitOperand(0), *shifted->max))
    return std::nullopt;
  return kept;
}

/// Makes the reduction that computes `tensor` start from `value`.
static void startFrom(Value tensor, const APFloat &value) {
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Type element = getElementTypeOrSelf(tensor);
  Value room = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]), element);
  op.setDpsInitOperand(0, createFill(b, b.getFloatAttr(element, value), room));
}

static const llvm::fltSemantics &getSemantics(Value tensor) {
  return cast<FloatType>(getElementTypeOrSelf(tensor)).getFloatSemantics();
}

/// Keeps a row with no weight at all from dividing 0 by 0. Any other row's sum
/// is at least 1, and swallows the start.
static void startAboveZero(Value sums) {
  startFrom(sums, APFloat::getSmallestNormalized(getSemantics(sums)));
}

/// The yielded value of the op that computes `tensor`, if that op keeps the
/// order of its one input.
static Value getElementwiseResult(Value tensor) {
  auto op = tensor.getDefiningOp<linalg::GenericOp>();
  if (!op || op->getNumOperands() != 2 || op.getNumResults() != 1 ||
      !llvm::all_of(op.getIndexingMapsArray(),
                    [](AffineMap map) { return map.isIdentity(); }))
    return {};
  return op.getBody()->getTerminator()->getOperand(0);
}

/// Skips the negations that give `condition`, and flips `isTrue` for each.
static Value skipNegations(Value condition, bool &isTrue) {
  auto negation = condition.getDefiningOp<arith::XOrIOp>();
  if (!negation || !matchPattern(negation.getRhs(), m_One()))
    return condition;
  isTrue = !isTrue;
  return skipNegations(negation.getLhs(), isTrue);
}

/// If `flags` equals `isTrue` just for the rows of `x` that are all -inf, the
/// dimensions of `x` that select the row.
static std::optional<SmallVector<int64_t>> matchDeadRows(Value flags, Value x,
                                                         bool isTrue) {
  if (Value flag = getElementwiseResult(flags)) {
    OpOperand *input = getInputOf(skipNegations(flag, isTrue));
    return input ? matchDeadRows(input->get(), x, isTrue) : std::nullopt;
  }
  auto op = flags.getDefiningOp<linalg::GenericOp>();
  if (!op || op.getNumDpsInputs() != 1)
    return std::nullopt;
  // All are -inf, or not any is something else.
  auto kept = matchReduction(
      flags, op.getInputs()[0],
      [&](Operation *combiner) {
        return isTrue ? isa<arith::AndIOp>(combiner)
                      : isa<arith::OrIOp>(combiner);
      },
      [&](TypedAttr start) { return matchPattern(start, m_One()) == isTrue; });
  Value flag = kept ? getElementwiseResult(op.getInputs()[0]) : nullptr;
  auto compare =
      flag ? skipNegations(flag, isTrue).getDefiningOp<arith::CmpFOp>()
           : nullptr;
  OpOperand *input =
      compare ? getInputOf(skip<arith::ExtFOp>(compare.getLhs())) : nullptr;
  if (!input || input->get() != x ||
      !matchPattern(compare.getRhs(), m_NegInfFloat()) ||
      compare.getPredicate() !=
          (isTrue ? arith::CmpFPredicate::OEQ : arith::CmpFPredicate::UNE))
    return std::nullopt;
  return kept;
}

/// PyTorch's attention selects 0 for the rows that are all -inf, at the cost of
/// two more passes. Those rows give 0 by themselves, if their maximum is finite
/// and their sum is not 0.
static void removeGuard(Value quotient, OpOperand &exponentials,
                        OpOperand &sums) {
  auto guard = quotient.hasOneUse()
                   ? dyn_cast<arith::SelectOp>(*quotient.user_begin())
                   : nullptr;
  if (!guard)
    return;
  bool isTrue = guard.getFalseValue() == quotient;
  Value other = isTrue ? guard.getTrueValue() : guard.getFalseValue();
  OpOperand *flags = getInputOf(skipNegations(guard.getCondition(), isTrue));
  auto [x, max] = *matchShiftedExp(exponentials.get());
  if (!flags || flags->getOwner() != sums.getOwner() ||
      !matchPattern(other, m_PosZeroFloat()) || !max->get().hasOneUse() ||
      !exponentials.get().hasNUses(2) ||
      getKeptDimensions(exponentials, *flags) !=
          getKeptDimensions(exponentials, sums) ||
      matchDeadRows(flags->get(), x->get(), isTrue) !=
          getKeptDimensions(*x, *max))
    return;
  startFrom(max->get(),
            APFloat::getLargest(getSemantics(max->get()), /*Negative=*/true));
  startAboveZero(sums.get());
  guard.replaceAllUsesWith(quotient);
  guard.erase();
}

/// (e / sum) * v  ->  (e * v) / sum
static void deferDivision(arith::DivFOp divide, OpOperand &exponentials,
                          OpOperand &sums) {
  auto op = cast<linalg::GenericOp>(sums.getOwner());
  Value weights = op.getResult(0);
  AffineMap written = op.getIndexingMapsArray().back();
  if (op.getBody()->getTerminator()->getOperands() !=
          ValueRange(divide.getResult()) ||
      op.getBody()->getOperations().size() != 2 || !weights.hasOneUse() ||
      getElementTypeOrSelf(weights) !=
          getElementTypeOrSelf(exponentials.get()) ||
      !written.isPermutation() || !isVisitedOnce(exponentials))
    return;
  OpOperand &use = *weights.use_begin();
  auto product = dyn_cast<linalg::LinalgOp>(use.getOwner());
  if (!product || !isSumOfProducts(product) || !product.isDpsInput(&use) ||
      product.getBlock()->getOperations().size() != 3 ||
      !llvm::all_of(product->getOpOperands(), isCovered))
    return;
  // Only a generic can take over a transpose that comes with the division.
  auto generic = dyn_cast<linalg::GenericOp>(use.getOwner());
  bool keepsLayout = weights.getType() == exponentials.get().getType() &&
                     op.getMatchingIndexingMap(&exponentials) == written;
  if (!keepsLayout && (!generic || op.hasDynamicShape()))
    return;
  OpOperand &output = *product.getDpsInitOperand(0);
  TypedAttr start = getSplatValue(output.get());
  AffineMap toLoops =
      inversePermutation(written).compose(product.getMatchingIndexingMap(&use));
  // From the product's loops to the sums, which must not change as it adds.
  AffineMap toSums = op.getMatchingIndexingMap(&sums).compose(toLoops);
  llvm::SmallBitVector summed =
      getRepeatingLoops(product).reset(getLoopsOf(output));
  if (!start || !matchPattern(start, m_AnyZeroFloat()) ||
      summed.test(getUnusedDimsBitVector(toSums)))
    return;
  auto count = [](Value tensor) {
    auto type = cast<ShapedType>(tensor.getType());
    return type.hasStaticShape() ? type.getNumElements() : 0;
  };
  if (count(weights) && count(output.get()) >= count(weights))
    return;

  // A row of no keys must still give 0.
  if (!count(weights))
    startAboveZero(sums.get());
  use.set(exponentials.get());
  ImplicitLocOpBuilder b(product.getLoc(), product);
  if (!keepsLayout) {
    SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
    maps[use.getOperandNumber()] =
        op.getMatchingIndexingMap(&exponentials).compose(toLoops);
    generic.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  }
  Value room = tensor::EmptyOp::create(
      b, tensor::getMixedSizes(b, b.getLoc(), output.get()), start.getType());
  b.setInsertionPointAfter(product);
  unsigned rank = product.getRank(&output);
  AffineMap same = b.getMultiDimIdentityMap(rank);
  AffineMap rows = toSums.compose(inverseAndBroadcastProjectedPermutation(
      product.getMatchingIndexingMap(&output)));
  Value result = product->getResult(0);
  auto quotients = linalg::GenericOp::create(
      b, result.getType(), ValueRange{result, sums.get()}, room,
      ArrayRef{same, rows, same},
      SmallVector(rank, utils::IteratorType::parallel),
      [&](OpBuilder &, Location, ValueRange x) {
        Value quotient =
            arith::DivFOp::create(b, x[0], x[1], divide.getFastmath());
        linalg::YieldOp::create(b, quotient);
      });
  result.replaceAllUsesExcept(quotients.getResult(0), quotients);
}

/// TOSA has no division, and multiplies by a reciprocal. Spells that as the
/// other front ends do.
static void restoreDivision(arith::MulFOp multiply) {
  for (unsigned side : {0, 1}) {
    OpOperand *dividend = getInputOf(multiply->getOperand(side));
    Value factor = multiply->getOperand(1 - side);
    OpOperand *factors = factor.hasOneUse() ? getInputOf(factor) : nullptr;
    Value element = factors ? getElementwiseResult(factors->get()) : nullptr;
    auto divide = element ? element.getDefiningOp<arith::DivFOp>() : nullptr;
    OpOperand *sums = divide ? getInputOf(divide.getRhs()) : nullptr;
    // One that this pass made has `arcp`, and stays.
    if (!dividend || !sums || !matchPattern(divide.getLhs(), m_OneFloat()) ||
        multiply.getFastmath() != arith::FastMathFlags::none ||
        !factors->get().hasOneUse() ||
        factors->get().getType() != sums->get().getType() ||
        !matchSoftmaxSum(sums->get(), dividend->get()))
      continue;
    factors->set(sums->get());
    divide->getParentOp()->erase();
    IRRewriter(multiply).replaceOpWithNewOp<arith::DivFOp>(
        multiply, multiply->getOperand(side), factor);
    return;
  }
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
  ImplicitLocOpBuilder b(op.getLoc(), op);
  Type wide = b.getF32Type();
  Value zeros = createFill(
      b, b.getZeroAttr(wide),
      tensor::EmptyOp::create(
          b, tensor::getMixedSizes(b, b.getLoc(), op.getDpsInits()[0]), wide));
  op.setDpsInitOperand(0, zeros);
  op.getRegionOutputArgs().front().setType(wide);
  computeInF32(getYieldingOp(sums), wide);
  sums.setType(zeros.getType());
  divide.getRhs().setType(wide);
  computeInF32(divide, divide.getType());
}

void armature::simplifySoftmax(linalg::GenericOp op) {
  if (std::optional<ShiftedExp> operands = matchShiftedExp(op.getResult(0))) {
    Operation *exp = getYieldingOp(op.getResult(0));
    exp->setAttr(vmath::nonPositiveAttrName, UnitAttr::get(op.getContext()));
    Value shifted = exp->getOperand(0);
    if (Type type = shifted.getType(); type.getIntOrFloatBitWidth() < 32 &&
                                       shifted.hasOneUse() &&
                                       hasLongRows(operands->max->get())) {
      computeInF32(shifted.getDefiningOp(), Float32Type::get(op.getContext()));
      computeInF32(exp, type);
    }
  }
  for (auto multiply : llvm::to_vector(op.getBody()->getOps<arith::MulFOp>()))
    restoreDivision(multiply);
  for (auto divide : llvm::to_vector(op.getBody()->getOps<arith::DivFOp>())) {
    OpOperand *dividend = getInputOf(divide.getLhs());
    OpOperand *divisor = getInputOf(divide.getRhs());
    if (!dividend || !divisor)
      continue;
    Value sums = divisor->get();
    auto rows = matchSoftmaxSum(sums, dividend->get());
    if (!rows)
      continue;
    bool isPrivate = sums.hasOneUse() && divide.getRhs().hasOneUse();
    bool isPlain = isPrivate && divide.getLhs().hasOneUse() &&
                   rows == getKeptDimensions(*dividend, *divisor);
    Value quotient = divide.getResult();
    if (hasLongRows(sums) && isPrivate) {
      widenSums(sums, divide);
      quotient = quotient.user_begin()->getResult(0);
    }
    // A long row's reciprocal is subnormal in narrower types.
    if (divide.getType().getIntOrFloatBitWidth() < 32)
      continue;
    divide.setFastmath(divide.getFastmath() | arith::FastMathFlags::arcp);
    if (isPlain) {
      removeGuard(quotient, *dividend, *divisor);
      deferDivision(divide, *dividend, *divisor);
    }
  }
}
