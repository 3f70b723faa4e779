// Bounds the sizes of buffers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/BufferSize.h"

#include "armature/Dialect/SVE/IR/SVEBase.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/InferIntRangeInterface.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace armature;

/// The range of an integer, from its operands' to a limited depth.
static ConstantIntRanges inferRange(Value value,
                                    DenseMap<Value, ConstantIntRanges> &known,
                                    unsigned depth) {
  if (auto found = known.find(value); found != known.end())
    return found->second;
  unsigned width = ConstantIntRanges::getStorageBitwidth(value.getType());
  ConstantIntRanges range = ConstantIntRanges::maxRange(width);
  auto op = value.getDefiningOp<InferIntRangeInterface>();
  if (value.getDefiningOp<vector::VectorScaleOp>()) {
    range = ConstantIntRanges::fromUnsigned(APInt(width, 1),
                                            APInt(width, sve::maxVScale));
  } else if (op && depth) {
    auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
      return IntegerValueRange(inferRange(operand, known, depth - 1));
    });
    op.inferResultRangesFromOptional(
        operands, [&](Value result, const IntegerValueRange &inferred) {
          if (result == value && !inferred.isUninitialized())
            range = inferred.getValue();
        });
  }
  known.try_emplace(value, range);
  return range;
}

static std::optional<uint64_t> getUpperBound(Value size) {
  constexpr unsigned maxDepth = 32;
  DenseMap<Value, ConstantIntRanges> known;
  ConstantIntRanges range = inferRange(size, known, maxDepth);
  // A size is never negative, so either reading bounds it.
  uint64_t bound =
      std::min<uint64_t>(range.umax().getLimitedValue(),
                         std::max<int64_t>(range.smax().getSExtValue(), 0));
  FailureOr<int64_t> affine = ValueBoundsConstraintSet::computeConstantBound(
      presburger::BoundType::UB, size, nullptr, /*closedUB=*/true);
  if (succeeded(affine))
    bound = std::min<uint64_t>(bound, std::max<int64_t>(*affine, 0));
  return bound <= INT32_MAX / 2 ? std::optional(bound) : std::nullopt;
}

std::optional<uint64_t> armature::getMaxBytes(Operation *allocation) {
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  if (!type.getLayout().isIdentity())
    return std::nullopt;
  uint64_t bytes = getElementBytes(type.getElementType(), allocation);
  unsigned nextOperand = 0;
  for (int64_t size : type.getShape()) {
    std::optional<uint64_t> bound =
        ShapedType::isStatic(size)
            ? std::optional<uint64_t>(size)
            : getUpperBound(allocation->getOperand(nextOperand++));
    if (!bound)
      return std::nullopt;
    bytes = llvm::SaturatingMultiply(bytes, *bound);
  }
  return bytes;
}
