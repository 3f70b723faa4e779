// The limits within which rewrites of float sums keep their accuracy.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Accuracy.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

using namespace armature;

/// So many roundings cost an f32 bias at most 3e-5 of itself. In a longer sum,
/// adding the bias last takes a negligible share of the time.
constexpr uint64_t mostTermsAfterBias = 512;

/// The trips that update each element of `output`. An unknown number is huge.
static uint64_t countTerms(OpOperand &output) {
  auto op = cast<linalg::LinalgOp>(output.getOwner());
  AffineMap map = op.getMatchingIndexingMap(&output);
  uint64_t terms = 1;
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!map.isFunctionOfDim(loop))
      terms = llvm::SaturatingMultiply<uint64_t>(
          terms, ShapedType::isDynamic(size) ? UINT64_MAX : size);
  return terms;
}

bool armature::needsWideSum(OpOperand &output) {
  Type sum = getElementTypeOrSelf(output.get());
  // CPUs compute bf16 in f32 anyway, so its short sums would gain nothing.
  return (sum.isF16() && countTerms(output) > mostF16Terms) ||
         (sum.isBF16() && countTerms(output) > 1);
}

bool armature::mayStartFromBias(OpOperand &output) {
  Type sum = getElementTypeOrSelf(output.get());
  return sum.isInteger() || (sum.getIntOrFloatBitWidth() >= 32 &&
                             countTerms(output) <= mostTermsAfterBias);
}

Value armature::resizeFloat(ImplicitLocOpBuilder &b, Value value,
                            Type element) {
  Type old = getElementTypeOrSelf(value), type = element;
  if (old == element)
    return value;
  if (auto vector = dyn_cast<VectorType>(value.getType()))
    type = vector.clone(element);
  if (old.getIntOrFloatBitWidth() < element.getIntOrFloatBitWidth())
    return b.createOrFold<arith::ExtFOp>(type, value);
  return arith::TruncFOp::create(b, type, value);
}
