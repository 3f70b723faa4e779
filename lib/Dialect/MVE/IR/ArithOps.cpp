// Verifiers of the lane-wise arithmetic ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/ArithOps.h"

using namespace armature;
using namespace armature::mve;

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/ArithOps.cpp.inc"

void MVEDialect::registerArithOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/MVE/IR/ArithOps.cpp.inc"
      >();
}

LogicalResult RoundingShiftRightOp::verify() {
  unsigned bits = getElementBits(getType());
  if (getAmount() < 1 || getAmount() > bits)
    return emitOpError("shifts by 1 to ") << bits << " bits";
  return success();
}
