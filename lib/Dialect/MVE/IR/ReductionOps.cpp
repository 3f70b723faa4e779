// Verifiers of the ops that work across lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/ReductionOps.h"

using namespace armature;
using namespace armature::mve;

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/ReductionOps.cpp.inc"

void MVEDialect::registerReductionOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/MVE/IR/ReductionOps.cpp.inc"
      >();
}

template <typename Op>
static LogicalResult verifyDot(Op op) {
  if (op.getIsUnsigned() && (op.getSubtract() || op.getExchange()))
    return op.emitOpError(
        "has `subtract` and `exchange` for signed lanes only");
  return success();
}

LogicalResult DotOp::verify() { return verifyDot(*this); }
LogicalResult LongDotOp::verify() { return verifyDot(*this); }
