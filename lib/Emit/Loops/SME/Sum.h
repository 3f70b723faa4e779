// A sum whose terms SME2 can add into ZA's vector groups.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_SME_SUM_H
#define ARMATURE_LIB_EMIT_LOOPS_SME_SUM_H

#include "../../../Kernels/SME/MatrixUnit.h"
#include "../LoopNest.h"

namespace armature::sme {

struct Sum {
  /// The vectors of a group, and the groups that ZA has at any length.
  static constexpr unsigned groupSize = 4, groups = 4;

  /// What is made of the elements `x` and `y` of the operands.
  enum class Term : uint8_t { Element, Square, Product, SquaredDifference };
  enum class Shape : uint8_t {
    /// The lanes run along a reduction loop, and are combined for each result.
    LongRows,
    /// The same, but a transposition combines those of a tile's height of rows.
    ManyRows,
    /// The lanes run along a parallel loop.
    Columns,
  };

  /// Its inputs are the term's one or two operands.
  LoopNest nest;
  Term term = Term::Element;
  /// Of narrow integers. If only one operand is unsigned, it is the first.
  bool firstUnsigned = false, secondUnsigned = false;
  Shape shape = Shape::LongRows;
  /// The inputs are contiguous along `vectorLoop`. With many rows, the output
  /// is along `rowLoop`.
  unsigned vectorLoop = 0, rowLoop = 0;
  /// With columns, the groups that run through the reduction together.
  unsigned width = 1;

  ArrayRef<Access> getInputs() const {
    return ArrayRef(nest.operands).drop_back();
  }
  const Access &getOutput() const { return nest.operands.back(); }
  Type getFactorType() const { return nest.operands.front().base.element; }
  Type getSumType() const { return getOutput().base.element; }
  /// Whether terms that are all -0.0 can occur, and so make a sum that is.
  bool keepsNegativeZero() const {
    return isa<FloatType>(getSumType()) &&
           (term == Term::Element || term == Term::Product);
  }
};

/// Runs within `MatrixUnit::enter`, on a unit of the sum's two types.
void emitSum(KernelBuilder &b, const MatrixUnit &unit, const Sum &sum);

} // namespace armature::sme

#endif // ARMATURE_LIB_EMIT_LOOPS_SME_SUM_H
