// Verifiers of the arithmetic on groups of vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/GroupOps.h"

#include "OpSupport.h"

using namespace armature;
using namespace armature::sve;

/// The second group has the type of the first, and so no text.
static ParseResult
parseLikeTypes(OpAsmParser &, ArrayRef<Type> first,
               ArrayRef<OpAsmParser::UnresolvedOperand> second,
               SmallVectorImpl<Type> &types) {
  types.assign(second.size(), first.front());
  return success();
}

static void printLikeTypes(OpAsmPrinter &, Operation *, TypeRange, ValueRange,
                           TypeRange) {}

static LogicalResult verifyLike(Operation *op, OperandRange group) {
  if (failed(verifyGroup(op, group.getTypes())) ||
      failed(verifyGroup(op, op->getOperandTypes())))
    return failure();
  if (!llvm::equal(group.getTypes(), op->getResultTypes()))
    return op->emitOpError(
        "needs a result like each vector of its first group");
  return success();
}

LogicalResult MaxMultiOp::verify() { return verifyLike(*this, getLhs()); }
LogicalResult MinMultiOp::verify() { return verifyLike(*this, getLhs()); }
LogicalResult AddMultiOp::verify() { return verifyLike(*this, getLhs()); }
LogicalResult RoundingShiftMultiOp::verify() {
  return verifyLike(*this, getLhs());
}
LogicalResult DoublingMulHighMultiOp::verify() {
  return verifyLike(*this, getLhs());
}
LogicalResult ClampMultiOp::verify() { return verifyLike(*this, getSources()); }

LogicalResult TruncateMultiOp::verify() {
  if (getSources().size() != 2 || !llvm::all_of(getSources(), [](Value source) {
        return getElementTypeOrSelf(source).isF32();
      }))
    return emitOpError("needs two vectors of f32");
  return success();
}

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/GroupOps.cpp.inc"

void SVEDialect::registerGroupOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SVE/IR/GroupOps.cpp.inc"
      >();
}
