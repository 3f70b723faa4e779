// Infix notation for arithmetic on scalars or vectors of one shape.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lanes.h"

#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace armature::vmath {

using arith::CmpFPredicate;
using arith::CmpIPredicate;

bool Lanes::isFloat() const {
  return isa<FloatType>(getElementTypeOrSelf(value));
}

bool Lanes::isZero() const { return matchPattern(value, m_Zero()); }

Lanes Lanes::constant(double number) const {
  Type element = getElementTypeOrSelf(value);
  TypedAttr attribute;
  if (isFloat())
    attribute = FloatAttr::get(element, number);
  else
    attribute = IntegerAttr::get(element, APInt(element.getIntOrFloatBitWidth(),
                                                static_cast<int64_t>(number),
                                                /*isSigned=*/true,
                                                /*implicitTrunc=*/true));
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    attribute = DenseElementsAttr::get(vector, Attribute(attribute));
  return {*site,
          arith::ConstantOp::create(site->builder, site->loc, attribute)};
}

Lanes Lanes::convertTo(Type element) const {
  Type type = withElement(value.getType(), element);
  if (type == value.getType())
    return *this;
  if (isFloat() != isa<FloatType>(element))
    return isFloat() ? emit<arith::FPToSIOp>(type, value)
                     : emit<arith::SIToFPOp>(type, value);
  bool widens = element.getIntOrFloatBitWidth() >
                getElementTypeOrSelf(value).getIntOrFloatBitWidth();
  if (isFloat())
    return widens ? emit<arith::ExtFOp>(type, value)
                  : emit<arith::TruncFOp>(type, value);
  return widens ? emit<arith::ExtSIOp>(type, value)
                : emit<arith::TruncIOp>(type, value);
}

Lanes Lanes::asFloat() const {
  return emit<arith::BitcastOp>(
      withElement(value.getType(), site->builder.getF32Type()), value);
}

Lanes Lanes::asBits() const {
  return emit<arith::BitcastOp>(
      withElement(value.getType(), site->builder.getI32Type()), value);
}

template <typename Op>
static Lanes binary(Lanes x, Operand y) {
  return x.emit<Op>(x.getValue(), y.like(x));
}

template <typename FloatOp, typename IntegerOp>
static Lanes arithmetic(Lanes x, Operand y) {
  return x.isFloat() ? binary<FloatOp>(x, y) : binary<IntegerOp>(x, y);
}

Lanes operator-(Lanes x) {
  return x.isFloat() ? x.emit<arith::NegFOp>(x.getValue()) : 0 - x;
}
Lanes operator+(Lanes x, Operand y) {
  return arithmetic<arith::AddFOp, arith::AddIOp>(x, y);
}
Lanes operator-(Lanes x, Operand y) {
  return arithmetic<arith::SubFOp, arith::SubIOp>(x, y);
}
Lanes operator-(double x, Lanes y) { return y.constant(x) - y; }
Lanes operator*(Lanes x, Operand y) {
  return arithmetic<arith::MulFOp, arith::MulIOp>(x, y);
}
Lanes operator/(Lanes x, Operand y) { return binary<arith::DivFOp>(x, y); }
Lanes operator&(Lanes x, Operand y) { return binary<arith::AndIOp>(x, y); }
Lanes operator|(Lanes x, Operand y) { return binary<arith::OrIOp>(x, y); }
Lanes operator^(Lanes x, Operand y) { return binary<arith::XOrIOp>(x, y); }
Lanes operator<<(Lanes x, Operand y) { return binary<arith::ShLIOp>(x, y); }
Lanes operator>>(Lanes x, Operand y) { return binary<arith::ShRSIOp>(x, y); }
Lanes shiftInZeros(Lanes x, Operand y) { return binary<arith::ShRUIOp>(x, y); }

/// Upstream cannot lower arith's extended multiplies on scalable vectors.
template <typename Extend>
static Lanes mulHigh(Lanes x, Lanes y) {
  Type wide =
      withElement(x.getValue().getType(), x.getSite().builder.getI64Type());
  Lanes left = x.emit<Extend>(wide, x.getValue());
  return shiftInZeros(left * y.emit<Extend>(wide, y.getValue()), 32)
      .toInteger();
}
Lanes mulHighSigned(Lanes x, Lanes y) { return mulHigh<arith::ExtSIOp>(x, y); }
Lanes mulHighUnsigned(Lanes x, Lanes y) {
  return mulHigh<arith::ExtUIOp>(x, y);
}

Lanes compare(CmpFPredicate predicate, Lanes x, Operand y) {
  return x.emit<arith::CmpFOp>(predicate, x.getValue(), y.like(x));
}
Lanes compare(CmpIPredicate predicate, Lanes x, Operand y) {
  return x.emit<arith::CmpIOp>(predicate, x.getValue(), y.like(x));
}
static Lanes compare(CmpFPredicate floats, CmpIPredicate integers, Lanes x,
                     Operand y) {
  return x.isFloat() ? compare(floats, x, y) : compare(integers, x, y);
}
Lanes operator<(Lanes x, Operand y) {
  return compare(CmpFPredicate::OLT, CmpIPredicate::slt, x, y);
}
Lanes operator<=(Lanes x, Operand y) {
  return compare(CmpFPredicate::OLE, CmpIPredicate::sle, x, y);
}
Lanes operator>(Lanes x, Operand y) {
  return compare(CmpFPredicate::OGT, CmpIPredicate::sgt, x, y);
}
Lanes operator>=(Lanes x, Operand y) {
  return compare(CmpFPredicate::OGE, CmpIPredicate::sge, x, y);
}
Lanes equal(Lanes x, Operand y) {
  return compare(CmpFPredicate::OEQ, CmpIPredicate::eq, x, y);
}

Lanes select(Lanes condition, Lanes chosen, Operand otherwise) {
  return chosen.emit<arith::SelectOp>(condition.getValue(), chosen.getValue(),
                                      otherwise.like(chosen));
}
Lanes select(Lanes condition, double chosen, Lanes otherwise) {
  return select(condition, otherwise.constant(chosen), otherwise);
}

Lanes fma(Lanes x, Operand y, Operand addend) {
  Value factor = y.like(x);
  return x.emit<math::FmaOp>(x.getValue(), factor, addend.like(x));
}
Lanes abs(Lanes x) { return x.emit<math::AbsFOp>(x.getValue()); }
Lanes copySign(Lanes magnitude, Lanes sign) {
  if (magnitude.getPrimitives().hasDivideAndRoot)
    return binary<math::CopySignOp>(magnitude, sign);
  // LLVM would take MVE's lanes one by one.
  return (magnitude.asBits() | (sign.asBits() & signBit)).asFloat();
}

Lanes atLeast(Lanes x, double bound) {
  if (!x.isFloat() || x.getPrimitives().hasPropagatingMinMax)
    return arithmetic<arith::MaximumFOp, arith::MaxSIOp>(x, bound);
  return select(x < bound, bound, x);
}
Lanes atMost(Lanes x, double bound) {
  if (!x.isFloat() || x.getPrimitives().hasPropagatingMinMax)
    return arithmetic<arith::MinimumFOp, arith::MinSIOp>(x, bound);
  return select(x > bound, bound, x);
}

Lanes polynomial(Lanes x, ArrayRef<float> coefficients, double factor) {
  // Where addends are copied, the higher terms go in pairs: that halves the
  // copies. The first two stay in Horner's form, which rounds least.
  size_t left = coefficients.size() - 1;
  auto term = [&](size_t power) { return coefficients[power] * factor; };
  Lanes sum = x.constant(term(left));
  if (x.getPrimitives().copiesAddends && left >= 7) {
    Lanes square = x * x;
    if (left % 2 == 1)
      sum = fma(sum, x, term(--left));
    for (; left > 2; left -= 2)
      sum = fma(sum, square, fma(x, term(left - 1), term(left - 2)));
  }
  while (left > 0)
    sum = fma(sum, x, term(--left));
  return sum;
}

Lanes apply(Instruction instruction, ArrayRef<Lanes> operands) {
  Site &site = operands.front().getSite();
  OpBuilder &b = site.builder;
  auto shape = cast<VectorType>(operands.front().getValue().getType());
  bool scalable = shape.isScalable();
  int64_t registerLanes = 128 / shape.getElementTypeBitWidth();

  Value whole;
  for (int64_t at = 0; at < shape.getDimSize(0); at += registerLanes) {
    auto parts = llvm::map_to_vector(operands, [&](Lanes operand) -> Value {
      Value value = operand.getValue();
      auto type =
          VectorType::get(registerLanes, getElementTypeOrSelf(value), scalable);
      if (type == value.getType() || !isa<VectorType>(value.getType()))
        return value;
      if (scalable)
        return vector::ScalableExtractOp::create(b, site.loc, type, value, at);
      return vector::ExtractStridedSliceOp::create(b, site.loc, value, at,
                                                   registerLanes, 1);
    });
    Value part = instruction(b, site.loc, parts);
    if (shape.getDimSize(0) == registerLanes)
      return {site, part};
    if (!whole)
      whole = ub::PoisonOp::create(b, site.loc,
                                   shape.clone(getElementTypeOrSelf(part)));
    if (scalable)
      whole = vector::ScalableInsertOp::create(b, site.loc, part, whole, at);
    else
      whole =
          vector::InsertStridedSliceOp::create(b, site.loc, part, whole, at, 1);
  }
  return {site, whole};
}

} // namespace armature::vmath
