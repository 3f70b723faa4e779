// Infix notation for arithmetic on scalars or vectors of one shape.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_MATH_LANES_H
#define ARMATURE_LIB_MATH_LANES_H

#include "Primitives.h"
#include "mlir/Dialect/Arith/IR/Arith.h"

#include <limits>

namespace armature::vmath {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double notANumber = std::numeric_limits<double>::quiet_NaN();
constexpr int32_t signBit = std::numeric_limits<int32_t>::min();
constexpr int mantissaBits = 23;

/// Where an expansion's ops go, and what they may be.
struct Site {
  OpBuilder &builder;
  Location loc;
  Primitives primitives;
};

/// A value whose operators emit ops. Floats round at every operator: nothing
/// carries a fast-math flag, so compensated sums survive LLVM.
class Lanes {
public:
  Lanes(Site &site, Value value) : site(&site), value(value) {}

  Site &getSite() const { return *site; }
  Value getValue() const { return value; }
  const Primitives &getPrimitives() const { return site->primitives; }
  bool isFloat() const;
  /// Whether this is the integer constant 0.
  bool isZero() const;

  /// A constant of this type.
  Lanes constant(double number) const;
  Lanes convertTo(Type element) const;
  /// Numeric conversions between f32 and signed i32.
  Lanes toFloat() const { return convertTo(site->builder.getF32Type()); }
  Lanes toInteger() const { return convertTo(site->builder.getI32Type()); }
  /// The same 32 bits as the other kind of number.
  Lanes asFloat() const;
  Lanes asBits() const;

  template <typename Op, typename... Arguments>
  Lanes emit(Arguments... arguments) const {
    return {*site, site->builder.createOrFold<Op>(site->loc, arguments...)};
  }

private:
  Site *site;
  Value value;
};

/// A value, or a number that takes the type of the value beside it.
class Operand {
public:
  Operand(Lanes lanes) : value(lanes.getValue()) {}
  Operand(double number) : number(number) {}
  Value like(Lanes peer) const {
    return value ? value : peer.constant(number).getValue();
  }

private:
  Value value;
  double number = 0;
};

Lanes operator-(Lanes x);
Lanes operator+(Lanes x, Operand y);
Lanes operator-(Lanes x, Operand y);
Lanes operator-(double x, Lanes y);
Lanes operator*(Lanes x, Operand y);
Lanes operator/(Lanes x, Operand y);
Lanes operator&(Lanes x, Operand y);
Lanes operator|(Lanes x, Operand y);
Lanes operator^(Lanes x, Operand y);
Lanes operator<<(Lanes x, Operand y);
/// Keeps the sign.
Lanes operator>>(Lanes x, Operand y);
Lanes shiftInZeros(Lanes x, Operand y);
/// The high half of a 64-bit product.
Lanes mulHighSigned(Lanes x, Lanes y);
Lanes mulHighUnsigned(Lanes x, Lanes y);

/// Comparisons are signed, and false for NaN.
Lanes operator<(Lanes x, Operand y);
Lanes operator<=(Lanes x, Operand y);
Lanes operator>(Lanes x, Operand y);
Lanes operator>=(Lanes x, Operand y);
Lanes equal(Lanes x, Operand y);
Lanes compare(arith::CmpFPredicate predicate, Lanes x, Operand y);
Lanes compare(arith::CmpIPredicate predicate, Lanes x, Operand y);
Lanes select(Lanes condition, Lanes chosen, Operand otherwise);
Lanes select(Lanes condition, double chosen, Lanes otherwise);

/// x * y + addend, rounded once.
Lanes fma(Lanes x, Operand y, Operand addend);
Lanes abs(Lanes x);
/// For a `magnitude` that is not negative.
Lanes copySign(Lanes magnitude, Lanes sign);
/// These keep NaNs.
Lanes atLeast(Lanes x, double bound);
Lanes atMost(Lanes x, double bound);

/// The polynomial with `coefficients` (constant term first) times `factor`.
Lanes polynomial(Lanes x, ArrayRef<float> coefficients, double factor = 1);

/// Runs `instruction` on each register's worth of the operands, or on all of a
/// scalar.
Lanes apply(Instruction instruction, ArrayRef<Lanes> operands);

} // namespace armature::vmath

#endif // ARMATURE_LIB_MATH_LANES_H
