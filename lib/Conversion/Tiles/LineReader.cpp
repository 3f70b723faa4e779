// Computes any line of a vector, so that chains of elementwise ops, broadcasts
// and transposes run in their user's loop and take no room in ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Utils/StaticValueUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature::tiles {

static bool isElementwise(Operation *op) {
  if (auto cast = dyn_cast<vector::BitCastOp>(op))
    return cast.getSourceVectorType().getShape() ==
           cast.getResultVectorType().getShape();
  return op->hasTrait<OpTrait::Elementwise>() && op->getNumRegions() == 0 &&
         isMemoryEffectFree(op);
}

bool isDeferrable(Operation *op) {
  if (op->getNumResults() == 0 || !isTiled(op->getResult(0).getType()))
    return false;
  if (auto insert = dyn_cast<vector::InsertStridedSliceOp>(op))
    return insert.getSourceVectorType().getNumScalableDims() ==
           insert.getDestVectorType().getNumScalableDims();
  SplatElementsAttr splat;
  return isElementwise(op) || getView(op->getResult(0)) ||
         matchPattern(op, m_Constant(&splat)) ||
         isa<ub::PoisonOp, vector::CreateMaskOp, vector::ConstantMaskOp,
             vector::ExtractOp, vector::InsertOp,
             vector::ExtractStridedSliceOp>(op);
}

static bool isSameLine(const Line &first, const Line &second) {
  return first.lane == second.lane &&
         llvm::equal(first.at, second.at, [](Position a, Position b) {
           return a.base == b.base && a.span == b.span && a.offset == b.offset;
         });
}

Value LineReader::read(Value value, const Line &line) {
  for (const auto &[where, result] : known[value])
    if (isSameLine(where, line))
      return result;
  Value result = compute(value, line);
  known[value].push_back({line, result});
  return result;
}

Value LineReader::read(const View &view, const Line &line) {
  return spread(b, read(view.source, line.project(view.dims)), line);
}

Operation *LineReader::cloneOnLine(Operation *op, const Line &line) {
  IRMapping mapping;
  for (Value operand : op->getOperands())
    if (isTiled(operand.getType()))
      mapping.map(operand, read(operand, line));
  Operation *clone = b.clone(*op, mapping);
  for (Value result : clone->getResults())
    result.setType(line.getType(getElementTypeOrSelf(result)));
  return clone;
}

/// The order that moves the scalable dimension of `type`, if any, to the end.
static SmallVector<int64_t> getScalableLastOrder(VectorType type) {
  auto order =
      llvm::filter_to_vector(llvm::seq(type.getRank()), [&](int64_t dim) {
        return !type.getScalableDims()[dim];
      });
  llvm::append_range(order, getScalableDims(type));
  return order;
}

static OpFoldResult getOffset(KernelBuilder &b, const Position &position) {
  return getAsOpFoldResult(b.get(position.getIndex(b)));
}

Value LineReader::readUntiled(Value value, const Line &line) {
  auto type = dyn_cast<VectorType>(value.getType());
  if (!type)
    return value;
  SmallVector<int64_t> order = getScalableLastOrder(type);
  if (!llvm::is_sorted(order))
    value = b.createOrFold<vector::TransposeOp>(value, order);
  if (type.isScalable())
    order.pop_back();
  auto offsets = llvm::map_to_vector(
      order, [&](int64_t dim) { return getOffset(b, line.at[dim]); });
  if (!offsets.empty() || !type.isScalable())
    value = b.createOrFold<vector::ExtractOp>(value, offsets);
  if (!type.isScalable())
    return value;

  const Position &lanes = line.at[getScalableDims(type).front()];
  if (line.hasLanes())
    return getLanes(b, value, lanes.base, lanes.span);
  // A static position must lie within the shortest vector; a dynamic need not.
  return vector::ExtractOp::create(b, value,
                                   OpFoldResult(b.get(lanes.getIndex(b))));
}

Value LineReader::readExtract(vector::ExtractOp op, const Line &line) {
  Line whole;
  for (auto [dim, index] : llvm::enumerate(op.getMixedPosition()))
    whole.at.push_back(
        Position::anywhere(op.getSourceVectorType(), dim, index));
  if (line.hasLanes())
    whole.lane = whole.at.size() + line.lane;
  whole.at.append(line.at);
  return read(op.getSource(), whole);
}

/// The last `rank` dimensions of `line`.
static SmallVector<int> getTrailingDims(const Line &line, int rank) {
  return llvm::to_vector(llvm::seq<int>(line.at.size() - rank, line.at.size()));
}

Value LineReader::readInsert(vector::InsertOp op, const Line &line) {
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  Value here, lanes;
  for (auto [dim, index] : llvm::enumerate(position)) {
    if (int(dim) != line.lane) {
      here = conjoin(b, here, b.equal(line.at[dim].getIndex(b), index));
      continue;
    }
    Box before(line.at.size()), through(line.at.size());
    before.limit(b, dim, index);
    through.limit(b, dim, b.add(index, 1));
    lanes =
        arith::XOrIOp::create(b, before.read(b, line), through.read(b, line));
  }
  if (here && matchPattern(here, m_Zero()))
    return read(op.getDest(), line);
  Value result =
      read(View{op.getValueToStore(),
                getTrailingDims(line, line.at.size() - position.size())},
           line);
  for (Value condition : {lanes, here})
    if (condition && !matchPattern(condition, m_One()))
      result = arith::SelectOp::create(b, condition, result,
                                       read(op.getDest(), line));
  return result;
}

Value LineReader::readInsertSlice(vector::InsertStridedSliceOp op,
                                  const Line &line) {
  VectorType slice = op.getSourceVectorType();
  int added = line.at.size() - slice.getRank();
  Line shifted = line;
  Value inside;
  for (auto [dim, offset] :
       llvm::enumerate(extractFromIntegerArrayAttr<int64_t>(op.getOffsets()))) {
    int own = int(dim) - added;
    if (own >= 0 && slice.getScalableDims()[own])
      continue;
    Index index = b.sub(line.at[dim].getIndex(b), offset);
    shifted.at[dim].offset = index;
    inside =
        conjoin(b, inside,
                conjoin(b, b.lessOrEqual(0, index),
                        b.less(index, own < 0 ? 1 : slice.getDimSize(own))));
  }
  if (inside && matchPattern(inside, m_Zero()))
    return read(op.getDest(), line);
  Value inserted =
      read(View{op.getValueToStore(), getTrailingDims(line, slice.getRank())},
           shifted);
  return inside ? b.createOrFold<arith::SelectOp>(inside, inserted,
                                                  read(op.getDest(), line))
                : inserted;
}

Value LineReader::compute(Value value, const Line &line) {
  if (!isTiled(value.getType()))
    return readUntiled(value, line);
  auto type = cast<VectorType>(value.getType());
  if (auto tiles = stored.find(value); tiles != stored.end())
    return TileGrid::get(type)->read(b, tiles->second, line);

  Type lineType = line.getType(type.getElementType());
  SplatElementsAttr splat;
  if (matchPattern(value, m_Constant(&splat)))
    return spread(
        b, arith::ConstantOp::create(b, splat.getSplatValue<TypedAttr>()),
        line);
  if (isBox(value))
    return getBox(b, value).read(b, line);
  if (std::optional<View> view = getView(value))
    return read(*view, line);
  return llvm::TypeSwitch<Operation *, Value>(value.getDefiningOp())
      .Case([&](ub::PoisonOp) { return ub::PoisonOp::create(b, lineType); })
      .Case([&](vector::ExtractOp op) { return readExtract(op, line); })
      .Case([&](vector::InsertOp op) { return readInsert(op, line); })
      .Case([&](vector::InsertStridedSliceOp op) {
        return readInsertSlice(op, line);
      })
      .Case([&](vector::ExtractStridedSliceOp op) {
        Line shifted = line;
        for (auto [at, offset] :
             llvm::zip(shifted.at,
                       extractFromIntegerArrayAttr<int64_t>(op.getOffsets())))
          at.offset = b.add(at.offset, offset);
        return read(op.getSource(), shifted);
      })
      .Case([&](vector::BitCastOp op) {
        return arith::BitcastOp::create(b, lineType,
                                        read(op.getSource(), line));
      })
      .Case([&](vector::FMAOp op) {
        return math::FmaOp::create(b, read(op.getLhs(), line),
                                   read(op.getRhs(), line),
                                   read(op.getAcc(), line));
      })
      .Default([&](Operation *op) {
        return cloneOnLine(op, line)->getResult(
            cast<OpResult>(value).getResultNumber());
      });
}

Values buildTiles(KernelBuilder &b, VectorType type, LineFunction getLine) {
  TileGrid grid = *TileGrid::get(type);
  Values tiles;
  for (Line line : getBlocks(type, grid.getColumnDim(), grid.getSide())) {
    Position &row = line.at[grid.getRowDim()];
    Value empty = arm_sme::GetTileOp::create(b, grid.getTileType());
    tiles.append(b.loop(0, scaled(b, row.span), 1, empty,
                        [&](Index i, ValueRange tile) -> Values {
                          row.offset = i;
                          return {grid.writeSlice(b, tile[0], i, line.lane,
                                                  getLine(line))};
                        }));
  }
  return tiles;
}

Value buildUntiled(KernelBuilder &b, Type type, LineFunction getLine) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector)
    return getLine({});
  SmallVector<int64_t> order = getScalableLastOrder(vector);
  ArrayRef<int64_t> fixedDims = ArrayRef(order).drop_back(vector.isScalable());
  int lane = vector.isScalable() ? order.back() : Line::noLane;
  SmallVector<Line> lines = getBlocks(
      vector, lane, vector.isScalable() ? vector.getDimSize(lane) : 1);
  if (vector.isScalable() && fixedDims.empty())
    return getLine(lines.front());

  Value result = ub::PoisonOp::create(
      b, VectorType::get(applyPermutation(vector.getShape(), order),
                         vector.getElementType(),
                         applyPermutation(vector.getScalableDims(), order)));
  for (const Line &line : lines)
    result = vector::InsertOp::create(
        b, getLine(line), result,
        llvm::map_to_vector(fixedDims, [&](int64_t dim) {
          return line.at[dim].offset.getConstant();
        }));
  if (llvm::is_sorted(order))
    return result;
  return vector::TransposeOp::create(b, result, invertPermutationVector(order));
}

Value fillTile(KernelBuilder &b, const TileGrid &grid, Value scalar) {
  VectorType type = grid.getTileType();
  if (scalar.getDefiningOp<ub::PoisonOp>())
    return arm_sme::GetTileOp::create(b, type);
  if (matchPattern(scalar, m_Zero()) || matchPattern(scalar, m_PosZeroFloat()))
    return arm_sme::ZeroOp::create(b, type);
  Value row = spread(b, scalar, {{{0, 0, grid.getSide()}}, 0});
  Value empty = arm_sme::GetTileOp::create(b, type);
  return b.loop(0, scaled(b, grid.getSide()), 1, empty,
                [&](Index i, ValueRange tile) -> Values {
                  return {
                      grid.writeSlice(b, tile[0], i, grid.getColumnDim(), row)};
                })[0];
}

Values getTiles(KernelBuilder &b, const StoredValues &stored, Value value) {
  if (auto tiles = stored.find(value); tiles != stored.end())
    return tiles->second;
  auto type = cast<VectorType>(value.getType());
  TileGrid grid = *TileGrid::get(type);
  SplatElementsAttr splat;
  Value scalar;
  if (value.getDefiningOp<ub::PoisonOp>())
    scalar = ub::PoisonOp::create(b, type.getElementType());
  else if (matchPattern(value, m_Constant(&splat)))
    scalar = arith::ConstantOp::create(b, splat.getSplatValue<TypedAttr>());
  else
    return buildTiles(b, type, [&](const Line &line) {
      return LineReader(b, stored).read(value, line);
    });
  Values tiles(grid.size());
  for (Value &tile : tiles)
    tile = fillTile(b, grid, scalar);
  return tiles;
}

} // namespace armature::tiles
