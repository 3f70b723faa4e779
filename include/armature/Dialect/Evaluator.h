// Runs scalar ops at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_EVALUATOR_H
#define ARMATURE_DIALECT_EVALUATOR_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"

namespace armature {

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

} // namespace armature

#endif // ARMATURE_DIALECT_EVALUATOR_H
