// Verifiers of the loads and stores.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/MemoryOps.h"

using namespace armature;
using namespace armature::mve;

/// Adds the element's width and the shift that turns an offset into bytes.
static void addOffsetScale(IntrinsicCall &call, MemRefType memory,
                           bool unscaled) {
  unsigned bits = memory.getElementTypeBitWidth();
  call.addImmediate(bits);
  call.addImmediate(unscaled ? 0 : llvm::Log2_32(bits / 8));
}

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/MemoryOps.cpp.inc"

void MVEDialect::registerMemoryOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/MVE/IR/MemoryOps.cpp.inc"
      >();
}

/// Checks an access to `op`'s memref from a register of type `lanes`. If
/// `resizes`, the instruction can extend or truncate integers.
template <typename Op>
static LogicalResult verifyAccess(Op op, VectorType lanes, bool resizes) {
  MemRefType memory = op.getBase().getType();
  if (static_cast<int64_t>(op.getIndices().size()) != memory.getRank())
    return op.emitOpError("needs ") << memory.getRank() << " indices";
  if (!memory.isStrided() || !memory.isLastDimUnitStride())
    return op.emitOpError("needs a memref whose last dimension has stride 1");

  Type element = memory.getElementType(), lane = lanes.getElementType();
  if (element == lane)
    return success();
  if (!resizes)
    return op.emitOpError("needs lanes of the memref's element type");
  if (!element.isInteger() || !lane.isInteger() || lane.isInteger(64) ||
      getElementBits(element) > getElementBits(lane))
    return op.emitOpError("cannot keep elements of ")
           << element << " in lanes of " << lane
           << ": only integers widen, to at most 32 bits";
  return success();
}

LogicalResult LoadOp::verify() {
  return verifyAccess(*this, getType(), /*resizes=*/true);
}

LogicalResult StoreOp::verify() {
  return verifyAccess(*this, getValue().getType(), /*resizes=*/true);
}

LogicalResult GatherOp::verify() {
  return verifyAccess(*this, getType(), /*resizes=*/true);
}

LogicalResult ScatterOp::verify() {
  return verifyAccess(*this, getValue().getType(), /*resizes=*/true);
}

LogicalResult Load2Op::verify() {
  return verifyAccess(*this, getField0().getType(), /*resizes=*/false);
}

LogicalResult Load4Op::verify() {
  return verifyAccess(*this, getField0().getType(), /*resizes=*/false);
}

LogicalResult Store2Op::verify() {
  return verifyAccess(*this, getField0().getType(), /*resizes=*/false);
}

LogicalResult Store4Op::verify() {
  return verifyAccess(*this, getField0().getType(), /*resizes=*/false);
}
