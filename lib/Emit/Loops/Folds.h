// Reductions whose terms may be combined lane by lane, and then across lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_FOLDS_H
#define ARMATURE_LIB_EMIT_LOOPS_FOLDS_H

#include "LoopNest.h"
#include "ScalarBody.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature {

/// How the terms of one output are combined.
struct Fold {
  vector::CombiningKind kind;
  Type type;
  /// The output, and the body's result that gives each term.
  unsigned output = 0;
  /// The terms are products, of that result and of `secondFactor`.
  std::optional<DotProduct> dot;
  unsigned secondFactor = 0;
  /// A float sum that must keep its order, in a scalar.
  bool isOrdered = false;

  /// The term that changes nothing.
  Value getIdentity(KernelBuilder &b) const;
  /// Whether taking a term twice changes nothing.
  bool isIdempotent() const;
  /// A partial result for no terms. `old` is the output's value, which either
  /// this or `finish` takes in.
  Value start(KernelBuilder &b, const VectorUnit &unit, VectorType shape,
              Value old) const;
  /// Takes in the active lanes of the body's `results`.
  Value add(KernelBuilder &b, const VectorUnit &unit, Value partial,
            ValueRange results, const ActiveLanes &active) const;
  /// The output's new value.
  Value finish(KernelBuilder &b, Values partials, Value old) const;
};

/// A body that yields each accumulator's term in place of its new value.
struct FoldedBody {
  ScalarBody body;
  SmallVector<Fold> folds;
};

/// Splits `body` into terms and folds, if all its accumulators allow that.
std::optional<FoldedBody>
findFolds(const ScalarBody &body, const LoopNest &nest, const VectorUnit &unit);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_FOLDS_H
