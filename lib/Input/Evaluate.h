// Runs scalar ops at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_EVALUATE_H
#define ARMATURE_LIB_INPUT_EVALUATE_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

/// Evaluation makes an attribute of every value, so it suits only small
/// tensors, such as those with a value for each channel.
constexpr int64_t maxEvaluatedElements = 8192;

/// The values that scalar ops have reached.
class Evaluator {
public:
  void set(Value value, Attribute constant) { values[value] = constant; }
  /// Null unless `value` is a constant, or has been set or computed.
  Attribute get(Value value) const;
  /// Computes the result of `op`, which its folder may change.
  LogicalResult run(Operation &op);

private:
  DenseMap<Value, Attribute> values;
};

/// In a generic that finishes a reduction, turns what depends only on a few of
/// the loops' indices into constant tables: the divisors of a padded average.
LogicalResult tabulateIndexWork(linalg::GenericOp op,
                                PatternRewriter &rewriter);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_EVALUATE_H
