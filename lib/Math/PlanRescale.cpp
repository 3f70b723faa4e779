// Records what tensors tell of rescales, before vectorising hides it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rescale.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MathFacts.h"
#include "armature/Math/Passes.h"

#include "Lanes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {
#define GEN_PASS_DEF_PLANRESCALEPASS
#include "armature/Math/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace armature::vmath;

/// Whether `value` is a constant, or the element of a constant operand that
/// only one op reads.
static bool isOwnConstant(Value value) {
  return matchPattern(value, m_Constant()) ||
         (isa<BlockArgument>(value) && value.hasOneUse() &&
          getConstantElements(value));
}

/// Applies `change`, whose results have `bits`, to such a constant.
static void changeConstant(OpOperand &use, unsigned bits,
                           function_ref<APInt(const APInt &)> change) {
  OpBuilder builder(use.getOwner());
  Location loc = use.getOwner()->getLoc();
  Type type = builder.getIntegerType(bits);
  auto element = dyn_cast<BlockArgument>(use.get());
  if (APInt scalar; !element && matchPattern(use.get(), m_ConstantInt(&scalar)))
    return use.set(
        arith::ConstantIntOp::create(builder, loc, type, change(scalar)));
  auto generic = cast<linalg::GenericOp>(element.getOwner()->getParentOp());
  builder.setInsertionPoint(generic);
  generic.getMatchingOpOperand(element)->set(arith::ConstantOp::create(
      builder, loc, getConstantElements(element).mapValues(type, change)));
  element.setType(type);
}

/// The greatest magnitude of a sum of constants and of extensions with a bound.
static double getBound(Value value) {
  Operation *op = value.getDefiningOp();
  if (std::optional<Interval> known = getConstantInterval(value);
      known && isOwnConstant(value))
    return std::max(-double(known->least), double(known->greatest));
  if (isa_and_present<arith::AddIOp, arith::SubIOp>(op) && op->hasOneUse())
    return getBound(op->getOperand(0)) + getBound(op->getOperand(1));
  auto bound = isa_and_present<arith::ExtSIOp>(op) &&
                       op->getOperand(0).getType().isInteger(32)
                   ? op->getAttrOfType<IntegerAttr>(boundAttrName)
                   : nullptr;
  return bound ? double(bound.getInt()) : INFINITY;
}

/// Takes such a sum in i32.
static void narrow(OpOperand &use) {
  Operation *op = use.get().getDefiningOp();
  if (isOwnConstant(use.get()))
    return changeConstant(use, 32, [](const APInt &x) { return x.trunc(32); });
  if (isa<arith::ExtSIOp>(op)) {
    use.set(op->getOperand(0));
    if (op->use_empty())
      op->erase();
    return;
  }
  llvm::for_each(op->getOpOperands(), narrow);
  use.get().setType(op->getOperand(0).getType());
}

/// Finds the terms of a sum that each fit in an i32, if all of them do.
static bool findWords(OpOperand &use, SmallVectorImpl<OpOperand *> &words) {
  if (getBound(use.get()) <= INT32_MAX) {
    words.push_back(&use);
    return true;
  }
  auto sum = use.get().getDefiningOp<arith::AddIOp>();
  return sum && sum->hasOneUse() && findWords(sum.getLhsMutable(), words) &&
         findWords(sum.getRhsMutable(), words);
}

/// Rescales a sum of several words in 32-bit lanes, by long multiplication: the
/// product of a 16-bit digit and a short multiplier fits in one.
static void rescaleInDigits(tosa::ApplyScaleOp op) {
  constexpr int digit = 16, mask = (1 << digit) - 1;
  Interval shifts = getShifts(op);
  std::optional<Interval> multipliers = getConstantInterval(op.getMultiplier());
  SmallVector<OpOperand *> words;
  if (shifts.least <= digit || shifts.greatest >= 3 * digit || !multipliers ||
      multipliers->least < 0 || multipliers->greatest > INT16_MAX ||
      op.getRoundingMode() != tosa::RoundingMode::SINGLE_ROUND ||
      !op.getType().isInteger(32) ||
      op.getValue().getType().getIntOrFloatBitWidth() < 3 * digit ||
      !findWords(op.getValueMutable(), words))
    return;

  OpBuilder builder(op);
  Site site{builder, op.getLoc(), {}};
  Lanes multiplier = Lanes(site, op.getMultiplier()).toInteger();
  Lanes low = multiplier.constant(0), high = low;
  SmallVector<Operation *> wide = {op};
  for (OpOperand *use : words) {
    narrow(*use);
    Lanes word(site, use->get());
    low = low + (word & mask);
    high = high + (word >> digit);
  }
  high = high + (low >> digit);

  // The product without its last digit is `top << 16` plus the unsigned `rest`.
  Lanes shift = Lanes(site, op.getShift()).toInteger() - digit;
  Lanes top = (high >> digit) * multiplier;
  Lanes rest = (high & mask) * multiplier +
               (((low & mask) * multiplier) >> digit) +
               (shift.constant(1) << (shift - 1));
  bool isShort = shifts.greatest <= 2 * digit;
  Lanes first = isShort ? shift : atMost(shift, digit);
  Lanes result = (top << (digit - first)) + shiftInZeros(rest, first);
  op.replaceAllUsesWith(
      (isShort ? result : result >> (shift - first)).getValue());
  while (!wide.empty()) {
    Operation *dead = wide.pop_back_val();
    for (Value operand : dead->getOperands())
      if (operand.getDefiningOp<arith::AddIOp>() &&
          operand.getType().getIntOrFloatBitWidth() > 32)
        wide.push_back(operand.getDefiningOp());
    dead->erase();
  }
}

/// A shift past 31 is the fastest. A short multiplier has room to make it one.
static void lengthenShift(tosa::ApplyScaleOp op) {
  Interval shifts = getShifts(op);
  std::optional<Interval> multipliers = getConstantInterval(op.getMultiplier());
  int64_t extra = doublingShift + 1 - shifts.least;
  if (extra <= 0 || shifts.least < 2 || shifts.greatest + extra > 62 ||
      !multipliers || multipliers->least < 0 ||
      !llvm::isInt<32>(multipliers->greatest << extra) ||
      op.getRoundingMode() != tosa::RoundingMode::SINGLE_ROUND ||
      !isOwnConstant(op.getMultiplier()) || !isOwnConstant(op.getShift()))
    return;
  changeConstant(op.getMultiplierMutable(), 32,
                 [&](const APInt &x) { return x.sext(32) << extra; });
  changeConstant(op.getShiftMutable(), 8,
                 [&](const APInt &x) { return x + extra; });
  op->removeAttr(shiftsAttrName);
}

/// Replaces a table of i8 shifts with one of the amounts that the rounding
/// shift takes. The body still spells out the shift, and the expansion looks
/// through that.
static void precomputeAmounts(tosa::ApplyScaleOp op) {
  Value shift = op.getShift();
  if (!isa<BlockArgument>(shift) || !isOwnConstant(shift))
    return;
  // MVE extends as it loads, and its flash is scarce.
  std::optional<Target> target = findTarget(op);
  unsigned bits = target && target->isMProfile() ? 8 : 32;
  changeConstant(op.getShiftMutable(), bits, [&](const APInt &element) {
    return doublingShift - element.sext(bits);
  });
  OpBuilder builder(op);
  Type i32 = builder.getI32Type();
  if (bits < 32)
    shift = arith::ExtSIOp::create(builder, op.getLoc(), i32, shift);
  Value base =
      arith::ConstantIntOp::create(builder, op.getLoc(), i32, doublingShift);
  Value wide = arith::SubIOp::create(builder, op.getLoc(), base, shift);
  op.getShiftMutable().assign(
      arith::TruncIOp::create(builder, op.getLoc(), builder.getI8Type(), wide));
  op->setAttr(precomputedAttrName, builder.getUnitAttr());
}

static void planRescale(tosa::ApplyScaleOp op) {
  if (!op.getValue().getType().isInteger())
    return;
  if (op.getValue().getType().getIntOrFloatBitWidth() > 32) {
    if (getBound(op.getValue()) > INT32_MAX)
      return rescaleInDigits(op);
    narrow(op.getValueMutable());
  }
  lengthenShift(op);
  Builder builder(op);
  Interval shifts = getShifts(op);
  op->setAttr(shiftsAttrName, builder.getDenseI32ArrayAttr(
                                  {static_cast<int>(shifts.least),
                                   static_cast<int>(shifts.greatest)}));
  if (isRectified(op))
    op->setAttr(rectifiedAttrName, builder.getUnitAttr());
  precomputeAmounts(op);
}

namespace {
struct PlanRescalePass : armature::impl::PlanRescalePassBase<PlanRescalePass> {
  void runOnOperation() override {
    raiseWideRescales(getOperation());
    getOperation()->walk(
        [](linalg::GenericOp generic) { generic.walk(planRescale); });
  }
};
} // namespace
