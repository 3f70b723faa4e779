// A contraction in the one form that micro-kernels see.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_EMIT_CONTRACTION_PRODUCT_H
#define ARMATURE_EMIT_CONTRACTION_PRODUCT_H

#include "armature/Emit/Contraction/Ends.h"
#include "armature/Emit/Contraction/Factor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature {

/// A whole contraction, its batch dimensions aside, or one block of it:
///
///     for each row and column:
///       sum = start
///       for each run and depth:
///         sum += lhs[row, column, run, depth] * rhs[column, run, depth]
///       output = finish(sum)
///
/// Columns are the output's contiguous dimension. The reduced dimensions come
/// as `runs` stretches of `depth` evenly spaced elements: one for a matmul, and
/// one per row of a convolution's filter. There is at least one row and one
/// column, but there may be no runs or no depth.
struct Product {
  Index rows, columns, runs, depth;
  Factor lhs;
  /// Absent in pooling, where `kind` combines the elements of `lhs` alone.
  std::optional<Factor> rhs;
  vector::CombiningKind kind;
  Type accumulator;
  Ends ends;

  /// Whether the left factor is the same for all columns, as in a matmul, a
  /// dense convolution or a FIR filter. In the others, which are depthwise
  /// convolutions and pooling, each lane has its own.
  bool isDense() const { return rhs && lhs.columnStride.is(0); }

  /// The part from `origin` on, with the given sizes.
  Product slice(KernelBuilder &b, const Position &origin,
                const Position &sizes) const;
};

/// What planning assumes of a size: itself if known, else a fairly large one.
inline int64_t estimate(Index size) { return size.getConstantOr(256); }

} // namespace armature

#endif // ARMATURE_EMIT_CONTRACTION_PRODUCT_H
