// Converts to and from narrow floats and long integers with integer arithmetic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NarrowFloats.h"

#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/TypeUtilities.h"

using namespace armature;
using namespace mlir::arith;

namespace {
/// The fields and special encodings of a float type.
struct Format {
  explicit Format(FloatType type)
      : semantics(type.getFloatSemantics()),
        width(APFloat::getSizeInBits(semantics)),
        fractionBits(APFloat::semanticsPrecision(semantics) - 1),
        minExponent(APFloat::semanticsMinExponent(semantics)),
        signBit(uint64_t(1) << (width - 1)),
        largest(encode(APFloat::getLargest(semantics))),
        hasInfinity(APFloat::semanticsHasInf(semantics)),
        hasNaN(APFloat::semanticsHasNaN(semantics)),
        nan(hasNaN ? encode(APFloat::getQNaN(semantics)) : largest) {}

  static uint64_t encode(const APFloat &value) {
    return value.bitcastToAPInt().getZExtValue();
  }
  /// Some formats have no negative zero, and use its encoding for NaN.
  bool hasSignedZero() const { return nan != signBit; }

  const llvm::fltSemantics &semantics;
  unsigned width, fractionBits;
  int minExponent;
  uint64_t signBit, largest;
  bool hasInfinity, hasNaN;
  uint64_t nan;
};

/// Builds ops on the bits of wide floats.
struct BitBuilder {
  BitBuilder(ImplicitLocOpBuilder &b, Type floats)
      : b(b), floats(floats),
        bits(withElement(
            floats,
            b.getIntegerType(
                getElementTypeOrSelf(floats).getIntOrFloatBitWidth()))) {}

  Value splat(Type type, TypedAttr value) {
    auto shaped = dyn_cast<ShapedType>(type);
    return ConstantOp::create(
        b, shaped ? TypedAttr(DenseElementsAttr::get(shaped, value)) : value);
  }
  Value integer(uint64_t value) {
    Type element = getElementTypeOrSelf(bits);
    return splat(
        bits, b.getIntegerAttr(element,
                               APInt(element.getIntOrFloatBitWidth(), value)));
  }
  Value powerOfTwo(int exponent) {
    return splat(floats, b.getFloatAttr(getElementTypeOrSelf(floats),
                                        std::ldexp(1.0, exponent)));
  }
  template <typename Op>
  Value apply(Value value, uint64_t constant) {
    return b.createOrFold<Op>(value, integer(constant));
  }
  Value test(Value value, CmpIPredicate predicate, uint64_t constant) {
    return CmpIOp::create(b, predicate, value, integer(constant));
  }
  Value choose(Value condition, uint64_t constant, Value otherwise) {
    return SelectOp::create(b, condition, integer(constant), otherwise);
  }
  Value toBits(Value value) { return BitcastOp::create(b, bits, value); }
  Value toFloat(Value value) { return BitcastOp::create(b, floats, value); }

  ImplicitLocOpBuilder &b;
  Type floats, bits;
};
} // namespace

Value armature::widenToF32(ImplicitLocOpBuilder &b, Value narrow) {
  Format from(cast<FloatType>(getElementTypeOrSelf(narrow))),
      to(b.getF32Type());
  BitBuilder e(b, withElement(narrow.getType(), b.getF32Type()));
  Value bits = ExtUIOp::create(
      b, e.bits,
      BitcastOp::create(b, withElement(e.bits, b.getIntegerType(from.width)),
                        narrow));
  unsigned shift = to.fractionBits - from.fractionBits;
  if (from.minExponent == to.minExponent)
    return e.toFloat(e.apply<ShLIOp>(bits, shift));

  Value magnitude = e.apply<AndIOp>(bits, from.signBit - 1);
  Value normal = e.apply<AddIOp>(e.apply<ShLIOp>(magnitude, shift),
                                 uint64_t(from.minExponent - to.minExponent)
                                     << to.fractionBits);
  Value subnormal =
      MulFOp::create(b, UIToFPOp::create(b, e.floats, magnitude),
                     e.powerOfTwo(from.minExponent - int(from.fractionBits)));
  Value result = SelectOp::create(
      b, e.test(magnitude, CmpIPredicate::ult, 1 << from.fractionBits),
      e.toBits(subnormal), normal);
  result = e.choose(e.test(magnitude, CmpIPredicate::ugt, from.largest), to.nan,
                    result);
  if (from.hasInfinity)
    result = e.choose(e.test(magnitude, CmpIPredicate::eq, from.largest + 1),
                      to.largest + 1, result);
  result = OrIOp::create(b, result,
                         e.apply<ShLIOp>(e.apply<AndIOp>(bits, from.signBit),
                                         to.width - from.width));
  if (!from.hasSignedZero())
    result =
        e.choose(e.test(bits, CmpIPredicate::eq, from.nan), to.nan, result);
  return e.toFloat(result);
}

Value armature::roundToNarrow(ImplicitLocOpBuilder &b, Value wide,
                              FloatType type) {
  Format from(cast<FloatType>(getElementTypeOrSelf(wide))), to(type);
  BitBuilder e(b, wide.getType());
  Value bits = e.toBits(wide);
  Value magnitude = e.apply<AndIOp>(bits, from.signBit - 1);
  unsigned shift = from.fractionBits - to.fractionBits;
  Value isOdd = e.apply<AndIOp>(e.apply<ShRUIOp>(magnitude, shift), 1);
  Value result = e.apply<ShRUIOp>(
      AddIOp::create(
          b, e.apply<AddIOp>(magnitude, (uint64_t(1) << (shift - 1)) - 1),
          isOdd),
      shift);
  if (uint64_t rebias = to.minExponent - from.minExponent) {
    // Adding a power of two leaves a subnormal's rounded fraction in the low
    // bits.
    Value anchor = e.powerOfTwo(to.minExponent + int(shift));
    Value subnormal = SubIOp::create(
        b, e.toBits(AddFOp::create(b, e.toFloat(magnitude), anchor)),
        e.toBits(anchor));
    result = SelectOp::create(
        b,
        e.test(magnitude, CmpIPredicate::ult,
               (rebias + 1) << from.fractionBits),
        subnormal, e.apply<SubIOp>(result, rebias << to.fractionBits));
    result = e.choose(e.test(result, CmpIPredicate::ugt, to.largest),
                      to.hasInfinity ? to.largest + 1 : to.nan, result);
  }
  result = e.choose(e.test(magnitude, CmpIPredicate::ugt, from.largest + 1),
                    to.nan, result);
  Value sign = e.apply<ShRUIOp>(e.apply<AndIOp>(bits, from.signBit),
                                from.width - to.width);
  if (!to.hasSignedZero())
    sign = e.choose(e.test(result, CmpIPredicate::eq, 0), 0, sign);
  result = TruncIOp::create(b, withElement(e.bits, b.getIntegerType(to.width)),
                            OrIOp::create(b, result, sign));
  return BitcastOp::create(b, withElement(e.bits, type), result);
}

static Value resize(ImplicitLocOpBuilder &b, Value integer, Type type) {
  if (integer.getType() == type)
    return integer;
  if (getElementTypeOrSelf(integer).getIntOrFloatBitWidth() <
      getElementTypeOrSelf(type).getIntOrFloatBitWidth())
    return ExtUIOp::create(b, type, integer);
  return TruncIOp::create(b, type, integer);
}

Value armature::convertLongInteger(ImplicitLocOpBuilder &b, Value integer,
                                   bool isSigned, FloatType type,
                                   unsigned precision) {
  Format to(type);
  BitBuilder n(b, integer.getType()),
      e(b, withElement(integer.getType(), type));
  unsigned width = getElementTypeOrSelf(integer).getIntOrFloatBitWidth();
  Value magnitude = isSigned ? math::AbsIOp::create(b, integer) : integer;
  Value shift = n.apply<MaxSIOp>(
      SubIOp::create(b, n.integer(width - precision),
                     math::CountLeadingZerosOp::create(b, magnitude)),
      0);
  Value kept = ShRUIOp::create(b, magnitude, shift);
  Value isInexact = CmpIOp::create(b, CmpIPredicate::ne,
                                   ShLIOp::create(b, kept, shift), magnitude);
  kept = OrIOp::create(b, resize(b, kept, e.bits),
                       ExtUIOp::create(b, e.bits, isInexact));

  uint64_t bias = 1 - to.minExponent;
  Value exponent =
      e.apply<AddIOp>(e.apply<MinUIOp>(resize(b, shift, e.bits), bias), bias);
  Value result =
      MulFOp::create(b, SIToFPOp::create(b, e.floats, kept),
                     e.toFloat(e.apply<ShLIOp>(exponent, to.fractionBits)));
  if (!isSigned)
    return result;
  return SelectOp::create(b, n.test(integer, CmpIPredicate::slt, 0),
                          NegFOp::create(b, result), result);
}

Value armature::truncateToLongInteger(ImplicitLocOpBuilder &b, Value wide,
                                      Type type) {
  Format from(b.getF64Type());
  BitBuilder e(b, wide.getType()), n(b, type);
  Value bits = e.toBits(wide);
  uint64_t leadingBit = uint64_t(1) << from.fractionBits;
  Value digits =
      e.apply<OrIOp>(e.apply<AndIOp>(bits, leadingBit - 1), leadingBit);
  Value exponent = e.apply<ShRUIOp>(e.apply<AndIOp>(bits, from.signBit - 1),
                                    from.fractionBits);
  // The exponent at which the last digit is worth 1.
  Value whole = e.integer(1 - from.minExponent + from.fractionBits);
  Value right = e.apply<MaxSIOp>(SubIOp::create(b, whole, exponent), 0);
  Value left = e.apply<MaxSIOp>(SubIOp::create(b, exponent, whole), 0);
  digits = ShRUIOp::create(b, digits, e.apply<MinUIOp>(right, from.width - 1));
  Value magnitude =
      ShLIOp::create(b, resize(b, digits, type), resize(b, left, type));
  return SelectOp::create(b, e.test(bits, CmpIPredicate::slt, 0),
                          SubIOp::create(b, n.integer(0), magnitude),
                          magnitude);
}
