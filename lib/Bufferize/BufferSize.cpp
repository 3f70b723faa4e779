// Bounds the sizes of buffers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/BufferSize.h"

#include "armature/Input/SizeFacts.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace armature;

std::optional<uint64_t> armature::getUpperBound(Value size, Operation *at) {
  ConstantIntRanges range = inferRange(size, at);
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

uint64_t armature::getStaticBytes(MemRefType type, Operation *op) {
  uint64_t bytes = getElementBytes(type.getElementType(), op);
  for (int64_t size : type.getShape())
    if (ShapedType::isStatic(size))
      bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  return bytes;
}

std::optional<uint64_t> armature::getMaxBytes(Operation *allocation) {
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  if (!type.getLayout().isIdentity())
    return std::nullopt;
  uint64_t bytes = getStaticBytes(type, allocation);
  for (Value size : allocation->getOperands()) {
    std::optional<uint64_t> bound = getUpperBound(size, allocation);
    if (!bound)
      return std::nullopt;
    bytes = llvm::SaturatingMultiply(bytes, *bound);
  }
  return bytes;
}

ByteCounter::ByteCounter(ImplicitLocOpBuilder &b, Operation *op)
    : b(b), type(b.getIntegerType(8 * getElementBytes(b.getIndexType(), op))) {}

Value ByteCounter::get(uint64_t bytes) {
  APInt count(type.getWidth(),
              std::min(bytes, llvm::maxUIntN(type.getWidth())));
  return arith::ConstantOp::create(b, b.getIntegerAttr(type, count));
}

Value ByteCounter::add(Value lhs, Value rhs) {
  Value room = b.createOrFold<arith::XOrIOp>(rhs, get(UINT64_MAX));
  return b.createOrFold<arith::AddIOp>(
      b.createOrFold<arith::MinUIOp>(lhs, room), rhs);
}

Value ByteCounter::multiply(uint64_t bytes, ValueRange sizes) {
  // An overflow is not final, as a later size may be zero.
  Value total = get(bytes);
  for (Value size : sizes) {
    auto product = arith::MulUIExtendedOp::create(
        b, total, arith::IndexCastOp::create(b, type, size));
    Value fits = arith::CmpIOp::create(b, arith::CmpIPredicate::eq,
                                       product.getHigh(), get(0));
    total = arith::SelectOp::create(b, fits, product.getLow(), get(UINT64_MAX));
  }
  return total;
}

Value ByteCounter::isValid(Value bytes) {
  return arith::CmpIOp::create(b, arith::CmpIPredicate::sge, bytes, get(0));
}
