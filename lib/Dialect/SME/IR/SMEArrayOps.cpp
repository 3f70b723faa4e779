// Verifies ops on array vectors and on ZT0.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpSupport.h"
#include "mlir/IR/Builders.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SME/IR/SMEArrayOps.cpp.inc"

using namespace armature;
using namespace armature::sme;

void SMEDialect::registerArrayOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SME/IR/SMEArrayOps.cpp.inc"
      >();
}

template <typename Op>
static LogicalResult verifyMemoryOp(Op op) {
  return verifyAddress(op, op.getBase().getType(), op.getIndices());
}

LogicalResult LoadVectorOp::verify() { return verifyMemoryOp(*this); }
LogicalResult StoreVectorOp::verify() { return verifyMemoryOp(*this); }
LogicalResult LoadTableOp::verify() { return verifyMemoryOp(*this); }
LogicalResult StoreTableOp::verify() { return verifyMemoryOp(*this); }

template <typename Op>
static LogicalResult verifyGroupOp(Op op) {
  return verifyVectorGroup(op, op.getVectors().getTypes());
}

LogicalResult ReadGroupOp::verify() { return verifyGroupOp(*this); }
LogicalResult WriteGroupOp::verify() { return verifyGroupOp(*this); }
LogicalResult AddGroupOp::verify() { return verifyGroupOp(*this); }
LogicalResult SubGroupOp::verify() { return verifyGroupOp(*this); }

/// The type as wide as what a lane selects.
template <typename Op>
static Type getLaneType(Op op) {
  if constexpr (llvm::is_one_of<Op, FmlaOp, FmlsOp, MlalOp>::value)
    return op.getInputType();
  else
    return op.getAccumulatorType();
}

template <typename Op>
static LogicalResult verifyProduct(Op op) {
  if (failed(verifyVectorGroup(op, op.getLhs().getTypes())) ||
      failed(verifyVectorGroup(op, op.getRhs().getTypes())))
    return failure();
  if (op.getLhs()[0].getType() != op.getRhs()[0].getType())
    return op.emitOpError("needs factors of one type");
  if (!op.getLane())
    return success();

  if (op.getRhs().size() != 1)
    return op.emitOpError("takes a lane only of a single right-hand vector");
  // Without a variant, the accumulator may be any type; that is reported later.
  if (!op.getVariant())
    return success();
  unsigned lanes = 128 / getLaneType(op).getIntOrFloatBitWidth();
  if (*op.getLane() >= lanes)
    return op.emitOpError("needs a lane from 0 to ") << lanes - 1;
  return success();
}

LogicalResult FmlaOp::verify() { return verifyProduct(*this); }
LogicalResult FmlsOp::verify() { return verifyProduct(*this); }
LogicalResult DotOp::verify() { return verifyProduct(*this); }
LogicalResult VdotOp::verify() { return verifyProduct(*this); }
LogicalResult MlalOp::verify() { return verifyProduct(*this); }

template <typename Op>
static LogicalResult verifyLookup(Op op, unsigned indexBits) {
  if (failed(verifyGroupOp(op)))
    return failure();
  unsigned elementBits =
      getElementTypeOrSelf(op.getVectors()[0]).getIntOrFloatBitWidth();
  if (elementBits > 32)
    return op.emitOpError("gives elements of at most 32 bits");
  size_t segments = elementBits / (indexBits * op.getVectors().size());
  if (segments == 0)
    return op.emitOpError("has too few indices for that many results");
  if (op.getSegment() >= segments)
    return op.emitOpError("needs a segment from 0 to ") << segments - 1;
  return success();
}

LogicalResult Luti2Op::verify() { return verifyLookup(*this, 2); }
LogicalResult Luti4Op::verify() { return verifyLookup(*this, 4); }
