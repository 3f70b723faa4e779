// Moves elements between the lanes of NEON or SVE registers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Shuffles.h"

#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

using namespace armature;

Value armature::pickLanes(KernelBuilder &b, Value x, Value y, int64_t count,
                          function_ref<int64_t(int64_t)> pick) {
  return b.createOrFold<vector::ShuffleOp>(
      x, y, llvm::map_to_vector(llvm::seq(count), pick));
}

static Value shuffleScalable(KernelBuilder &b, Shuffle kind, bool second,
                             Value x, Value y) {
  using sve::ShuffleKind;
  constexpr ShuffleKind kinds[][2] = {
      {ShuffleKind::Zip1, ShuffleKind::Zip2},
      {ShuffleKind::Unzip1, ShuffleKind::Unzip2},
      {ShuffleKind::Transpose1, ShuffleKind::Transpose2}};
  return sve::ShuffleOp::create(b, kinds[llvm::to_underlying(kind)][second], x,
                                y);
}

static Value shuffleFixed(KernelBuilder &b, Shuffle kind, bool second, Value x,
                          Value y, unsigned bits) {
  auto type = cast<VectorType>(x.getType());
  int64_t lanesEach = bits / type.getElementTypeBitWidth();
  int64_t elements = type.getNumElements() / lanesEach;
  auto pick = [&](int64_t element) {
    if (kind == Shuffle::Unzip)
      return 2 * element + second;
    int64_t source = element % 2 * elements;
    if (kind == Shuffle::Zip)
      return source + element / 2 + second * elements / 2;
    return source + element / 2 * 2 + second;
  };
  return pickLanes(b, x, y, type.getNumElements(), [&](int64_t lane) {
    return pick(lane / lanesEach) * lanesEach + lane % lanesEach;
  });
}

std::array<Value, 2> armature::shuffle(KernelBuilder &b, Shuffle kind, Value x,
                                       Value y, unsigned bits) {
  // A whole register gets lanes of `bits`, so that each half is one
  // instruction.
  auto type = cast<VectorType>(x.getType()), wide = type;
  unsigned own = type.getElementTypeBitWidth();
  if (own != bits && own * type.getNumElements() == 128)
    wide =
        VectorType::get(128 / bits, b.getIntegerType(bits), type.isScalable());
  x = b.createOrFold<vector::BitCastOp>(wide, x);
  y = b.createOrFold<vector::BitCastOp>(wide, y);
  auto half = [&](bool second) {
    return b.createOrFold<vector::BitCastOp>(
        type, type.isScalable() ? shuffleScalable(b, kind, second, x, y)
                                : shuffleFixed(b, kind, second, x, y, bits));
  };
  return {half(false), half(true)};
}

Values armature::zipAll(KernelBuilder &b, Values vectors) {
  unsigned bits = getElementTypeOrSelf(vectors[0]).getIntOrFloatBitWidth();
  size_t half = vectors.size() / 2;
  for (size_t round = 1; round < vectors.size(); round *= 2) {
    Values next;
    for (size_t i = 0; i < half; ++i)
      llvm::append_range(
          next, shuffle(b, Shuffle::Zip, vectors[i], vectors[i + half], bits));
    vectors = next;
  }
  return vectors;
}

Value armature::getHalf(KernelBuilder &b, Value whole, bool upper) {
  auto type = cast<VectorType>(whole.getType());
  int64_t lanes = type.getDimSize(0) / 2, first = upper ? lanes : 0;
  if (!type.isScalable())
    return vector::ExtractStridedSliceOp::create(b, whole, first, lanes, 1);
  type = VectorType::Builder(type).setDim(0, lanes);
  return vector::ScalableExtractOp::create(b, type, whole, first);
}

Value armature::concatenate(KernelBuilder &b, ValueRange parts) {
  if (parts.size() == 1)
    return parts.front();
  auto type = cast<VectorType>(parts.front().getType());
  int64_t lanes = type.getDimSize(0), at = 0;
  Value whole = ub::PoisonOp::create(
      b, VectorType(VectorType::Builder(type).setDim(0, lanes * parts.size())));
  for (Value part : parts) {
    if (type.isScalable())
      whole = vector::ScalableInsertOp::create(b, part, whole, at);
    else
      whole = vector::InsertStridedSliceOp::create(b, part, whole, at, 1);
    at += lanes;
  }
  return whole;
}

Value armature::fillRegister(KernelBuilder &b, Value vector) {
  auto type = cast<VectorType>(vector.getType());
  auto picks = llvm::to_vector(llvm::seq(type.getNumElements()));
  picks.resize(128 / type.getElementTypeBitWidth(),
               vector::ShuffleOp::kPoisonIndex);
  return b.createOrFold<vector::ShuffleOp>(vector, vector, picks);
}

/// The first round transposes each 2x2 block, the second each 2x2 block of such
/// blocks, and so on.
void armature::transposeSquare(KernelBuilder &b, MutableArrayRef<Value> rows) {
  size_t side = rows.size();
  auto type = cast<VectorType>(rows.front().getType());
  unsigned bits = type.getNumElements() * type.getElementTypeBitWidth() / side;
  for (size_t span = 1; span < side; span *= 2)
    for (size_t i = 0; i < side; ++i)
      if (!(i & span))
        std::tie(rows[i], rows[i + span]) = std::tuple_cat(shuffle(
            b, Shuffle::Transpose, rows[i], rows[i + span], span * bits));
}
