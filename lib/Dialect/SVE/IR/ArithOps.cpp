// Verifiers of the saturating, rounding and narrowing ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/ArithOps.h"

#include "OpSupport.h"

using namespace armature;
using namespace armature::sve;

static LogicalResult verifyWidths(Operation *op, Value narrow, Value wide,
                                  unsigned ratio) {
  if (getElementBits(wide) != ratio * getElementBits(narrow))
    return op->emitOpError("needs wide elements of ")
           << ratio << " times the bits of the narrow ones";
  return success();
}

static LogicalResult verifyShift(Operation *op, uint32_t shift, uint32_t least,
                                 Value result) {
  if (shift < least || shift > getElementBits(result))
    return op->emitOpError("needs a shift from 1 to ")
           << getElementBits(result);
  return success();
}

LogicalResult RoundingShiftRightOp::verify() {
  return verifyShift(*this, getShift(), 1, getResult());
}

LogicalResult NarrowOp::verify() {
  if (failed(verifyWidths(*this, getResult(), getSource(), 2)))
    return failure();
  return verifyShift(*this, getShift(), 0, getResult());
}

LogicalResult NarrowMultiOp::verify() {
  if (failed(verifyGroup(*this, getOperandTypes())))
    return failure();
  Value source = getSources().front();
  if (getNumOperands() == 2 && getElementBits(source) != 32)
    return emitOpError("narrows two vectors only from i32");
  return verifyWidths(*this, getResult(), source, getNumOperands());
}

LogicalResult AddPairsOp::verify() {
  return verifyWidths(*this, getSource(), getAcc(), 2);
}

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/ArithOps.cpp.inc"

void SVEDialect::registerArithOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SVE/IR/ArithOps.cpp.inc"
      >();
}
