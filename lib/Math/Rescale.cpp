// Recognition and analysis of fixed-point rescales.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Rescale.h"

#include "Lanes.h"
#include "armature/Dialect/MathFacts.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace armature::vmath {

constexpr Interval legalShifts{2, 62};

DenseIntElementsAttr getConstantElements(Value value) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto owner =
        dyn_cast<linalg::GenericOp>(argument.getOwner()->getParentOp());
    if (!owner || argument.getArgNumber() >= owner.getNumDpsInputs())
      return nullptr;
    value = owner.getMatchingOpOperand(argument)->get();
  }
  DenseIntElementsAttr elements;
  matchPattern(value, m_Constant(&elements));
  return elements;
}

std::optional<Interval> getConstantInterval(Value value) {
  while (isa_and_nonnull<vector::BroadcastOp, arith::ExtSIOp>(
      value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  if (auto extend = value.getDefiningOp<arith::ExtUIOp>()) {
    std::optional<Interval> inner = getConstantInterval(extend.getIn());
    return inner && inner->least >= 0 ? inner : std::nullopt;
  }
  if (APInt scalar; matchPattern(value, m_ConstantInt(&scalar)))
    return Interval{scalar.getSExtValue(), scalar.getSExtValue()};
  DenseIntElementsAttr elements = getConstantElements(value);
  if (!elements || elements.empty())
    return std::nullopt;
  auto numbers = llvm::map_to_vector(
      elements, [](const APInt &element) { return element.getSExtValue(); });
  return Interval{*llvm::min_element(numbers), *llvm::max_element(numbers)};
}

Interval getShifts(tosa::ApplyScaleOp op) {
  auto known = op->getAttrOfType<DenseI32ArrayAttr>(shiftsAttrName);
  if (known && known.size() == 2)
    return {known[0], known[1]};
  return getConstantInterval(op.getShift()).value_or(legalShifts);
}

Clamp followClamp(tosa::ApplyScaleOp op) {
  Clamp clamp;
  if (getShifts(op).least <= doublingShift ||
      !getElementTypeOrSelf(op.getType()).isInteger(32))
    return clamp;
  for (Operation *step = op; step->hasOneUse(); clamp.steps.push_back(step)) {
    step = *step->user_begin();
    APInt operand;
    if (!isa<arith::AddIOp, arith::MinSIOp, arith::MaxSIOp>(step) ||
        !(matchPattern(step->getOperand(1), m_ConstantInt(&operand)) ||
          matchPattern(step->getOperand(0), m_ConstantInt(&operand))))
      break;
    int64_t number = operand.getSExtValue();
    if (!llvm::isInt<24>(number) || !llvm::isInt<24>(clamp.offset + number))
      break;
    for (std::optional<int64_t> *bound : {&clamp.least, &clamp.greatest})
      if (*bound)
        *bound = isa<arith::AddIOp>(step)    ? **bound + number
                 : isa<arith::MinSIOp>(step) ? std::min(**bound, number)
                                             : std::max(**bound, number);
    if (isa<arith::AddIOp>(step))
      clamp.offset += number;
    else if (auto &bound =
                 isa<arith::MinSIOp>(step) ? clamp.greatest : clamp.least;
             !bound)
      bound = number;
  }
  return clamp;
}

bool isRectified(tosa::ApplyScaleOp op) {
  if (op->hasAttr(rectifiedAttrName))
    return true;
  Clamp clamp = followClamp(op);
  return clamp.least && *clamp.least >= clamp.offset;
}

std::optional<ByteResult> matchByteResult(tosa::ApplyScaleOp op) {
  Clamp clamp = followClamp(op);
  if (!clamp.least || !clamp.greatest || !llvm::isInt<12>(clamp.offset) ||
      !clamp.steps.back()->hasOneUse())
    return std::nullopt;
  Interval bounds{*clamp.least, *clamp.greatest};
  bool fits =
      (llvm::isInt<8>(bounds.least) && llvm::isInt<8>(bounds.greatest)) ||
      (llvm::isUInt<8>(bounds.least) && llvm::isUInt<8>(bounds.greatest));
  auto last = dyn_cast<arith::TruncIOp>(*clamp.steps.back()->user_begin());
  // A byte that is only extended again is best left in its word.
  if (!fits || !last || !getElementTypeOrSelf(last.getType()).isInteger(8) ||
      llvm::all_of(last->getUsers(),
                   llvm::IsaPred<arith::ExtSIOp, arith::ExtUIOp>))
    return std::nullopt;
  clamp.steps.push_back(last);
  return ByteResult{clamp.offset, bounds, clamp.steps};
}

/// Whether the i64 `value` is known to fit in an i32.
static bool isNarrow(Value value) {
  if (std::optional<Interval> known = getConstantInterval(value))
    return llvm::isInt<32>(known->least) && llvm::isInt<32>(known->greatest);
  Operation *source = value.getDefiningOp();
  if (!isa_and_nonnull<arith::ExtSIOp, arith::ExtUIOp, vector::BroadcastOp>(
          source))
    return false;
  if (isa<vector::BroadcastOp>(source))
    return isNarrow(source->getOperand(0));
  unsigned bits =
      getElementTypeOrSelf(source->getOperand(0)).getIntOrFloatBitWidth();
  return bits < 32 || (bits == 32 && isa<arith::ExtSIOp>(source));
}

/// Whether `half` is `1 << (shift - 1)`.
static bool isHalfOf(Value half, Value shift) {
  APInt halfBits;
  APInt shiftBits;
  if (matchPattern(half, m_ConstantInt(&halfBits)) &&
      matchPattern(shift, m_ConstantInt(&shiftBits)))
    return halfBits.isPowerOf2() && shiftBits == halfBits.logBase2() + 1;
  auto shifted = m_Op<arith::ShLIOp>(m_One(), matchers::m_Val(shift));
  auto less = m_Op<arith::SubIOp>(matchers::m_Val(shift), m_One());
  if (matchPattern(half, m_Op<arith::ShLIOp>(m_One(), less)) ||
      matchPattern(half, m_Op<arith::ShRUIOp>(shifted, m_One())))
    return true;
  // The folder has made two tables of them.
  DenseIntElementsAttr halves;
  DenseIntElementsAttr shifts;
  return matchPattern(half, m_Constant(&halves)) &&
         matchPattern(shift, m_Constant(&shifts)) &&
         llvm::all_of_zip(halves, shifts, [](const APInt &h, const APInt &s) {
           return h.isPowerOf2() && s == h.logBase2() + 1;
         });
}

static void raise(arith::ShRSIOp op) {
  auto sum = op.getLhs().getDefiningOp<arith::AddIOp>();
  if (!sum || isa<TensorType>(op.getType()) ||
      !getElementTypeOrSelf(op.getType()).isInteger(64))
    return;
  bool halfIsFirst = isHalfOf(sum.getLhs(), op.getRhs());
  auto product =
      sum->getOperand(halfIsFirst ? 1 : 0).getDefiningOp<arith::MulIOp>();
  if (!product || !(halfIsFirst || isHalfOf(sum.getRhs(), op.getRhs())) ||
      !llvm::all_of(product->getOperands(), isNarrow))
    return;

  // Other shifts than 1 to 63 make poison here, and the expansion is exact for
  // all of those. Below 32, though, the result may not fit in an i32.
  Interval shifts = getConstantInterval(op.getRhs()).value_or(Interval{1, 63});
  auto dropsHighWord = [](Operation *user) {
    return isa<arith::TruncIOp>(user) &&
           getElementTypeOrSelf(user->getResult(0)).getIntOrFloatBitWidth() <=
               32;
  };
  if (shifts.least < 1 || shifts.greatest > 63 ||
      (shifts.least < 32 && !llvm::all_of(op->getUsers(), dropsHighWord)))
    return;

  OpBuilder builder(op);
  Site site{builder, op.getLoc(), {}};
  auto narrow = [&](Value value, unsigned bits) {
    return Lanes(site, value)
        .convertTo(builder.getIntegerType(bits))
        .getValue();
  };
  Value value = narrow(product.getLhs(), 32);
  Value multiplier = narrow(product.getRhs(), 32);
  auto rescale = tosa::ApplyScaleOp::create(
      builder, op.getLoc(), value.getType(), value, multiplier,
      narrow(op.getRhs(), 8), tosa::RoundingMode::SINGLE_ROUND);
  rescale->setAttr(shiftsAttrName, builder.getDenseI32ArrayAttr(
                                       {static_cast<int>(shifts.least),
                                        static_cast<int>(shifts.greatest)}));
  op.replaceAllUsesWith(
      Lanes(site, rescale).convertTo(builder.getI64Type()).getValue());
  op.erase();
}

void raiseWideRescales(Operation *root) { root->walk(raise); }

} // namespace armature::vmath
