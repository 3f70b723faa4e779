// Recognises products whose groups are scaled, and reads their operands.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScaledGroups.h"

using namespace mlir;
using namespace armature;

/// The sum of a longer group could pass 31 bits.
constexpr int64_t longestGroup = 32768;

std::optional<ScaledGroups> ScaledGroups::find(const KernelQuery &query) {
  const Product &whole = query.product;
  if (!whole.encoding || query.strictFp || !whole.isDense() ||
      !whole.outerK.is(1) || !whole.accumulator.isF32() ||
      !whole.lhs.getElementType().isInteger(8))
    return std::nullopt;
  const Encoding &encoding = *whole.encoding;
  int64_t k = whole.k.getConstantOr(0);
  std::optional<uint8_t> flips = encoding.findFlips();
  ScaledGroups found{encoding.group ? encoding.group : k,
                     encoding.pairs == Encoding::None ? 1 : 2,
                     encoding.hasConstantCodes,
                     encoding.parameters.size() == 2};
  if (!flips || k == 0 || found.group % tripK || k % found.group ||
      found.group > longestGroup || encoding.parameters.size() > 2 ||
      (found.hasRowScales && !encoding.parameters.back().nStride.is(0)))
    return std::nullopt;
  if (found.isPacked)
    return found;

  if (!whole.rhs->kStride.is(1) || encoding.pairs == Encoding::N ||
      encoding.highFirst)
    return std::nullopt;
  found.flips = *flips;
  return found;
}

Product ScaledGroups::getIntegers(Product whole) {
  whole.rhs->base.element = whole.lhs.getElementType();
  whole.rhs->isUnsigned = false;
  whole.accumulator = IntegerType::get(whole.accumulator.getContext(), 32);
  return whole;
}

Value ScaledGroups::getIntegers(KernelBuilder &b, Value bytes,
                                bool high) const {
  Type type = bytes.getType();
  bytes = b.createOrFold<arith::XOrIOp>(bytes, b.integer(type, flips));
  if (codesPerByte == 1)
    return bytes;
  if (high)
    return arith::AndIOp::create(b, bytes, b.integer(type, 0xF0));
  return arith::ShLIOp::create(b, bytes, b.integer(type, 4));
}

static Value loadAsF32(KernelBuilder &b, const VectorUnit &unit, Pointer first,
                       Index stride, const Columns &lanes) {
  Value loaded = unit.loadStrided(b, lanes.type.cloneWith({}, first.element),
                                  first, stride, lanes.active);
  return convertElements(b, loaded, b.getF32Type(), /*isUnsigned=*/false);
}

Value ScaledGroups::loadScales(KernelBuilder &b, const VectorUnit &unit,
                               const Product &block, Index number,
                               const Columns &columns) {
  const Operand &scales = block.encoding->parameters.front();
  return loadAsF32(b, unit, scales.getAddress(b, {0, columns.first, 0, number}),
                   scales.nStride, columns);
}

Value ScaledGroups::loadRowScales(KernelBuilder &b, const VectorUnit &unit,
                                  const Product &block, Index number,
                                  const Columns &rows) {
  const Operand &scales = block.encoding->parameters.back();
  return loadAsF32(b, unit, scales.getAddress(b, {rows.first, 0, 0, number}),
                   scales.mAxes.getStride(), rows);
}
