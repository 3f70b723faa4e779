// Makes large constants cheap to hand to LLVM.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"

using namespace armature;

/// LLVM builds an array of arrays one row at a time, and a filter's rows are
/// short. A flat array is one copy.
static void flatten(LLVM::GlobalOp global) {
  auto value = dyn_cast_if_present<ElementsAttr>(global.getValueOrNull());
  if (!value || !isa<RankedTensorType>(value.getType()))
    return;
  Type element = global.getGlobalType();
  while (auto array = dyn_cast<LLVM::LLVMArrayType>(element))
    element = array.getElementType();
  if (!element.isIntOrFloat() || element == global.getGlobalType())
    return;

  auto type =
      RankedTensorType::get({value.getNumElements()}, value.getElementType());
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(value)) {
    global.setValueAttr(
        DenseResourceElementsAttr::get(type, resource.getRawHandle()));
  } else if (auto dense = dyn_cast<DenseElementsAttr>(value)) {
    dense = dense.reshape(type);
    if (type.getElementType().isIndex())
      dense = dense.mapValues(element, [&](const APInt &index) {
        return index.trunc(element.getIntOrFloatBitWidth());
      });
    global.setValueAttr(dense);
  } else {
    return;
  }
  global.setGlobalType(
      LLVM::LLVMArrayType::get(element, type.getNumElements()));
}

void armature::flattenGlobals(ModuleOp module) {
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    flatten(global);
    if (global.getConstant() && global.getLinkage() == LLVM::Linkage::Private)
      global.setUnnamedAddr(LLVM::UnnamedAddr::Global);
  }
}
