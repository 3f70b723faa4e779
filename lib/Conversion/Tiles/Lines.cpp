// Addresses lines, and finds them in a grid of tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lines.h"

#include "armature/Dialect/SME/IR/SMETypes.h"
#include "mlir/Analysis/TopologicalSortUtils.h"
#include "mlir/Dialect/ArmSME/Utils/Utils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

namespace armature::tiles {

bool isTiled(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getNumScalableDims() >= 2;
}

bool touchesTiles(Operation *op) {
  return llvm::any_of(op->getOperandTypes(), isTiled) ||
         llvm::any_of(op->getResultTypes(), isTiled);
}

static void collectTileOps(Operation *parent, SmallVector<Operation *> &ops) {
  for (Region &region : parent->getRegions())
    for (Block *block : getBlocksSortedByDominance(region))
      for (Operation &op : *block) {
        auto masked = dyn_cast<vector::MaskOp>(op);
        if (touchesTiles(&op) ||
            (masked &&
             llvm::any_of(*masked.getMaskBlock(), [](Operation &inner) {
               return touchesTiles(&inner);
             })))
          ops.push_back(&op);
        if (!masked)
          collectTileOps(&op, ops);
      }
}

SmallVector<Operation *> getTileOpsInOrder(Operation *root) {
  SmallVector<Operation *> ops;
  collectTileOps(root, ops);
  return ops;
}

SmallVector<int> getScalableDims(VectorType type) {
  return llvm::filter_to_vector(llvm::seq<int>(type.getRank()), [&](int dim) {
    return type.getScalableDims()[dim];
  });
}

Position Position::anywhere(VectorType type, int dim, Index offset) {
  return {offset, 0, type.getScalableDims()[dim] ? type.getDimSize(dim) : 0};
}

Index Position::getIndex(KernelBuilder &b) const {
  return b.add(scaled(b, base), offset);
}

Type Line::getType(Type element) const {
  return hasLanes() ? VectorType::get(at[lane].span, element, true) : element;
}

Line Line::project(ArrayRef<int> dims) const {
  Line projected;
  for (int dim : dims) {
    if (dim >= 0 && dim == lane)
      projected.lane = projected.at.size();
    projected.at.push_back(dim >= 0 ? at[dim] : Position{});
  }
  return projected;
}

Index scaled(KernelBuilder &b, int64_t count) {
  if (count == 0)
    return 0;
  return b.mul(vector::VectorScaleOp::create(b).getResult(), count);
}

Value conjoin(KernelBuilder &b, Value first, Value second) {
  if (!first || !second)
    return first ? first : second;
  return b.createOrFold<arith::AndIOp>(first, second);
}

Value spread(KernelBuilder &b, Value value, const Line &line) {
  if (!line.hasLanes() || isa<VectorType>(value.getType()))
    return value;
  return b.createOrFold<vector::BroadcastOp>(line.getType(value.getType()),
                                             value);
}

static VectorType withLanes(Value vector, int64_t lanes) {
  return cast<VectorType>(vector.getType())
      .cloneWith(lanes, getElementTypeOrSelf(vector));
}

static int64_t countLanes(Value vector) {
  return cast<VectorType>(vector.getType()).getDimSize(0);
}

Value padLanes(KernelBuilder &b, Value vector, int64_t lanes) {
  if (countLanes(vector) == lanes)
    return vector;
  return vector::ScalableInsertOp::create(b, vector,
                                          b.zero(withLanes(vector, lanes)), 0);
}

/// Joins pieces of `step` lanes, which `getPiece` makes from their first lane.
static Value concatenate(KernelBuilder &b, int64_t lanes, int64_t step,
                         function_ref<Value(int64_t)> getPiece) {
  Value whole = padLanes(b, getPiece(0), lanes);
  for (int64_t first = step; first < lanes; first += step)
    whole = vector::ScalableInsertOp::create(b, getPiece(first), whole, first);
  return whole;
}

Value getLanes(KernelBuilder &b, Value vector, int64_t first, int64_t lanes) {
  if (countLanes(vector) == lanes)
    return vector;
  int64_t step = std::gcd(first, lanes);
  return concatenate(b, lanes, step, [&](int64_t offset) -> Value {
    return vector::ScalableExtractOp::create(b, withLanes(vector, step), vector,
                                             first + offset);
  });
}

Value fitSliceMask(ImplicitLocOpBuilder &b, Value mask, Value tile) {
  if (matchPattern(mask, m_One()))
    return {};
  if (cast<sme::TileType>(tile.getType()).getElementBits() < 128)
    return mask;
  return vector::InterleaveOp::create(b, mask, mask);
}

SmallVector<Line> getBlocks(VectorType type, int lane, int64_t side) {
  SmallVector<Line> blocks{Line{{}, lane}};
  for (auto [size, scalable] :
       llvm::zip_equal(type.getShape(), type.getScalableDims()))
    for (const Line &block : std::exchange(blocks, {}))
      for (int64_t i = 0; i < size; i += scalable ? side : 1)
        blocks.emplace_back(block).at.push_back(
            scalable ? Position{0, i, std::min(side, size - i)} : Position{i});
  return blocks;
}

/// The element type of the tiles that hold `type`, or null.
static Type getStoredType(VectorType type) {
  Type element = type.getElementType();
  if (arm_sme::isValidSMETileElementType(element))
    return element;
  if (element.isIndex())
    return IntegerType::get(type.getContext(), 64);
  if (!element.isSignlessInteger() || element.getIntOrFloatBitWidth() > 64)
    return {};
  // A mask takes the smallest tile that it fits in, to leave the rest of ZA.
  uint64_t side = 2;
  for (int dim : getScalableDims(type))
    side = std::max(side, llvm::PowerOf2Ceil(type.getDimSize(dim)));
  return IntegerType::get(
      type.getContext(),
      std::max<uint64_t>(
          {8, 128 / side,
           llvm::PowerOf2Ceil(element.getIntOrFloatBitWidth())}));
}

std::optional<TileGrid> TileGrid::get(VectorType type) {
  SmallVector<int> dims = getScalableDims(type);
  Type stored = getStoredType(type);
  if (dims.size() != 2 || !stored)
    return std::nullopt;
  TileGrid grid;
  grid.type = type;
  grid.tileType = arm_sme::getSMETileTypeForElement(stored);
  grid.rowDim = dims[0];
  grid.columnDim = dims[1];
  return grid;
}

int64_t TileGrid::getExtent(int dim) const {
  return llvm::divideCeil(type.getDimSize(dim),
                          type.getScalableDims()[dim] ? getSide() : 1);
}

int64_t TileGrid::size() const {
  int64_t count = 1;
  for (int dim : llvm::seq<int>(type.getRank()))
    count *= getExtent(dim);
  return count;
}

arm_sme::TileSliceLayout TileGrid::getLayout(int lane) const {
  return lane == columnDim ? arm_sme::TileSliceLayout::Horizontal
                           : arm_sme::TileSliceLayout::Vertical;
}

SmallVector<TileGrid::Slice> TileGrid::locate(KernelBuilder &b,
                                              const Line &line) const {
  SmallVector<Slice> slices{{0, 0, nullptr}};
  for (auto [dim, at] : llvm::enumerate(line.at)) {
    bool scalable = type.getScalableDims()[dim];
    bool isLane = int(dim) == line.lane;
    int64_t first = 0, last = getExtent(dim) - 1;
    if (scalable) {
      first = at.base / getSide();
      last = isLane ? first : (at.base + at.span - 1) / getSide();
    } else if (at.offset.isConstant()) {
      first = last = std::clamp(at.offset.getConstant(), first, last);
    }

    for (const Slice &outer : std::exchange(slices, {}))
      for (int64_t i = first; i <= last; ++i) {
        Slice &slice = slices.emplace_back(outer);
        slice.tile = outer.tile * getExtent(dim) + i;
        if (scalable && !isLane)
          slice.index = b.add(scaled(b, at.base - i * getSide()), at.offset);
        if (first == last)
          continue;
        Value here = scalable
                         ? conjoin(b, b.lessOrEqual(0, slice.index),
                                   b.less(slice.index, scaled(b, getSide())))
                         : b.equal(at.offset, i);
        slice.condition = conjoin(b, outer.condition, here);
      }
  }
  return slices;
}

Value TileGrid::readSlice(KernelBuilder &b, Value tile, Index slice,
                          int lane) const {
  return arm_sme::ExtractTileSliceOp::create(b, tile, b.get(slice),
                                             getLayout(lane));
}

/// Converts between a vector's own elements and the integers that hold them.
static Value convertElements(KernelBuilder &b, Value vector, Type element) {
  auto from = cast<VectorType>(vector.getType());
  VectorType to = from.clone(element);
  if (from == to)
    return vector;
  if (element.isIndex() || from.getElementType().isIndex())
    return arith::IndexCastOp::create(b, to, vector);
  if (from.getElementTypeBitWidth() < to.getElementTypeBitWidth())
    return arith::ExtUIOp::create(b, to, vector);
  return arith::TruncIOp::create(b, to, vector);
}

Value TileGrid::read(KernelBuilder &b, ValueRange tiles,
                     const Line &line) const {
  if (!line.hasLanes()) {
    Line row = line;
    row.lane = columnDim;
    Index offset = std::exchange(row.at[columnDim].offset, 0);
    return vector::ExtractOp::create(b, read(b, tiles, row),
                                     OpFoldResult(b.get(offset)));
  }

  Position lanes = line.at[line.lane];
  int64_t step = lanes.base % getSide() + lanes.span <= getSide()
                     ? lanes.span
                     : std::gcd(std::gcd(lanes.base, lanes.span), getSide());
  Value stored = concatenate(b, lanes.span, step, [&](int64_t offset) {
    Line piece = line;
    piece.at[line.lane].base += offset;
    Value chosen;
    for (const Slice &slice : locate(b, piece)) {
      Value vector = readSlice(b, tiles[slice.tile], slice.index, line.lane);
      chosen = chosen
                   ? arith::SelectOp::create(b, slice.condition, vector, chosen)
                   : vector;
    }
    return getLanes(b, chosen, (lanes.base + offset) % getSide(), step);
  });
  return convertElements(b, stored, type.getElementType());
}

Value TileGrid::writeSlice(KernelBuilder &b, Value tile, Index slice, int lane,
                           Value vector) const {
  Value stored = convertElements(b, vector, tileType.getElementType());
  return arm_sme::InsertTileSliceOp::create(
      b, padLanes(b, stored, getSide()), tile, b.get(slice), getLayout(lane));
}

void TileGrid::write(KernelBuilder &b, MutableArrayRef<Value> tiles,
                     const Line &line, Value vector) const {
  for (const Slice &slice : locate(b, line)) {
    Value &tile = tiles[slice.tile];
    auto update = [&]() -> Values {
      return {writeSlice(b, tile, slice.index, line.lane, vector)};
    };
    tile = slice.condition ? b.ifElse(slice.condition, update,
                                      [&]() -> Values { return {tile}; })[0]
                           : update()[0];
  }
}

} // namespace armature::tiles
