// Moves elements between the lanes of NEON or SVE registers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Shuffles.h"

#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;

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
  SmallVector<int64_t> picks;
  for (int64_t lane : llvm::seq(type.getNumElements()))
    picks.push_back(pick(lane / lanesEach) * lanesEach + lane % lanesEach);
  return vector::ShuffleOp::create(b, x, y, picks);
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
