// Reductions whose terms may be combined lane by lane, and then across lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_REDUCTION_H
#define ARMATURE_LIB_KERNELS_SUPPORT_REDUCTION_H

#include "armature/Kernels/VectorUnit.h"

namespace armature {

/// How the terms of one output are combined. Each lane of a *partial result*
/// takes its own terms, and only `finish` brings the lanes together.
struct Reduction {
  vector::CombiningKind kind;
  Type type;
  /// The output, and the body's result that gives each term.
  unsigned output = 0;
  /// The terms are products, of that result and of `rhsResult`.
  std::optional<DotProduct> dot = {};
  unsigned rhsResult = 0;
  /// A float sum that must keep its order, in a scalar.
  bool isOrdered = false;
  /// An extreme that propagates NaN, on a unit whose own ignore it. A sum of
  /// squares runs beside it, which is NaN exactly if a term is.
  bool watchesNaN = false;
  /// The key of a search, in which a later key that is equal changes nothing.
  bool keepsFirst = false;

  static Reduction create(vector::CombiningKind kind, Type type,
                          unsigned output, const VectorUnit &unit);

  /// The term that changes nothing.
  Value getIdentity(KernelBuilder &b) const;
  /// The instruction with which a term joins a partial result.
  Task getStepTask() const;
  /// Whether taking a term twice changes nothing.
  bool isIdempotent() const;
  /// How many values make up a partial result.
  unsigned getStateSize() const { return watchesNaN ? 2 : 1; }
  /// A partial result for no terms. `old` is the output's value, which either
  /// this or `finish` takes in.
  Values start(KernelBuilder &b, const VectorUnit &unit, VectorType shape,
               Value old) const;
  /// Takes the active lanes of the body's `results` into a partial result.
  void add(KernelBuilder &b, const VectorUnit &unit,
           MutableArrayRef<Value> partial, ValueRange results,
           const ActiveLanes &active) const;
  /// The output's new value, from partial results that lie end to end.
  Value finish(KernelBuilder &b, ValueRange partials, Value old) const;
};

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_REDUCTION_H
