// Builds vectors that have one scalable dimension out of rows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RowBuilder.h"

#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;
using namespace armature::sve;

VectorType sve::asScalable(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getNumScalableDims() == 1 ? vector : nullptr;
}

unsigned sve::getScalableDim(VectorType type) {
  ArrayRef<bool> flags = type.getScalableDims();
  return llvm::find(flags, true) - flags.begin();
}

int64_t sve::getBaseLanes(VectorType type) {
  return type.getDimSize(getScalableDim(type));
}

bool sve::isPlainElement(Type element) {
  if (auto integer = dyn_cast<IntegerType>(element))
    return llvm::is_contained({8u, 16u, 32u, 64u}, integer.getWidth());
  return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
      element);
}

bool sve::isScalableElement(Type element) {
  return isPlainElement(element) || element.isInteger(1) ||
         element.isInteger(4) || !element.isIntOrIndexOrFloat();
}

bool sve::hasShufflableRows(VectorType type) {
  Type element = type.getElementType();
  return type.getScalableDims().back() &&
         (isPlainElement(element) || element.isInteger(1));
}

VectorType sve::getRowType(VectorType type) {
  Type element = type.getElementType();
  int64_t lanes = getBaseLanes(type);
  if (!isScalableElement(element))
    return VectorType::get(lanes * maxVScale, element);
  // LLVM supports a single lane per granule for few operations.
  auto padded = static_cast<int64_t>(llvm::PowerOf2Ceil(lanes));
  return VectorType::get(std::max<int64_t>(padded, 2), element, true);
}

template <typename T>
static SmallVector<T> withoutScalableDim(VectorType type, ArrayRef<T> perDim) {
  SmallVector<T> rest(perDim);
  rest.erase(rest.begin() + getScalableDim(type));
  return rest;
}

static SmallVector<int64_t> getFixedShape(VectorType type) {
  return withoutScalableDim(type, type.getShape());
}

VectorType sve::getPackedType(VectorType type) {
  VectorType row = getRowType(type);
  SmallVector<int64_t> shape = getFixedShape(type);
  SmallVector<bool> flags(shape.size(), false);
  shape.push_back(row.getDimSize(0));
  flags.push_back(row.isScalable());
  return VectorType::get(shape, type.getElementType(), flags);
}

void RowBuilder::startAt(Operation *op) {
  setInsertionPoint(op);
  setLoc(op->getLoc());
  byLane = false;
}

Value RowBuilder::index(int64_t value) {
  return arith::ConstantIndexOp::create(*this, value);
}

Value RowBuilder::zero(Type type) {
  if (TypedAttr value = getZeroAttr(type))
    return arith::ConstantOp::create(*this, value);
  return ub::PoisonOp::create(*this, type);
}

Value RowBuilder::spread(Value value, Type like) {
  auto row = dyn_cast<VectorType>(like);
  if (!row || isa<VectorType>(value.getType()))
    return value;
  return createOrFold<vector::BroadcastOp>(row.clone(value.getType()), value);
}

Value RowBuilder::select(Value condition, Value ifTrue, Value ifFalse) {
  if (!condition)
    return ifTrue;
  ifTrue = spread(spread(ifTrue, condition.getType()), ifFalse.getType());
  return createOrFold<arith::SelectOp>(condition, ifTrue,
                                       spread(ifFalse, ifTrue.getType()));
}

Value RowBuilder::compare(arith::CmpIPredicate predicate, Value lhs,
                          Value rhs) {
  return createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
}

Value RowBuilder::both(Value lhs, Value rhs) {
  if (!lhs || !rhs)
    return lhs ? lhs : rhs;
  return binary<arith::AndIOp>(lhs, rhs);
}

Value RowBuilder::castTo(Type type, Value value) {
  if (value.getType() == type)
    return value;
  return UnrealizedConversionCastOp::create(*this, type, value).getResult(0);
}

Value RowBuilder::getSize(VectorType type, unsigned dim) {
  if (type.getScalableDims()[dim])
    return VScaleOp::create(*this, type.getDimSize(dim));
  return index(type.getDimSize(dim));
}

Value RowBuilder::getLeadingLanes(VectorType type, Value count) {
  return vector::CreateMaskOp::create(
      *this, getRowType(type.clone(getI1Type())), ValueRange(count));
}

Value RowBuilder::dropPadding(VectorType type, Value mask) {
  if (getRowType(type).getDimSize(0) == getBaseLanes(type))
    return mask;
  Value real = getLeadingLanes(type, getSize(type, getScalableDim(type)));
  // A select, unlike a conjunction, stops poison in the padding.
  return mask ? select(real, mask, zero(getI1Type())) : real;
}

Value RowBuilder::linearize(ArrayRef<Value> position, ArrayRef<Value> sizes) {
  Value linear = index(0);
  for (auto [step, size] : llvm::zip_equal(position, sizes))
    linear = binary<arith::AddIOp>(binary<arith::MulIOp>(linear, size), step);
  return linear;
}

/// A lane number as `vector.extract` and `vector.insert` take it. Their static
/// positions must exist at the shortest vector length.
static OpFoldResult asLane(Value row, Value lane) {
  std::optional<int64_t> known = getConstantIntValue(lane);
  if (known && *known >= 0 &&
      *known < cast<VectorType>(row.getType()).getDimSize(0))
    return getAsOpFoldResult(lane);
  return lane;
}

Value RowBuilder::withLane(Value row, Value lane, Value element) {
  return vector::InsertOp::create(*this, element, row, asLane(row, lane));
}

Value RowBuilder::getRow(Value source, int64_t number) {
  if (auto built = builtRows.find(source); built != builtRows.end())
    return built->second[number];
  auto type = cast<VectorType>(source.getType());
  Value packed = castTo(getPackedType(type), source);
  if (type.getRank() == 1)
    return packed;
  return vector::ExtractOp::create(
      *this, packed, delinearize(number, computeStrides(getFixedShape(type))));
}

SmallVector<Value> RowBuilder::getRows(Value source) {
  auto type = cast<VectorType>(source.getType());
  return llvm::map_to_vector(
      llvm::seq(type.getNumElements() / getBaseLanes(type)),
      [&](int64_t number) { return getRow(source, number); });
}

Value RowBuilder::fromRows(VectorType type, ArrayRef<Value> rows) {
  Value packed = rows.front();
  if (type.getRank() > 1) {
    packed = ub::PoisonOp::create(*this, getPackedType(type));
    SmallVector<int64_t> strides = computeStrides(getFixedShape(type));
    for (auto [number, row] : llvm::enumerate(rows))
      packed = vector::InsertOp::create(
          *this, row, packed,
          delinearize(static_cast<int64_t>(number), strides));
  }
  Value whole = castTo(type, packed);
  if (whole != rows.front())
    builtRows[whole].assign(rows.begin(), rows.end());
  return whole;
}

Value RowBuilder::at(Value source, ArrayRef<Value> position) {
  auto type = source ? dyn_cast<VectorType>(source.getType()) : nullptr;
  if (!type)
    return source;
  auto toValues = [&](ArrayRef<int64_t> sizes) {
    return llvm::map_to_vector(sizes, [&](int64_t n) { return index(n); });
  };

  if (!type.isScalable()) {
    if (auto known = getConstantIntValues(getAsOpFoldResult(position)))
      return createOrFold<vector::ExtractOp>(source, *known);
    // Only a vector's last dimension can be indexed at run time.
    Value flat = createOrFold<vector::ShapeCastOp>(
        VectorType::get(type.getNumElements(), type.getElementType()), source);
    return vector::ExtractOp::create(
        *this, flat,
        OpFoldResult(linearize(position, toValues(type.getShape()))));
  }

  Value number = linearize(withoutScalableDim(type, position),
                           toValues(getFixedShape(type)));
  int64_t count = type.getNumElements() / getBaseLanes(type);
  Value row;
  if (std::optional<int64_t> known = getConstantIntValue(number)) {
    // A position out of range is poison, for which any row will do.
    row = getRow(source, std::clamp<int64_t>(*known, 0, count - 1));
  } else {
    row = getRow(source, 0);
    for (int64_t other = 1; other < count; ++other) {
      Value chosen = compare(arith::CmpIPredicate::eq, number, index(other));
      row = select(chosen, getRow(source, other), row);
    }
  }
  Value lane = position[getScalableDim(type)];
  return lane ? vector::ExtractOp::create(*this, row, asLane(row, lane)) : row;
}

SmallVector<Position> RowBuilder::getPositions(VectorType type) {
  SmallVector<Position> positions(1);
  for (auto [size, isScalable] :
       llvm::zip(type.getShape(), type.getScalableDims())) {
    Position steps(1);
    if (!isScalable)
      steps = llvm::map_to_vector<4>(llvm::seq(size),
                                     [&](int64_t n) { return index(n); });
    SmallVector<Position> longer;
    for (const Position &prefix : positions)
      for (Value step : steps)
        longer.emplace_back(prefix).push_back(step);
    positions = std::move(longer);
  }
  return positions;
}

ValueRange RowBuilder::forLanes(VectorType type, ValueRange initial,
                                LaneBody body) {
  Value first = index(0);
  Value count = getSize(type, getScalableDim(type));
  return scf::ForOp::create(
             *this, first, count, index(1), initial,
             [&](OpBuilder &, Location, Value lane, ValueRange carried) {
               scf::YieldOp::create(*this, body(lane, carried));
             })
      .getResults();
}

void RowBuilder::forEach(VectorType type,
                         function_ref<void(const Position &)> visit) {
  for (Position &position : getPositions(type)) {
    if (!byLane || !type.isScalable()) {
      visit(position);
      continue;
    }
    forLanes(type, {}, [&](Value lane, ValueRange) {
      position[getScalableDim(type)] = lane;
      visit(position);
      return SmallVector<Value>();
    });
  }
}

Value RowBuilder::generate(Type type, Generator generator) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return generator({});
  SmallVector<Position> positions = getPositions(vector);
  if (!vector.isScalable())
    return vector::FromElementsOp::create(
        *this, vector, llvm::map_to_vector(positions, generator));

  VectorType rowType = getRowType(vector);
  SmallVector<Value> rows;
  for (Position &position : positions) {
    if (!byLane) {
      rows.push_back(spread(generator(position), rowType));
      continue;
    }
    Value empty = ub::PoisonOp::create(*this, rowType);
    rows.push_back(forLanes(vector, empty, [&](Value lane, ValueRange row) {
      position[getScalableDim(vector)] = lane;
      return SmallVector<Value>{withLane(row[0], lane, generator(position))};
    })[0]);
  }
  return fromRows(vector, rows);
}
