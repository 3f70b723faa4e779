// What each vector unit offers to the math functions, beyond arith and math.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_MATH_PRIMITIVES_H
#define ARMATURE_LIB_MATH_PRIMITIVES_H

#include "armature/Namespace.h"
#include "mlir/IR/Builders.h"

namespace armature::vmath {

/// Emits one instruction on whole registers, of 32-bit lanes unless it says
/// otherwise.
using Instruction = Value (*)(OpBuilder &, Location, ValueRange operands);

/// A null instruction is one that the unit lacks.
struct Primitives {
  /// 2^(i / 64 - 127), from the low 14 bits of an integer i.
  Instruction expTable = nullptr;
  /// x * 2^n for an integer n, rounded once.
  Instruction scale = nullptr;
  /// 1 / sqrt(x) to 8 bits, and exact for zeros, infinity and NaN.
  Instruction rsqrtEstimate = nullptr;
  /// 1 / x to 8 bits, and 2 - x * y. Only where a division is slower than they.
  Instruction recipEstimate = nullptr;
  Instruction recipStep = nullptr;
  /// (a * b) >> 31, truncated or rounded.
  Instruction doublingMulHigh = nullptr;
  Instruction roundingDoublingMulHigh = nullptr;
  /// a << n, where a negative n shifts right and rounds halves up.
  Instruction roundingShift = nullptr;
  /// a << n, saturated, where a negative n shifts right and rounds down.
  Instruction saturatingShift = nullptr;
  /// (a + 1) >> 1 of 16-bit lanes, saturated to signed bytes. A unit that has
  /// this also has `saturatingShift`.
  Instruction halveToBytes = nullptr;

  /// a << n of an unsigned a, where a negative n shifts right.
  Instruction unsignedShift = nullptr;
  /// a + (b * r >> 31) for a scalar r, which is the last operand.
  Instruction addFraction = nullptr;
  /// a * b >> 31, rounded, plus a scalar. A unit that has this also has
  /// `saturatingShift` and `unsignedShift`.
  Instruction roundingFractionPlus = nullptr;

  bool hasDivideAndRoot = true;
  bool flushesDenormals = false;
  /// Whether one instruction gives a minimum or maximum that keeps NaNs.
  bool hasPropagatingMinMax = false;
  /// Whether each constant that a multiply-add adds costs a register copy.
  bool copiesAddends = false;
};

/// The primitives that code in the place of `op` may use on values shaped as
/// `type`.
Primitives getPrimitives(Operation *op, Type type);

} // namespace armature::vmath

#endif // ARMATURE_LIB_MATH_PRIMITIVES_H
