// Unrolls the ops that move elements, each stated as where a result's element
// comes from.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

#include <numeric>

using namespace armature;
using namespace armature::sve;
using arith::CmpIPredicate;

static Position toPosition(RowBuilder &b, ArrayRef<OpFoldResult> steps) {
  return llvm::map_to_vector<4>(steps, [&](OpFoldResult step) {
    // A static -1 means poison, for which any element will do.
    std::optional<int64_t> known = getConstantIntValue(step);
    return known ? b.index(std::max<int64_t>(*known, 0)) : cast<Value>(step);
  });
}

static Position toPosition(RowBuilder &b, ArrayAttr steps) {
  return toPosition(b, getAsOpFoldResult(steps));
}

static Value unroll(RowBuilder &b, vector::BroadcastOp op) {
  auto source = dyn_cast<VectorType>(op.getSourceType());
  b.byLane &= source && source.isScalable();
  return b.generate(op.getType(), [&](const Position &position) {
    if (!source)
      return op.getSource();
    Position from(ArrayRef(position).take_back(source.getRank()));
    for (auto [step, size, isScalable] :
         llvm::zip(from, source.getShape(), source.getScalableDims()))
      if (size == 1 && !isScalable)
        step = b.index(0);
    return b.at(op.getSource(), from);
  });
}

static Value unroll(RowBuilder &b, vector::TransposeOp op) {
  return b.generate(op.getType(), [&](const Position &position) {
    Position from(position.size());
    for (auto [step, dim] : llvm::zip(position, op.getPermutation()))
      from[dim] = step;
    return b.at(op.getVector(), from);
  });
}

static Value unroll(RowBuilder &b, vector::ExtractOp op) {
  Position prefix = toPosition(b, op.getMixedPosition());
  return b.generate(op.getType(), [&](const Position &position) {
    Position from = prefix;
    from.append(position);
    return b.at(op.getSource(), from);
  });
}

static Value unroll(RowBuilder &b, vector::ExtractStridedSliceOp op) {
  Position offsets = toPosition(b, op.getOffsets());
  return b.generate(op.getType(), [&](const Position &position) {
    Position from = position;
    for (auto [step, offset] : llvm::zip(from, offsets))
      if (step)
        step = b.binary<arith::AddIOp>(step, offset);
    return b.at(op.getSource(), from);
  });
}

/// Writes `block` over the trailing dimensions of `dest`, at `offsets`.
static Value insertBlock(RowBuilder &b, Value block,
                         TypedValue<VectorType> dest, Position offsets) {
  VectorType type = dest.getType();
  auto blockType = dyn_cast<VectorType>(block.getType());
  int64_t leading = type.getRank() - (blockType ? blockType.getRank() : 0);
  offsets.resize(type.getRank(), b.index(0));

  return b.generate(type, [&](const Position &position) {
    Value old = b.at(dest, position), inside, onlyLane;
    Position from;
    for (auto [dim, step, offset] : llvm::enumerate(position, offsets)) {
      int64_t blockDim = static_cast<int64_t>(dim) - leading;
      Value relative = step ? b.binary<arith::SubIOp>(step, offset) : step;
      if (blockDim >= 0)
        from.push_back(relative);
      if (step)
        inside = b.both(
            inside, b.compare(CmpIPredicate::ult, relative,
                              blockDim < 0 ? b.index(1)
                                           : b.getSize(blockType, blockDim)));
      else if (blockDim < 0)
        onlyLane = offset;
    }
    if (inside && isZeroInteger(inside))
      return old;
    Value part = b.at(block, from);
    return b.select(inside, onlyLane ? b.withLane(old, onlyLane, part) : part,
                    old);
  });
}

static Value unroll(RowBuilder &b, vector::InsertOp op) {
  return insertBlock(b, op.getValueToStore(), op.getDest(),
                     toPosition(b, op.getMixedPosition()));
}

static Value unroll(RowBuilder &b, vector::InsertStridedSliceOp op) {
  return insertBlock(b, op.getValueToStore(), op.getDest(),
                     toPosition(b, op.getOffsets()));
}

/// The lane at which a part starts, whose position scales if the part does.
static Value getStart(RowBuilder &b, VectorType part, uint64_t position) {
  Value start = b.index(static_cast<int64_t>(position));
  if (!part.isScalable())
    return start;
  Value vscale = b.getSize(VectorType::get(1, b.getI1Type(), true), 0);
  return b.binary<arith::MulIOp>(vscale, start);
}

static Value unroll(RowBuilder &b, vector::ScalableExtractOp op) {
  Value start = getStart(b, op.getType(), op.getPos());
  b.byLane = true;
  return b.generate(op.getType(), [&](const Position &position) {
    return b.at(op.getSource(), b.binary<arith::AddIOp>(position[0], start));
  });
}

static Value unroll(RowBuilder &b, vector::ScalableInsertOp op) {
  b.byLane = true;
  return insertBlock(b, op.getValueToStore(), op.getDest(),
                     {getStart(b, op.getSourceVectorType(), op.getPos())});
}

static int64_t getRowLanes(VectorType type) {
  return getRowType(type).getDimSize(0);
}

/// Joins or splits rows that have no padding.
static Value regroupRows(RowBuilder &b, vector::ShapeCastOp op) {
  VectorType row = getRowType(op.getType());
  int64_t from = getBaseLanes(op.getSourceVectorType());
  int64_t to = row.getDimSize(0), filled = 0;
  SmallVector<Value> rows;
  for (Value source : b.getRows(op.getSource())) {
    if (from > to) {
      for (int64_t start = 0; start < from; start += to)
        rows.push_back(
            vector::ScalableExtractOp::create(b, row, source, start));
      continue;
    }
    if (filled == 0)
      rows.push_back(b.zero(row));
    rows.back() =
        vector::ScalableInsertOp::create(b, source, rows.back(), filled);
    filled = (filled + from) % to;
  }
  return b.fromRows(op.getType(), rows);
}

static Value unroll(RowBuilder &b, vector::ShapeCastOp op) {
  VectorType from = op.getSourceVectorType(), to = op.getType();
  auto getLaneStride = [](VectorType type) {
    return llvm::product_of(
        type.getShape().drop_front(getScalableDim(type) + 1));
  };
  if (getBaseLanes(from) == getBaseLanes(to) &&
      getLaneStride(from) == getLaneStride(to))
    return b.fromRows(to, b.getRows(op.getSource()));
  if (llvm::all_of(std::array{from, to}, [](VectorType type) {
        return hasShufflableRows(type) &&
               getRowLanes(type) == getBaseLanes(type);
      }))
    return regroupRows(b, op);

  auto getSizes = [&](VectorType type) {
    return llvm::map_to_vector(llvm::seq<unsigned>(type.getRank()),
                               [&](unsigned d) { return b.getSize(type, d); });
  };
  SmallVector<Value> fromSizes = getSizes(from), toSizes = getSizes(to);
  b.byLane = true;
  return b.generate(to, [&](const Position &position) {
    Value linear = b.linearize(position, toSizes);
    Position source(from.getRank());
    for (auto [step, size] : llvm::reverse(llvm::zip(source, fromSizes))) {
      step = b.binary<arith::RemUIOp>(linear, size);
      linear = b.binary<arith::DivUIOp>(linear, size);
    }
    return b.at(op.getSource(), source);
  });
}

static Position withLast(Position position, Value last) {
  position.back() = last;
  return position;
}

/// Whether a row of `doubled` is exactly two of `single`. If not, and if the
/// op acts along the scalable dimension, makes the builder go by lane.
static bool interleavesRows(RowBuilder &b, VectorType single,
                            VectorType doubled) {
  if (hasShufflableRows(single) &&
      getRowLanes(doubled) == 2 * getRowLanes(single))
    return true;
  b.byLane |= single.getScalableDims().back();
  return false;
}

static Value unroll(RowBuilder &b, vector::InterleaveOp op) {
  bool byRow = interleavesRows(b, op.getSourceVectorType(), op.getType());
  return b.generate(op.getType(), [&](const Position &position) -> Value {
    if (byRow)
      return vector::InterleaveOp::create(b, b.at(op.getLhs(), position),
                                          b.at(op.getRhs(), position));
    Value two = b.index(2);
    Position from =
        withLast(position, b.binary<arith::DivUIOp>(position.back(), two));
    Value parity = b.binary<arith::RemUIOp>(position.back(), two);
    Value isEven = b.compare(CmpIPredicate::eq, parity, b.index(0));
    Value even = b.at(op.getLhs(), from);
    return b.select(isEven, even, b.at(op.getRhs(), from));
  });
}

static Value deinterleave(RowBuilder &b, vector::DeinterleaveOp op,
                          unsigned parity) {
  VectorType type = op.getResultVectorType();
  bool byRow = interleavesRows(b, type, op.getSourceVectorType());
  return b.generate(type, [&](const Position &position) -> Value {
    if (byRow)
      return vector::DeinterleaveOp::create(b, b.at(op.getSource(), position))
          .getResult(parity);
    Value even = b.binary<arith::AddIOp>(position.back(), position.back());
    Value last = b.binary<arith::AddIOp>(even, b.index(parity));
    return b.at(op.getSource(), withLast(position, last));
  });
}

static unsigned getBits(Type element) {
  return element.isIndex() ? IndexType::kInternalStorageBitWidth
                           : element.getIntOrFloatBitWidth();
}

/// Converts a row or element to `element`: by its bits between types of one
/// width, and as an unsigned number between integers.
static Value convertBits(RowBuilder &b, Value value, Type element) {
  Type from = getElementTypeOrSelf(value), to = element;
  if (from == element)
    return value;
  if (auto row = dyn_cast<VectorType>(value.getType()))
    to = row.clone(element);
  if (from.isIndex() || element.isIndex())
    return arith::IndexCastUIOp::create(b, to, value);
  if (getBits(from) == getBits(element))
    return arith::BitcastOp::create(b, to, value);
  if (getBits(from) < getBits(element))
    return arith::ExtUIOp::create(b, to, value);
  return arith::TruncIOp::create(b, to, value);
}

/// Assembles one element from the pieces that both widths are multiples of.
static Value assembleBits(RowBuilder &b, vector::BitCastOp op,
                          const Position &position) {
  Type element = op.getType().getElementType();
  unsigned fromBits = getBits(op.getSourceVectorType().getElementType());
  unsigned toBits = getBits(element), pieceBits = std::gcd(fromBits, toBits);
  Type from = b.getIntegerType(fromBits), to = b.getIntegerType(toBits);

  Value first = b.binary<arith::MulIOp>(position.back(), b.index(toBits));
  Value width = b.index(fromBits), result = b.zero(to);
  for (unsigned done = 0; done < toBits; done += pieceBits) {
    Value bit = b.binary<arith::AddIOp>(first, b.index(done));
    Value piece =
        b.at(op.getSource(),
             withLast(position, b.binary<arith::DivUIOp>(bit, width)));
    piece = convertBits(b, piece, from);
    Value skipped = convertBits(b, b.binary<arith::RemUIOp>(bit, width), from);
    piece = b.binary<arith::ShRUIOp>(piece, skipped);
    piece =
        convertBits(b, convertBits(b, piece, b.getIntegerType(pieceBits)), to);
    piece = b.binary<arith::ShLIOp>(piece, convertBits(b, b.index(done), to));
    result = b.binary<arith::OrIOp>(result, piece);
  }
  return convertBits(b, result, element);
}

static Value unroll(RowBuilder &b, vector::BitCastOp op) {
  VectorType from = op.getSourceVectorType(), to = op.getType();
  Type fromElement = from.getElementType(), toElement = to.getElementType();
  bool alongRows = to.getScalableDims().back();
  bool byRow = alongRows && isPlainElement(fromElement) &&
               isPlainElement(toElement) &&
               getRowLanes(from) * getBits(fromElement) ==
                   getRowLanes(to) * getBits(toElement);
  b.byLane |= alongRows && !byRow;
  return b.generate(to, [&](const Position &position) -> Value {
    if (!byRow)
      return assembleBits(b, op, position);
    return vector::BitCastOp::create(b, getRowType(to),
                                     b.at(op.getSource(), position));
  });
}

Replacement sve::unrollShuffle(RowBuilder &b, Operation *op) {
  using namespace vector;
  return TypeSwitch<Operation *, Replacement>(op)
      .Case<BitCastOp, BroadcastOp, ExtractOp, ExtractStridedSliceOp, InsertOp,
            InsertStridedSliceOp, InterleaveOp, ScalableExtractOp,
            ScalableInsertOp, ShapeCastOp, TransposeOp>(
          [&](auto op) { return replaceWith(::unroll(b, op)); })
      .Case([&](DeinterleaveOp op) {
        return SmallVector<Value>{deinterleave(b, op, 0),
                                  deinterleave(b, op, 1)};
      })
      .Default(Replacement());
}
