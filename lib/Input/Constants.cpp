// Reads and rearranges constant tensors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Constants.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

ArrayRef<char> armature::getStoredBytes(Attribute attr) {
  if (auto resource = dyn_cast_or_null<DenseResourceElementsAttr>(attr))
    return resource.getData();
  if (auto dense = dyn_cast_or_null<DenseElementsAttr>(attr))
    return dense.getRawData();
  return {};
}

std::optional<ArrayRef<char>> armature::getConstantData(Value value) {
  ElementsAttr attr;
  if (!matchPattern(value, m_Constant(&attr)) ||
      !attr.getElementType().isIntOrFloat())
    return std::nullopt;
  ArrayRef<char> data = getStoredBytes(attr);
  unsigned bits = attr.getElementType().getIntOrFloatBitWidth();
  if (bits % 8 || data.empty() ||
      data.size() != size_t(attr.getNumElements()) * (bits / 8))
    return std::nullopt;
  return data;
}

ElementsAttr armature::findViewedConstant(Value buffer, SymbolTable &symbols) {
  while (isa_and_nonnull<memref::CastOp, memref::CollapseShapeOp,
                         memref::ExpandShapeOp, memref::SubViewOp,
                         memref::TransposeOp>(buffer.getDefiningOp()))
    buffer = buffer.getDefiningOp()->getOperand(0);
  auto reference = buffer.getDefiningOp<memref::GetGlobalOp>();
  auto global = reference
                    ? symbols.lookup<memref::GlobalOp>(reference.getName())
                    : nullptr;
  return global ? global.getConstantInitValue() : nullptr;
}

DenseElementsAttr armature::getDenseConstant(Value value) {
  if (DenseElementsAttr dense; matchPattern(value, m_Constant(&dense)))
    return dense;
  std::optional<ArrayRef<char>> data = getConstantData(value);
  return data ? DenseElementsAttr::getFromRawBuffer(
                    cast<ShapedType>(value.getType()), *data)
              : nullptr;
}

/// Copies the elements that `shape` and `strides` select, in order.
static char *gather(const char *from, char *to, ArrayRef<int64_t> shape,
                    ArrayRef<int64_t> strides, size_t bytes) {
  int64_t size = shape[0], stride = strides[0];
  if (shape.size() > 1) {
    for (int64_t i = 0; i < size; ++i)
      to = gather(from + i * stride, to, shape.drop_front(),
                  strides.drop_front(), bytes);
    return to;
  }
  for (int64_t i = 0; i < size; ++i, from += stride, to += bytes)
    std::memcpy(to, from, bytes);
  return to;
}

DenseElementsAttr armature::gatherConstant(RankedTensorType type,
                                           ArrayRef<char> data, int64_t first,
                                           ArrayRef<int64_t> steps) {
  int64_t bytes = type.getElementTypeBitWidth() / 8;
  SmallVector<char> result;
  result.resize_for_overwrite(type.getNumElements() * bytes);
  const char *from = data.data() + first * bytes;
  if (steps.empty())
    std::copy_n(from, bytes, result.begin());
  else
    gather(
        from, result.data(), type.getShape(),
        llvm::map_to_vector(steps, [&](int64_t step) { return step * bytes; }),
        bytes);
  return DenseElementsAttr::getFromRawBuffer(type, result);
}

DenseElementsAttr armature::transposeConstant(RankedTensorType type,
                                              ArrayRef<char> data,
                                              ArrayRef<int64_t> permutation) {
  return gatherConstant(
      type.clone(applyPermutation(type.getShape(), permutation)), data, 0,
      applyPermutation(computeStrides(type.getShape()), permutation));
}
