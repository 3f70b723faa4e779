// Syntax and verifiers of the loads and stores.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/MemoryOps.h"

#include "OpSupport.h"

using namespace armature;
using namespace armature::sve;

/// A group's types, and that of its optional mask, which they imply.
static ParseResult
parseMaskedGroup(OpAsmParser &parser, SmallVectorImpl<Type> &types,
                 const std::optional<OpAsmParser::UnresolvedOperand> &mask,
                 Type &maskType) {
  if (parseGroup(parser, types))
    return failure();
  if (mask)
    maskType = getMaskType(types.front());
  return success();
}

static void printMaskedGroup(OpAsmPrinter &printer, Operation *op,
                             TypeRange types, Value, Type) {
  printGroup(printer, op, types);
}

template <typename Op>
static LogicalResult verifyAddress(Op op) {
  MemRefType base = op.getBase().getType();
  if (static_cast<int64_t>(op.getIndices().size()) != base.getRank())
    return op.emitOpError("needs ") << base.getRank() << " indices";
  if (!base.isStrided() || !base.isLastDimUnitStride())
    return op.emitOpError("needs a memref whose last dimension has stride 1");
  return success();
}

template <typename Op>
static LogicalResult verifyGroupAccess(Op op, Value mask = nullptr) {
  TypeRange types = op.getVectors().getTypes();
  if (failed(verifyGroup(op, types)))
    return failure();
  if (mask && mask.getType() != getMaskType(types.front()))
    return op.emitOpError("needs a mask with one lane per structure");
  return verifyAddress(op);
}

LogicalResult LoadMultiOp::verify() { return verifyGroupAccess(*this); }

LogicalResult StoreMultiOp::verify() { return verifyGroupAccess(*this); }

LogicalResult LoadQuadOp::verify() { return verifyAddress(*this); }

LogicalResult LoadInterleavedOp::verify() {
  return verifyGroupAccess(*this, getMask());
}

LogicalResult StoreInterleavedOp::verify() {
  return verifyGroupAccess(*this, getMask());
}

#define GET_OP_CLASSES
#include "armature/Dialect/SVE/IR/MemoryOps.cpp.inc"

void SVEDialect::registerMemoryOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SVE/IR/MemoryOps.cpp.inc"
      >();
}
