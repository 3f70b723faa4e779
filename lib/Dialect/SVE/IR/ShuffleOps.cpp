// Syntax, verifiers and folds of the shuffles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/ShuffleOps.h"

#include "OpSupport.h"

using namespace armature;
using namespace armature::sve;

LogicalResult ShuffleOp::verify() {
  bool isReverse = getKind() == ShuffleKind::Reverse;
  bool isSplice = getKind() == ShuffleKind::Splice;
  if (isReverse == static_cast<bool>(getRhs()))
    return emitOpError("takes one vector to reverse, and two otherwise");
  if (getQuad() && (isReverse || isSplice || !isDataRegister(getType())))
    return emitOpError("moves granules only to zip, unzip or transpose data");
  if (!isSplice && getOffset() != 0)
    return emitOpError("takes an offset only to splice");
  int64_t lanes = cast<VectorType>(getType()).getNumElements();
  if (getSignedOffset() < -lanes || getSignedOffset() >= lanes)
    return emitOpError("needs an offset from ")
           << -lanes << " to " << lanes - 1
           << ", which the shortest vector holds";
  return success();
}

OpFoldResult ShuffleOp::fold(FoldAdaptor) {
  if (getKind() == ShuffleKind::Splice && getOffset() == 0)
    return getLhs();
  auto inner = getLhs().getDefiningOp<ShuffleOp>();
  if (inner && getKind() == ShuffleKind::Reverse &&
      inner.getKind() == getKind())
    return inner.getLhs();
  return {};
}

LogicalResult ShuffleMultiOp::verify() {
  if (!llvm::equal(getOperandTypes(), getResultTypes()))
    return emitOpError("needs results like its operands");
  return verifyGroup(*this, getOperandTypes());
}

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/ShuffleOps.cpp.inc"

void SVEDialect::registerShuffleOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SVE/IR/ShuffleOps.cpp.inc"
      >();
}
