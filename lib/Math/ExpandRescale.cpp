// Expands tosa.apply_scale, (value * multiplier + rounding) >> shift, without
// 64-bit lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"
#include "Rescale.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/MathFacts.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Math/Passes.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace armature {
#define GEN_PASS_DEF_EXPANDRESCALEPASS
#include "armature/Math/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace armature::vmath;

/// (x * y) >> 31, truncated or rounded.
static Lanes doublingMulHigh(Lanes x, Lanes y, bool round) {
  const Primitives &primitives = x.getPrimitives();
  if (Instruction instruction = round ? primitives.roundingDoublingMulHigh
                                      : primitives.doublingMulHigh)
    return apply(instruction, {x, y});
  Lanes low = x * y;
  Lanes carry =
      round ? (shiftInZeros(low, 30) + 1) >> 1 : shiftInZeros(low, 31);
  return (mulHighSigned(x, y) << 1) + carry;
}

/// x >> -amount with halves rounded up, for amounts from -32 to -1, or to 0 if
/// `mayBeZero`.
static Lanes roundingShift(Lanes x, Lanes amount, bool mayBeZero) {
  if (Instruction instruction = x.getPrimitives().roundingShift)
    return apply(instruction, {x, amount});
  Lanes twice = x >> atLeast(-1 - amount, 0);
  Lanes rounded = twice - (twice >> 1);
  return mayBeZero ? select(equal(amount, 0), x, rounded) : rounded;
}

/// 31 - shift in i32, which the plan stage may have precomputed.
static Lanes getAmount(Site &site, tosa::ApplyScaleOp op) {
  Value amount;
  APInt base;
  if (op->hasAttr(precomputedAttrName) &&
      matchPattern(op.getShift(),
                   m_Op<arith::TruncIOp>(m_Op<arith::SubIOp>(
                       m_ConstantInt(&base), matchers::m_Any(&amount)))) &&
      base.getBitWidth() == 32 && base == doublingShift)
    return {site, amount};
  return doublingShift - Lanes(site, op.getShift()).toInteger();
}

static Lanes getScalar(Site &site, int64_t number) {
  return {site,
          arith::ConstantIntOp::create(site.builder, site.loc, number, 32)};
}

/// The product shifted by 31, for a shift that goes on from there. Double
/// rounding adds 2^30 to the product, as the rounding multiply does; for a
/// negative value it subtracts 2^30, which gives one less.
static Lanes getHighWord(Site &site, tosa::ApplyScaleOp op) {
  Lanes x = Lanes(site, op.getValue()).toInteger();
  Lanes multiplier = Lanes(site, op.getMultiplier()).toInteger();
  bool roundsTwice = op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND;
  Lanes high = doublingMulHigh(x, multiplier, roundsTwice);
  if (!roundsTwice || isRectified(op))
    return high;
  if (Instruction instruction = site.primitives.addFraction)
    return apply(instruction, {high, x, getScalar(site, 1)});
  return high + (x >> 31);
}

/// MVE's integer pipe would have all but one of the steps, and its registers
/// the bounds. So a multiply shifts and adds the zero point, and a clamp to all
/// of a narrower type is a saturating shift and back.
static Lanes expandWithClamp(Site &site, tosa::ApplyScaleOp op,
                             const Clamp &clamp) {
  Lanes high = getHighWord(site, op);
  Lanes one = high.constant(signBit), amount = getAmount(site, op);
  Lanes power = matchPattern(amount.getValue(), m_Constant())
                    ? shiftInZeros(one, -amount)
                    : apply(site.primitives.unsignedShift, {one, amount});
  Lanes result = apply(site.primitives.roundingFractionPlus,
                       {high, power, getScalar(site, clamp.offset)});
  for (int bits : {8, 16})
    if (clamp.least == llvm::minIntN(bits) &&
        clamp.greatest == llvm::maxIntN(bits))
      return apply(site.primitives.saturatingShift,
                   {result, getScalar(site, 32 - bits)}) >>
             (32 - bits);
  if (clamp.least)
    result = atLeast(result, double(*clamp.least));
  return clamp.greatest ? atMost(result, double(*clamp.greatest)) : result;
}

/// Leaves 32-bit lanes as early as it can, since each later step then serves
/// twice as many. A saturating shift puts twice the result, rounded down, in
/// the upper half of each word. Those halves take the zero point, and one
/// instruction rounds, clamps and narrows them.
static Lanes expandToBytes(Site &site, tosa::ApplyScaleOp op,
                           const ByteResult &result) {
  OpBuilder &b = site.builder;
  Lanes amount = getAmount(site, op) + (16 + 1);
  Lanes words =
      apply(site.primitives.saturatingShift, {getHighWord(site, op), amount});
  auto type = cast<VectorType>(op.getType());
  auto halves = VectorType::get(2 * type.getDimSize(0), b.getI16Type(),
                                type.isScalable());
  Value split =
      vector::BitCastOp::create(b, site.loc, halves, words.getValue());
  Lanes twice(site,
              vector::DeinterleaveOp::create(b, site.loc, split).getRes2());

  // An unsigned byte is a signed one with its top bit flipped.
  int64_t bias = result.bounds.greatest > INT8_MAX ? INT8_MIN : 0;
  if (int64_t zeroPoint = result.zeroPoint + bias)
    twice = twice.emit<LLVM::SAddSat>(
        twice.getValue(), twice.constant(double(2 * zeroPoint)).getValue());
  Lanes bytes = apply(site.primitives.halveToBytes, twice);
  bytes = atLeast(bytes, double(result.bounds.least + bias));
  return atMost(bytes, double(result.bounds.greatest + bias)) ^ double(bias);
}

/// Past 31, a shift is the doubling multiply's 31 and a rounding shift.
///
/// Up to 31, the multiplier is a whole number and a fraction. Their products
/// wrap just as the 64-bit result does when it is truncated.
static Lanes expandInWords(Site &site, tosa::ApplyScaleOp op) {
  Lanes amount = getAmount(site, op);
  Interval shifts = getShifts(op);
  if (shifts.least > doublingShift)
    return roundingShift(getHighWord(site, op), amount, /*mayBeZero=*/false);

  Lanes x = Lanes(site, op.getValue()).toInteger();
  Lanes multiplier = Lanes(site, op.getMultiplier()).toInteger();
  bool roundsTwice = op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND;
  bool allShort = shifts.greatest <= doublingShift;
  Lanes left = allShort ? amount : atLeast(amount, 0);
  Lanes whole = multiplier >> (doublingShift - left);
  Lanes fraction = (multiplier << left) & ~signBit;
  if (allShort)
    return fraction.isZero()
               ? x * whole
               : x * whole + doublingMulHigh(x, fraction, /*round=*/true);

  Lanes isLong = amount < 0;
  fraction = select(isLong, multiplier, fraction);
  Lanes high = doublingMulHigh(x, fraction, /*round=*/true);
  if (roundsTwice)
    high = high + ((x & amount) >> 31);
  else
    high = select(isLong, doublingMulHigh(x, fraction, /*round=*/false), high);
  return x * select(isLong, 0, whole) +
         roundingShift(high, atMost(amount, 0), /*mayBeZero=*/true);
}

/// The definition itself, for scalars and for values wider than 32 bits.
static Lanes expandInDoubleWords(Site &site, tosa::ApplyScaleOp op) {
  auto widen = [&](Value value) {
    return Lanes(site, value).convertTo(site.builder.getI64Type());
  };
  Lanes x = widen(op.getValue());
  Lanes shift = widen(op.getShift());
  Lanes rounding = x.constant(1) << (shift - 1);
  if (op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND) {
    Lanes nudge = select(x < 0, x.constant(-(1 << 30)), 1 << 30);
    rounding = rounding + select(shift > doublingShift, nudge, 0);
  }
  return (x * widen(op.getMultiplier()) + rounding) >> shift;
}

static void expand(tosa::ApplyScaleOp op) {
  if (isa<TensorType>(op.getType()))
    return;
  OpBuilder builder(op);
  Site site{builder, op.getLoc(), getPrimitives(op, op.getType())};
  // LLVM forms no `letp` around these two, and that costs more than they save.
  if (isa<LoopLikeOpInterface>(op->getParentOp()) &&
      llvm::any_of(*op->getBlock(),
                   llvm::IsaPred<mve::VctpOp, vector::CreateMaskOp>))
    site.primitives.addFraction = site.primitives.roundingFractionPlus =
        nullptr;
  auto fitsWord = [](Type type) {
    return getElementTypeOrSelf(type).getIntOrFloatBitWidth() <= 32;
  };
  bool inWords = isa<VectorType>(op.getType()) && fitsWord(op.getType()) &&
                 llvm::all_of(op->getOperandTypes(), fitsWord);
  auto replace = [&](ArrayRef<Operation *> steps, Lanes result) {
    steps.back()->getResult(0).replaceAllUsesWith(result.getValue());
    for (Operation *step : llvm::reverse(steps))
      step->erase();
    op.erase();
  };
  std::optional<ByteResult> bytes = matchByteResult(op);
  if (bytes && inWords && site.primitives.halveToBytes &&
      cast<VectorType>(op.getType()).getDimSize(0) % 8 == 0)
    return replace(bytes->steps, expandToBytes(site, op, *bytes));
  if (Clamp clamp = followClamp(op); inWords && !clamp.steps.empty() &&
                                     getShifts(op).greatest < 63 &&
                                     site.primitives.roundingFractionPlus)
    return replace(clamp.steps, expandWithClamp(site, op, clamp));
  Lanes result =
      inWords ? expandInWords(site, op) : expandInDoubleWords(site, op);
  op.replaceAllUsesWith(
      result.convertTo(getElementTypeOrSelf(op.getType())).getValue());
  op.erase();
}

namespace {
struct ExpandRescalePass
    : armature::impl::ExpandRescalePassBase<ExpandRescalePass> {
  void runOnOperation() override {
    if (failed(getTarget(getOperation())))
      return signalPassFailure();
    raiseWideRescales(getOperation());
    // An expansion may erase the ops that follow its own.
    SmallVector<tosa::ApplyScaleOp> rescales;
    getOperation()->walk(
        [&](tosa::ApplyScaleOp op) { rescales.push_back(op); });
    llvm::for_each(rescales, expand);
  }
};
} // namespace
