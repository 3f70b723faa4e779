// Unrolls reductions, contractions, outer products and scans.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::sve;
using arith::FastMathFlags;
using vector::CombiningKind;

namespace {
/// Combines one term per point of an iteration space into a result.
struct Reduction {
  CombiningKind kind;
  /// Only its shape counts.
  VectorType space;
  /// The dimension of the space that each one of the result follows.
  SmallVector<unsigned> kept;
  Type resultType;
  Value acc;
  Value mask;
  FastMathFlags flags = FastMathFlags::none;
};
} // namespace

static Value combine(RowBuilder &b, CombiningKind kind, Value acc, Value term,
                     FastMathFlags flags = FastMathFlags::none) {
  acc = b.spread(acc, term.getType());
  return vector::makeArithReduction(
      b, b.getLoc(), kind, b.spread(term, acc.getType()), acc,
      arith::FastMathFlagsAttr::get(b.getContext(), flags));
}

/// Combines the lanes of the row at `point` into `acc`, which may be null.
static Value reduceLanes(RowBuilder &b, const Reduction &r, Position point,
                         Value acc, Generator getTerm) {
  Type element = getElementTypeOrSelf(r.resultType);
  Value neutral = arith::ConstantOp::create(b, getNeutral(r.kind, element));
  // The neutral value may be an infinity or NaN.
  FastMathFlags padded =
      bitEnumClear(r.flags, FastMathFlags::nnan | FastMathFlags::ninf);
  if (b.byLane)
    return b.forLanes(
        r.space, acc ? acc : neutral, [&](Value lane, ValueRange sum) {
          point[getScalableDim(r.space)] = lane;
          Value next = combine(b, r.kind, sum[0], getTerm(point), padded);
          return SmallVector<Value>{
              b.select(b.at(r.mask, point), next, sum[0])};
        })[0];

  Value active = b.dropPadding(r.space, b.at(r.mask, point));
  Value row = b.select(active, getTerm(point), neutral);
  return vector::ReductionOp::create(b, r.kind, row, acc,
                                     active ? padded : r.flags);
}

static Replacement reduce(RowBuilder &b, const Reduction &r,
                          Generator getTerm) {
  SmallVector<int64_t> reducedShape(r.space.getShape());
  for (unsigned dim : r.kept)
    reducedShape[dim] = 1;
  bool keepsLanes = llvm::is_contained(r.kept, getScalableDim(r.space));
  SmallVector<Position> points = b.getPositions(
      VectorType::get(reducedShape, b.getI1Type(), r.space.getScalableDims()));

  return replaceWith(b.generate(r.resultType, [&](const Position &position) {
    Value acc = b.at(r.acc, position);
    for (Position point : points) {
      for (auto [dim, step] : llvm::zip(r.kept, position))
        point[dim] = step;
      if (!keepsLanes) {
        acc = reduceLanes(b, r, point, acc, getTerm);
        continue;
      }
      Value term = getTerm(point);
      if (acc) {
        Value next = combine(b, r.kind, acc, term, r.flags);
        term = b.select(b.at(r.mask, point), next, acc);
      }
      acc = term;
    }
    return acc;
  }));
}

static Value multiply(RowBuilder &b, Type element, Value lhs, Value rhs) {
  lhs = extendFactor(b, lhs, element);
  rhs = extendFactor(b, rhs, element);
  if (isa<FloatType>(element))
    return b.binary<arith::MulFOp>(lhs, rhs, FastMathFlags::contract);
  return b.binary<arith::MulIOp>(lhs, rhs);
}

static Replacement unroll(RowBuilder &b, vector::ContractionOp op, Value mask) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  auto space = asScalable(op.getExpectedMaskType());
  if (!space)
    return std::nullopt;
  Type element = getElementTypeOrSelf(op.getType());
  Reduction r{op.getKind(), space, getDims<unsigned>(maps[2]), op.getType(),
              op.getAcc(),  mask,  FastMathFlags::contract};
  return reduce(b, r, [&](const Position &point) {
    Value lhs = b.at(op.getLhs(), applyPermutationMap<Value>(maps[0], point));
    Value rhs = b.at(op.getRhs(), applyPermutationMap<Value>(maps[1], point));
    return multiply(b, element, lhs, rhs);
  });
}

static Replacement unroll(RowBuilder &b, vector::OuterProductOp op,
                          Value mask) {
  VectorType type = op.getResultVectorType();
  Reduction r{op.getKind(),
              type,
              llvm::to_vector(llvm::seq<unsigned>(type.getRank())),
              type,
              op.getAcc(),
              mask,
              FastMathFlags::contract};
  return reduce(b, r, [&](const Position &point) {
    Value lhs = b.at(op.getLhs(), point.front());
    return multiply(b, type.getElementType(), lhs,
                    b.at(op.getRhs(), point.back()));
  });
}

static Replacement unroll(RowBuilder &b, vector::MultiDimReductionOp op,
                          Value mask) {
  Reduction r{op.getKind(), op.getSourceVectorType(),
              {},           op.getType(),
              op.getAcc(),  mask};
  for (auto [dim, isReduced] : llvm::enumerate(op.getReductionMask()))
    if (!isReduced)
      r.kept.push_back(dim);
  return reduce(
      b, r, [&](const Position &point) { return b.at(op.getSource(), point); });
}

static Replacement unroll(RowBuilder &b, vector::ReductionOp op, Value mask) {
  Reduction r{
      op.getKind(), op.getSourceVectorType(), {}, op.getType(), op.getAcc(),
      mask,         op.getFastmath()};
  return reduce(
      b, r, [&](const Position &point) { return b.at(op.getVector(), point); });
}

static Value getInitial(RowBuilder &b, vector::ScanOp op, Position position) {
  position.erase(position.begin() + op.getReductionDim());
  return b.at(op.getInitialValue(), position);
}

static Value scanLanes(RowBuilder &b, vector::ScanOp op, Position position) {
  VectorType type = op.getSourceType();
  Value start = op.getInclusive()
                    ? arith::ConstantOp::create(
                          b, getNeutral(op.getKind(), type.getElementType()))
                    : getInitial(b, op, position);
  Value empty = b.zero(getRowType(type));
  return b.forLanes(type, {empty, start}, [&](Value lane, ValueRange carried) {
    position[op.getReductionDim()] = lane;
    Value next =
        combine(b, op.getKind(), carried[1], b.at(op.getSource(), position));
    Value row =
        b.withLane(carried[0], lane, op.getInclusive() ? next : carried[1]);
    return SmallVector<Value>{row, next};
  })[0];
}

/// The prefixes of neighbouring positions repeat, and CSE merges them.
static Value scanRows(RowBuilder &b, vector::ScanOp op, Position position) {
  Value &step = position[op.getReductionDim()];
  int64_t count = getConstantIntValue(step).value_or(0) + op.getInclusive();
  Value acc = op.getInclusive() ? nullptr : getInitial(b, op, position);
  for (int64_t earlier = 0; earlier < count; ++earlier) {
    step = b.index(earlier);
    Value term = b.at(op.getSource(), position);
    acc = acc ? combine(b, op.getKind(), acc, term) : term;
  }
  return acc;
}

static Replacement unroll(RowBuilder &b, vector::ScanOp op, Value) {
  VectorType type = op.getSourceType();
  unsigned dim = op.getReductionDim();
  bool alongLanes = dim == getScalableDim(type);
  b.byLane &= !alongLanes;
  Value scanned = b.generate(type, [&](const Position &position) {
    return alongLanes ? scanLanes(b, op, position) : scanRows(b, op, position);
  });
  Value last = b.binary<arith::SubIOp>(b.getSize(type, dim), b.index(1));
  Value total = b.generate(op.getInitialValueType(), [&](Position position) {
    position.insert(position.begin() + dim, last);
    return b.at(scanned, position);
  });
  return SmallVector<Value>{scanned, total};
}

Replacement sve::unrollReduction(RowBuilder &b, Operation *op, Value mask) {
  return TypeSwitch<Operation *, Replacement>(op)
      .Case<vector::ContractionOp, vector::MultiDimReductionOp,
            vector::OuterProductOp, vector::ReductionOp, vector::ScanOp>(
          [&](auto op) { return unroll(b, op, mask); })
      .Default(Replacement());
}
