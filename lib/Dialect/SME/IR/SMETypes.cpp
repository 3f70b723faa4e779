// Handles to ZA, and the parts of it that they name.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/LLVMIR/LLVMTypes.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#define GET_TYPEDEF_CLASSES
#include "armature/Dialect/SME/IR/SMETypes.cpp.inc"

MLIR_DEFINE_EXPLICIT_TYPE_ID(armature::sme::ZAResource)
MLIR_DEFINE_EXPLICIT_TYPE_ID(armature::sme::ZT0Resource)

using namespace armature;
using namespace armature::sme;

void SMEDialect::registerTypes() {
  addTypes<
#define GET_TYPEDEF_LIST
#include "armature/Dialect/SME/IR/SMETypes.cpp.inc"
      >();
}

VectorType TileType::getSliceType() const {
  if (getElementBits() == 128)
    return VectorType::get({2}, IntegerType::get(getContext(), 64), {true});
  return VectorType::get({getMinSlices()}, getElementType(), {true});
}

VectorType TileType::getMaskType() const {
  return sme::getMaskType(getSliceType());
}

bool sme::isFullRegister(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || vector.getRank() != 1 || !vector.isScalable())
    return false;
  Type element = vector.getElementType();
  return (element.isSignlessInteger() ||
          isa<Float16Type, BFloat16Type, Float32Type, Float64Type>(element)) &&
         llvm::is_contained({2, 4, 8, 16}, vector.getDimSize(0)) &&
         vector.getDimSize(0) * vector.getElementTypeBitWidth() == 128;
}

VectorType sme::getMaskType(Type vector) {
  return cast<VectorType>(vector).clone(
      IntegerType::get(vector.getContext(), 1));
}

bool sme::dependsOnVectorLength(Type type) {
  if (type.isIntOrIndexOrFloat())
    return false;
  auto isScalable = [](Type part) {
    if (auto vector = dyn_cast<VectorType>(part))
      return vector.isScalable();
    if (auto extension = dyn_cast<LLVM::LLVMTargetExtType>(part))
      return extension.getExtTypeName() == "aarch64.svcount";
    // The `sve` dialect's types are predicates.
    return isHandle(part) || part.getDialect().getNamespace() == "sve";
  };
  return type
      .walk([&](Type part) {
        return isScalable(part) ? WalkResult::interrupt()
                                : WalkResult::advance();
      })
      .wasInterrupted();
}

std::optional<unsigned> sme::getTileNumber(Value tile) {
  if (auto alloc = tile.getDefiningOp<AllocTileOp>())
    return alloc.getNumber();
  if (auto view = tile.getDefiningOp<TileViewOp>())
    return view.getNumber();
  return std::nullopt;
}

std::optional<uint16_t> sme::getFootprint(Value handle) {
  auto type = dyn_cast<TileType>(handle.getType());
  if (!type)
    return wholeArray;
  std::optional<unsigned> number = getTileNumber(handle);
  if (!number)
    return std::nullopt;
  unsigned footprint = 0;
  for (unsigned part = *number; part < 16; part += type.getTileCount())
    footprint |= 1U << part;
  return footprint;
}
