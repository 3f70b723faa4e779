// Verifiers of the ops that multiply and accumulate.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/MultiplyOps.h"

#include "OpSupport.h"

using namespace armature;
using namespace armature::sve;

static bool isWideInteger(Value vector) {
  return getElementTypeOrSelf(vector).isInteger() && getElementBits(vector) > 8;
}

/// Checks that `lane` picks a part of a granule as wide as `unit`'s elements.
static LogicalResult verifyLane(Operation *op, std::optional<uint32_t> lane,
                                Value unit) {
  unsigned lanes = granuleBits / getElementBits(unit);
  if (lane && *lane >= lanes)
    return op->emitOpError("needs a lane below ") << lanes;
  return success();
}

LogicalResult FmaLaneOp::verify() {
  return verifyLane(*this, getLane(), getRhs());
}

LogicalResult DotOp::verify() { return verifyLane(*this, getLane(), getAcc()); }

LogicalResult FmaLongOp::verify() {
  return verifyLane(*this, getLane(), getRhs());
}

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/MultiplyOps.cpp.inc"

void SVEDialect::registerMultiplyOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SVE/IR/MultiplyOps.cpp.inc"
      >();
}
