// Prepares constants for LLVM: cheap to hand over, and named for a linker
// script.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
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

/// LLVM emits a string in one step, and any other array an element at a time.
static void convertToBytes(LLVM::GlobalOp global) {
  constexpr size_t fewestBytes = 64 << 10;
  auto array = dyn_cast<LLVM::LLVMArrayType>(global.getGlobalType());
  Type element = array ? array.getElementType() : Type();
  if (!element || !element.isIntOrFloat() ||
      !llvm::is_contained({16U, 32U, 64U}, element.getIntOrFloatBitWidth()))
    return;
  size_t bytes = array.getNumElements() * element.getIntOrFloatBitWidth() / 8;
  if (bytes < fewestBytes)
    return;

  Type byte = IntegerType::get(global.getContext(), 8);
  auto type = RankedTensorType::get({static_cast<int64_t>(bytes)}, byte);
  Attribute value = global.getValueOrNull();
  if (auto resource = dyn_cast_if_present<DenseResourceElementsAttr>(value))
    global.setValueAttr(
        DenseResourceElementsAttr::get(type, resource.getRawHandle()));
  else if (auto dense = dyn_cast_if_present<DenseElementsAttr>(value);
           dense && dense.getRawData().size() == bytes)
    global.setValueAttr(
        DenseElementsAttr::getFromRawBuffer(type, dense.getRawData()));
  else
    return;
  global.setGlobalType(LLVM::LLVMArrayType::get(byte, bytes));
  global.setAlignment(global.getAlignment().value_or(16));
}

DenseMap<StringAttr, StringAttr> armature::findOwners(ModuleOp module) {
  DenseMap<StringAttr, StringAttr> owners;
  for (auto global : module.getOps<memref::GlobalOp>())
    if (global.getConstant() && global.isPrivate())
      owners[global.getSymNameAttr()] =
          dyn_cast_if_present<StringAttr>(global->removeAttr(ownerAttrName));
  return owners;
}

void armature::nameConstants(ModuleOp module,
                             const DenseMap<StringAttr, StringAttr> &owners) {
  SymbolTable symbols(module);
  DenseMap<StringAttr, StringAttr> names;
  DenseMap<StringAttr, unsigned> counts;
  module.walk([&](LLVM::AddressOfOp address) {
    StringAttr old = address.getGlobalNameAttr().getAttr();
    if (!owners.contains(old))
      return;
    StringAttr &name = names[old];
    if (!name) {
      StringAttr owner = owners.lookup(old);
      if (!owner)
        owner = address->getParentOfType<SymbolOpInterface>().getNameAttr();
      auto global = symbols.lookup<LLVM::GlobalOp>(old);
      Block::iterator place = std::next(global->getIterator());
      symbols.remove(global);
      global.setSymName(
          (owner.getValue() + ".weights" + Twine(counts[owner]++)).str());
      // A private symbol's prefix would become part of its section's name.
      global.setLinkage(LLVM::Linkage::Internal);
      name = symbols.insert(global, place);
    }
    address.setGlobalName(name);
  });
}

void armature::flattenGlobals(ModuleOp module) {
  for (auto global : module.getOps<LLVM::GlobalOp>()) {
    flatten(global);
    convertToBytes(global);
    if (global.getConstant() && global.getLinkage() == LLVM::Linkage::Private)
      global.setUnnamedAddr(LLVM::UnnamedAddr::Global);
  }
}
