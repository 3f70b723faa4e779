// Tells the integer divisions that may only run where the program runs them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_DIVISION_H
#define ARMATURE_DIALECT_DIVISION_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Matchers.h"

namespace armature {

inline bool dividesIntegers(Operation *op) {
  return isa<arith::DivSIOp, arith::DivUIOp, arith::RemSIOp, arith::RemUIOp,
             arith::CeilDivSIOp, arith::CeilDivUIOp, arith::FloorDivSIOp>(op);
}

/// Whether `op` may divide by zero, or the least integer by -1. Upstream marks
/// remainders and `floordivsi` as pure, though LLVM leaves both undefined.
inline bool mayDivideByZero(Operation *op) {
  if (!dividesIntegers(op))
    return false;
  APInt divisor;
  return !matchPattern(op->getOperand(1), m_ConstantInt(&divisor)) ||
         divisor.isZero() || divisor.isAllOnes();
}

} // namespace armature

#endif // ARMATURE_DIALECT_DIVISION_H
