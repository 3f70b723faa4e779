// Verifiers of the widening and narrowing ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/ResizeOps.h"

using namespace armature;
using namespace armature::mve;

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/ResizeOps.cpp.inc"

void MVEDialect::registerResizeOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/MVE/IR/ResizeOps.cpp.inc"
      >();
}

LogicalResult ShiftNarrowOp::verify() {
  unsigned bits = getElementBits(getType());
  if (getAmount() < 1 || getAmount() > bits)
    return emitOpError("shifts by 1 to ") << bits << " bits";
  if (getToUnsigned() && !getSaturate())
    return emitOpError("needs `saturate` with `to_unsigned`");
  return success();
}
