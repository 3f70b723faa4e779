// Quantises the sums of an integer product without a detour through floats.
// Whatever constant scales, biases and clamps stand between the two come to
//
//     code = clamp(round(a * sum + b) + zero point)
//
// for each channel, and that is a fixed-point rescale of `sum + b / a`. The
// result can differ by one step where `a * sum + b` is near a tie.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantization.h"

#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/Matchers.h"

#include <valarray>

using namespace armature;
using linalg::GenericOp;

namespace {
/// The code as a function of `x`, which moves back through the body.
struct Quantizer {
  Value x;
  double low, high, zeroPoint = 0;
  bool rounds = false;
  /// One element for each of `channels`, or one for all while that is null.
  std::valarray<double> a = {1}, b = {0};
  OpOperand *channels = nullptr;

  LogicalResult stepBack();

private:
  std::optional<std::valarray<double>> read(Value value);
  LogicalResult clamp(double bound, bool isLower);
};
} // namespace

static std::optional<double> getNumber(Value value) {
  APFloat number(0.0);
  return matchPattern(value, m_ConstantFloat(&number)) && number.isFinite()
             ? std::optional(number.convertToDouble())
             : std::nullopt;
}

/// The elements of `value` for each channel, if they are constant.
std::optional<std::valarray<double>> Quantizer::read(Value value) {
  if (std::optional<double> number = getNumber(value))
    return std::valarray(*number, a.size());
  // The product of two scales may still be in the body.
  if (auto product = value.getDefiningOp<arith::MulFOp>()) {
    Value table = product.getLhs(), factor = product.getRhs();
    if (!getNumber(factor))
      std::swap(table, factor);
    auto elements = getNumber(factor) ? read(table) : std::nullopt;
    return elements
               ? std::optional(std::valarray(*elements * *getNumber(factor)))
               : std::nullopt;
  }
  OpOperand *input = getInputOf(value);
  DenseElementsAttr table = input ? getDenseConstant(input->get()) : nullptr;
  if (!table || table.empty() || !isCovered(*input) ||
      getLoopsOf(*input).count() > 1 ||
      (channels && getLoopsOf(*input) != getLoopsOf(*channels)))
    return std::nullopt;
  if (!channels) {
    channels = input;
    a = std::valarray(a[0], table.size());
    b = std::valarray(b[0], table.size());
  }
  std::valarray<double> elements(table.size());
  llvm::copy(table.getValues<float>(), std::begin(elements));
  return elements;
}

LogicalResult Quantizer::clamp(double bound, bool isLower) {
  if (channels || !(a[0] > 0))
    return failure();
  double code = a[0] * bound + b[0];
  if (!rounds && code != std::trunc(code))
    return failure();
  code = std::clamp(std::nearbyint(code) + zeroPoint, low, high);
  (isLower ? low : high) = code;
  return success();
}

LogicalResult Quantizer::stepBack() {
  Operation *op = x.getDefiningOp();
  if (!op || op->getNumOperands() == 0)
    return failure();
  x = op->getOperand(0);
  Value other = op->getOperands().back();
  if (isa<math::RoundEvenOp>(op)) {
    zeroPoint = std::exchange(b[0], 0);
    return success(!std::exchange(rounds, true) && !channels && a[0] == 1 &&
                   zeroPoint == std::trunc(zeroPoint) &&
                   std::abs(zeroPoint) <= UINT8_MAX);
  }
  if (isa<arith::MaximumFOp, arith::MaxNumFOp, arith::MinimumFOp,
          arith::MinNumFOp>(op))
    return getNumber(other)
               ? clamp(*getNumber(other),
                       isa<arith::MaximumFOp, arith::MaxNumFOp>(op))
               : failure();
  if (auto select = dyn_cast<arith::SelectOp>(op)) {
    bool boundIsFirst = getNumber(select.getTrueValue()).has_value();
    x = select->getOperand(boundIsFirst ? 2 : 1);
    std::optional<double> bound =
        getNumber(select->getOperand(boundIsFirst ? 1 : 2));
    auto test = select.getCondition().getDefiningOp<arith::CmpFOp>();
    if (!bound || !test || test.getLhs() != x ||
        getNumber(test.getRhs()) != bound)
      return failure();
    auto givesBound = [&](double side) {
      return arith::applyCmpPredicate(test.getPredicate(), APFloat(side),
                                      APFloat(0.0)) == boundIsFirst;
    };
    return givesBound(-1) != givesBound(1) ? clamp(*bound, givesBound(-1))
                                           : failure();
  }

  if (!isa<arith::AddFOp, arith::SubFOp, arith::MulFOp, arith::DivFOp>(op))
    return failure();
  auto constants = read(other);
  if (!constants && op->hasTrait<OpTrait::IsCommutative>())
    constants = read(std::exchange(x, other));
  if (!constants)
    return failure();
  if (isa<arith::AddFOp>(op))
    b += a * *constants;
  else if (isa<arith::SubFOp>(op))
    b -= a * *constants;
  else if (isa<arith::MulFOp>(op))
    a *= *constants;
  else
    a /= *constants;
  return success();
}

/// The i32 sum that `real` converts, if a bias cannot make it wrap.
static Value getBoundedSum(Value real) {
  auto convert = real.getDefiningOp<arith::SIToFPOp>();
  OpOperand *input = convert ? getInputOf(convert.getIn()) : nullptr;
  Operation *product =
      input ? skipReshapes(input->get()).getDefiningOp() : nullptr;
  return product && product->hasAttr(boundedSumsAttrName) ? convert.getIn()
                                                          : nullptr;
}

static LogicalResult rescaleSums(RewriterBase &rewriter, GenericOp op,
                                 Operation *convert) {
  bool isUnsigned = isa<arith::FPToUIOp>(convert);
  Quantizer q{convert->getOperand(0), isUnsigned ? 0.0 : INT8_MIN,
              isUnsigned ? UINT8_MAX + 0.0 : INT8_MAX};
  while (!getBoundedSum(q.x))
    if (failed(q.stepBack()))
      return failure();

  // A bias that is no whole number of sums may move a code by this much.
  constexpr double mostBiasError = 1.0 / 16;
  SmallVector<int64_t> biases, multipliers, shifts;
  for (auto [a, b] : llvm::zip_equal(q.a, q.b)) {
    double bias = std::nearbyint(b / a);
    if (!q.rounds || !(a > 0 && a < 1 && std::abs(bias) < 0x1p30 &&
                       std::abs(b - a * bias) <= mostBiasError))
      return failure();
    constexpr int longestShift = 62;
    int shift = std::min(30 - std::ilogb(a), longestShift);
    biases.push_back(int64_t(bias));
    multipliers.push_back(
        std::min<int64_t>(std::llround(std::ldexp(a, shift)), INT32_MAX));
    shifts.push_back(shift);
  }

  ImplicitLocOpBuilder b(convert->getLoc(), convert);
  AffineMap map =
      b.getMultiDimIdentityMap(op.getNumLoops())
          .dropResults(q.channels
                           ? ~getLoopsOf(*q.channels)
                           : llvm::SmallBitVector(op.getNumLoops(), true));
  auto number = [&](double value, unsigned bits = 32) -> Value {
    return arith::ConstantIntOp::create(b, int64_t(value), bits);
  };
  auto lookUp = [&](ArrayRef<int64_t> table, unsigned bits) -> Value {
    if (llvm::all_equal(table))
      return number(double(table.front()), bits);
    auto elements = llvm::map_to_vector(
        table, [&](int64_t n) { return APInt(bits, n, /*isSigned=*/true); });
    auto type =
        RankedTensorType::get(int64_t(table.size()), b.getIntegerType(bits));
    OpBuilder outside(op);
    return appendInput(
        rewriter, op,
        arith::ConstantOp::create(outside, op.getLoc(),
                                  DenseElementsAttr::get(type, elements)),
        map);
  };
  Value code =
      b.createOrFold<arith::AddIOp>(getBoundedSum(q.x), lookUp(biases, 32));
  Value multiplier = lookUp(multipliers, 32);
  code = tosa::ApplyScaleOp::create(b, b.getI32Type(), code, multiplier,
                                    lookUp(shifts, 8),
                                    tosa::RoundingMode::SINGLE_ROUND);
  code = b.createOrFold<arith::AddIOp>(code, number(q.zeroPoint));
  code = arith::MaxSIOp::create(b, code, number(q.low));
  code = arith::MinSIOp::create(b, code, number(q.high));
  rewriter.replaceAllUsesWith(convert->getResult(0),
                              arith::TruncIOp::create(b, b.getI8Type(), code));
  return success();
}

/// Lets `divide` multiply by its divisor's reciprocal. That of a denormal would
/// overflow, so both operands are then raised first.
static void allowReciprocal(arith::DivFOp divide) {
  if (std::optional<double> scale = getNumber(divide.getRhs())) {
    if (!std::isnormal(float(1 / *scale)))
      return;
  } else {
    ImplicitLocOpBuilder b(divide.getLoc(), divide);
    auto number = [&](float value) -> Value {
      return arith::ConstantOp::create(b, b.getF32FloatAttr(value));
    };
    Value size = math::AbsFOp::create(b, divide.getRhs());
    Value isTiny = arith::CmpFOp::create(b, arith::CmpFPredicate::OLT, size,
                                         number(0x1p-126F));
    Value raised = number(0x1p64F);
    Value factor = arith::SelectOp::create(b, isTiny, raised, number(1));
    for (OpOperand &operand : divide->getOpOperands())
      operand.set(arith::MulFOp::create(b, operand.get(), factor));
  }
  divide.setFastmath(divide.getFastmath() | arith::FastMathFlags::arcp);
}

/// Rounds by adding a float whose last bit counts ones, which leaves the code
/// in the low bits. That is exact, and saves the two slowest instructions:
///
///     before:  convert(clamp(round(x) + z, low, high))
///     after:   bits(clamp(x, low - z, high - z) + 1.5 * 2^23) + z
static void roundByAdding(Operation *convert) {
  Value x = convert->getOperand(0), zeroPoint;
  SmallVector<Operation *, 2> clamps;
  std::array<bool, 2> isBounded = {};
  for (Operation *step = x.getDefiningOp();
       isa_and_present<arith::MaximumFOp, arith::MaxNumFOp, arith::MinimumFOp,
                       arith::MinNumFOp>(step);
       step = x.getDefiningOp()) {
    if (!getNumber(step->getOperand(1)) || !holdsBytes(step->getOperand(1)))
      return;
    isBounded[isa<arith::MaximumFOp, arith::MaxNumFOp>(step)] = true;
    clamps.push_back(step);
    x = step->getOperand(0);
  }
  if (auto add = x.getDefiningOp<arith::AddFOp>()) {
    zeroPoint = add.getRhs();
    x = add.getLhs();
    if (!x.getDefiningOp<math::RoundEvenOp>())
      std::swap(x, zeroPoint);
  }
  auto round = x.getDefiningOp<math::RoundEvenOp>();
  if (!round || !isBounded[0] || !isBounded[1] ||
      (zeroPoint && !holdsBytes(zeroPoint)))
    return;

  ImplicitLocOpBuilder b(convert->getLoc(), convert);
  auto number = [&](float value) -> Value {
    return arith::ConstantOp::create(b, b.getF32FloatAttr(value));
  };
  auto toCode = [&](Value real) {
    real = b.createOrFold<arith::AddFOp>(real, number(0x1.8p23F));
    return b.createOrFold<arith::TruncIOp>(
        b.getI8Type(), b.createOrFold<arith::BitcastOp>(b.getI32Type(), real));
  };
  zeroPoint = zeroPoint ? zeroPoint : number(0);
  x = round.getOperand();
  for (Operation *clamp : llvm::reverse(clamps)) {
    Value bound =
        b.createOrFold<arith::SubFOp>(clamp->getOperand(1), zeroPoint);
    Operation *moved = b.clone(*clamp);
    moved->setOperands({x, bound});
    x = moved->getResult(0);
  }
  Value code = toCode(x);
  convert->getResult(0).replaceAllUsesWith(
      b.createOrFold<arith::AddIOp>(code, toCode(zeroPoint)));
}

void armature::simplifyQuantizers(RewriterBase &rewriter, GenericOp op) {
  if (!op.hasPureTensorSemantics())
    return;
  for (Operation &convert : *op.getBody()) {
    if (!isa<arith::FPToSIOp, arith::FPToUIOp>(convert) ||
        !convert.getResult(0).getType().isInteger(8) ||
        !convert.getOperand(0).getType().isF32() ||
        succeeded(rescaleSums(rewriter, op, &convert)))
      continue;
    for (Operation *step : BodySlice(op, convert.getOperand(0)).ops)
      if (auto divide = dyn_cast<arith::DivFOp>(step);
          divide && divide.getType().isF32() &&
          llvm::all_of(divide->getUsers(), llvm::IsaPred<math::RoundEvenOp>))
        allowReciprocal(divide);
    roundByAdding(&convert);
  }
}
