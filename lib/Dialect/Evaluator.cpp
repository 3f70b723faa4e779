// Runs scalar ops at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Evaluator.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

#include <cmath>

using namespace armature;

Attribute Evaluator::get(Value value) const {
  Attribute constant = values.lookup(value);
  if (!constant)
    matchPattern(value, m_Constant(&constant));
  return constant;
}

LogicalResult Evaluator::run(Operation &op) {
  auto operands = llvm::map_to_vector(op.getOperands(),
                                      [&](Value value) { return get(value); });
  if (op.getNumResults() != 1 ||
      !isa<arith::ArithDialect, math::MathDialect>(op.getDialect()) ||
      llvm::is_contained(operands, nullptr))
    return failure();
  Attribute result;
  SmallVector<OpFoldResult> folded;
  if (auto rsqrt = dyn_cast<math::RsqrtOp>(op);
      rsqrt && isa<FloatAttr>(operands[0]))
    result = FloatAttr::get(
        rsqrt.getType(),
        1 / std::sqrt(cast<FloatAttr>(operands[0]).getValueAsDouble()));
  else if (succeeded(op.fold(operands, folded)) && !folded.empty())
    result = isa<Value>(folded[0]) ? get(cast<Value>(folded[0]))
                                   : cast<Attribute>(folded[0]);
  if (!isa_and_present<IntegerAttr, FloatAttr>(result))
    return failure();
  set(op.getResult(0), result);
  return success();
}
