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

DenseElementsAttr armature::pairNibbles(DenseElementsAttr codes,
                                        unsigned dimension) {
  SmallVector<int64_t> shape(codes.getType().getShape());
  int64_t size = shape[dimension], half = (size + 1) / 2;
  int64_t inner = computeProduct(ArrayRef(shape).drop_front(dimension + 1));
  shape[dimension] = half;
  std::vector<char> paired(computeProduct(shape));
  const char *from = codes.getRawData().data();
  int64_t step = codes.isSplat() ? 0 : 1;
  for (int64_t line : llvm::seq(codes.getNumElements() / inner)) {
    char *to = &paired[(line / size * half + line % size / 2) * inner];
    for (int64_t i = 0; i < inner; ++i, from += step)
      to[i] = char(to[i] | (*from & 15) << (line % size % 2 * 4));
  }
  return DenseElementsAttr::getFromRawBuffer(codes.getType().clone(shape),
                                             paired);
}

DenseElementsAttr armature::unpairNibbles(DenseElementsAttr pairs,
                                          unsigned dimension, bool highFirst) {
  SmallVector<int64_t> shape(pairs.getType().getShape());
  int64_t inner = computeProduct(ArrayRef(shape).drop_front(dimension + 1));
  shape[dimension] *= 2;
  std::vector<char> codes(computeProduct(shape));
  const char *from = pairs.getRawData().data();
  int64_t step = pairs.isSplat() ? 0 : 1;
  for (int64_t line : llvm::seq(pairs.getNumElements() / inner)) {
    char *low = &codes[(line * 2 + highFirst) * inner];
    char *high = &codes[(line * 2 + !highFirst) * inner];
    for (int64_t i = 0; i < inner; ++i, from += step) {
      low[i] = char(*from & 15);
      high[i] = char(uint8_t(*from) >> 4);
    }
  }
  return DenseElementsAttr::getFromRawBuffer(pairs.getType().clone(shape),
                                             codes);
}

std::optional<bool> armature::findNibbleSign(ArrayRef<char> codes) {
  auto [least, most] =
      std::minmax_element(codes.begin(), codes.end(),
                          [](char a, char b) { return int8_t(a) < int8_t(b); });
  bool isSigned = int8_t(*least) < 0;
  return int8_t(*least) >= -8 && int8_t(*most) < (isSigned ? 8 : 16)
             ? std::optional(isSigned)
             : std::nullopt;
}
