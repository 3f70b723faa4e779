// Verifiers and folds of the pointer ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/PointerOps.h"

#include "mlir/IR/Matchers.h"

#define GET_OP_CLASSES
#include "armature/Dialect/Armature/IR/PointerOps.cpp.inc"

using namespace armature;

void ArmatureDialect::registerPointerOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/Armature/IR/PointerOps.cpp.inc"
      >();
}

LogicalResult AddressOp::verify() {
  int64_t rank = getBase().getType().getRank();
  if (static_cast<int64_t>(getIndices().size()) != rank)
    return emitOpError("needs ") << rank << " indices";
  return success();
}

OpFoldResult AddressOp::fold(FoldAdaptor adaptor) {
  auto view = getBase().getDefiningOp<ViewOp>();
  if (view && matchPattern(getIndices().front(), m_Zero()))
    return view.getPointer();
  return {};
}

LogicalResult ViewOp::verify() {
  MemRefType type = getType();
  if (!type.isDynamicDim(0) || !type.getLayout().isIdentity() ||
      type.getMemorySpace())
    return emitOpError("must give a plain memref<?x...>");
  return success();
}
