// Recomputes the integers of a linalg body in fewer bits.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_SELECT_LOOPS_INTEGERNARROWER_H
#define ARMATURE_LIB_SELECT_LOOPS_INTEGERNARROWER_H

#include "armature/Kernels/VectorUnit.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"

namespace armature {

/// Front ends widen to 32 or 64 bits, compute, clamp and truncate. Often the
/// same result comes from narrow lanes, with a saturating op for the clamp.
/// Attempts leave dead ops behind.
class IntegerNarrower {
public:
  IntegerNarrower(linalg::LinalgOp op, const VectorUnit &unit)
      : op(op), unit(unit), b(op.getLoc(), op.getContext()) {}

  /// Narrows what feeds each truncation, comparison, conversion and load.
  void narrowAll();

  /// The low `bits` of `value`, computed with no wider lanes; or null.
  Value narrow(Value value, unsigned bits);
  /// Whether extending its low `bits` always gives `value` back.
  bool fits(Value value, unsigned bits, bool isUnsigned);

private:
  ConstantIntRanges getRange(Value value);
  unsigned getWidth(Value value) const;
  /// The operands of `wide`, which may be null, narrowed if they all fit `bits`
  /// as unsigned, or else as signed; and which of the two.
  std::pair<Values, bool> narrowFitting(Operation *wide, unsigned bits);
  bool allFit(ValueRange values, unsigned bits, bool isUnsigned) {
    return llvm::all_of(values,
                        [&](Value v) { return fits(v, bits, isUnsigned); });
  }
  Values narrowEach(ValueRange values, unsigned bits);
  Value rebuild(Operation *wide, unsigned bits);
  /// Idioms whose middle is wider than their ends. Each gives null on others.
  Value halveSum(Operation *shift, unsigned bits);
  Value measureDistance(Operation *magnitude, unsigned bits);
  Value saturate(Operation *clamp, unsigned bits);
  Value saturateCore(Operation *wide, unsigned bits, bool isUnsigned);
  void narrowOperands(Operation *user, unsigned bits);

  linalg::LinalgOp op;
  const VectorUnit &unit;
  KernelBuilder b;
  DenseMap<Value, ConstantIntRanges> ranges;
  DenseMap<std::pair<Value, unsigned>, Value> narrowed;
};

} // namespace armature

#endif // ARMATURE_LIB_SELECT_LOOPS_INTEGERNARROWER_H
