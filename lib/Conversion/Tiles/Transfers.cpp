// Turns reads and writes of 2-D scalable vectors into loops over tile slices.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

namespace armature::tiles {
namespace {

/// Where the lines of a transfer lie in memory, and which elements are active.
class Transfer {
public:
  Transfer(KernelBuilder &b, VectorTransferOpInterface op);

  /// The scalable dimension that is innermost in memory.
  int getLane() const { return lane; }
  /// Whether the slice instructions can access the lines.
  bool isContiguous() const;
  const Box &getBox() const { return box; }
  bool masksLanes() const { return irregularMask.source || box.bounds[lane]; }

  Values getIndices(const Line &line);
  /// Null if all lanes are active. Other dimensions must be inside the box.
  Value getMask(LineReader &reader, const Line &line);
  AffineMapAttr getLineMap() const {
    return AffineMapAttr::get(op.getPermutationMap().getSubMap(lane));
  }

private:
  unsigned getMemoryDim(int dim) const {
    return op.getPermutationMap().getDimPosition(dim);
  }

  KernelBuilder &b;
  mutable VectorTransferOpInterface op;
  int lane;
  Box box;
  View irregularMask;
};

} // namespace

Transfer::Transfer(KernelBuilder &b, VectorTransferOpInterface op)
    : b(b), op(op), box(op.getVectorType().getRank()) {
  VectorType type = op.getVectorType();
  auto inMemoryOrder = [&](int x, int y) {
    return getMemoryDim(x) < getMemoryDim(y);
  };
  lane = *llvm::max_element(getScalableDims(type), inMemoryOrder);

  for (int dim : llvm::seq<int>(type.getRank()))
    if (!op.isDimInBounds(dim))
      box.limit(b, dim,
                b.sub(b.getSize(op.getBase(), getMemoryDim(dim)),
                      op.getIndices()[getMemoryDim(dim)]));
  if (!op.getMask())
    return;
  // A transfer's mask has the order of the memory, not of the vector.
  View mask{op.getMask(), llvm::to_vector(llvm::seq<int>(type.getRank()))};
  llvm::sort(mask.dims, inMemoryOrder);
  if (isBox(mask.source))
    box.intersect(b, tiles::getBox(b, mask.source), mask.dims);
  else
    irregularMask = mask;
}

bool Transfer::isContiguous() const {
  auto memref = cast<MemRefType>(op.getShapedType());
  return getMemoryDim(lane) == memref.getRank() - 1 &&
         memref.isLastDimUnitStride();
}

Values Transfer::getIndices(const Line &line) {
  Values indices = op.getIndices();
  for (auto [dim, at] : llvm::enumerate(line.at)) {
    Value &index = indices[getMemoryDim(dim)];
    index = b.get(b.add(index, at.getIndex(b)));
  }
  return indices;
}

Value Transfer::getMask(LineReader &reader, const Line &line) {
  return conjoin(b, box.getLaneMask(b, line),
                 irregularMask.source ? reader.read(irregularMask, line)
                                      : Value());
}

/// The mask of a slice instruction, which covers a tile's whole side.
static Value getSliceMask(KernelBuilder &b, Value mask, const Line &line,
                          int64_t side) {
  return padLanes(b, mask ? mask : Box(line.at.size()).read(b, line), side);
}

/// Visits the active lines of `block`. With `unroll`, a trip takes several,
/// whose numbers go into the instructions' offset fields.
static Values
forEachLine(KernelBuilder &b, const Box &box, Line block, int across,
            bool unroll, ValueRange carried,
            function_ref<Values(const Line &, ValueRange)> visit) {
  auto loop = [&](Index begin, Index end, int64_t step, ValueRange initial) {
    return b.loop(begin, end, step, initial, [&](Index first, Values values) {
      for (int64_t i : llvm::seq(step)) {
        block.at[across].offset = b.add(first, i);
        values = visit(block, values);
      }
      return values;
    });
  };
  Index count = box.countLines(b, block, across);
  int64_t step = unroll ? std::gcd<int64_t>(block.at[across].span, 4) : 1;
  if (step == 1 || !box.bounds[across])
    return loop(0, count, step, carried);
  Index whole = b.roundDown(b.max(count, 0), step);
  return loop(whole, count, 1, loop(0, whole, step, carried));
}

Values convertRead(KernelBuilder &b, const StoredValues &stored,
                   vector::TransferReadOp op) {
  VectorType type = op.getVectorType();
  TileGrid grid = *TileGrid::get(type);
  Transfer transfer(b, op);
  int lane = transfer.getLane(), across = grid.getOtherDim(lane);
  Value padding = op.getPadding();
  // A slice load zeroes its inactive lanes.
  bool loadsSlices =
      transfer.isContiguous() &&
      type.getElementType() == grid.getTileType().getElementType() &&
      (!transfer.masksLanes() || padding.getDefiningOp<ub::PoisonOp>() ||
       matchPattern(padding, m_Zero()) ||
       matchPattern(padding, m_PosZeroFloat()));

  auto readLine = [&](const Line &line, ValueRange carried) -> Values {
    Value tile = carried.front();
    Index slice = line.at[across].offset;
    LineReader reader(b, stored);
    Values indices = transfer.getIndices(line);
    Value mask = transfer.getMask(reader, line);
    if (loadsSlices)
      return {arm_sme::LoadTileSliceOp::create(
          b, tile.getType(), op.getBase(),
          getSliceMask(b, mask, line, grid.getSide()), tile, indices,
          b.get(slice), grid.getLayout(lane))};
    Value vector = vector::TransferReadOp::create(
        b, cast<VectorType>(line.getType(type.getElementType())), op.getBase(),
        indices, transfer.getLineMap(), padding, mask,
        b.getBoolArrayAttr(true));
    return {grid.writeSlice(b, tile, slice, lane, vector)};
  };

  const Box &box = transfer.getBox();
  Values tiles;
  for (const Line &line : getBlocks(type, lane, grid.getSide())) {
    bool skipsLines =
        box.bounds[across] || box.getCondition(b, line, {lane, across});
    Value initial = skipsLines
                        ? fillTile(b, grid, padding)
                        : arm_sme::GetTileOp::create(b, grid.getTileType());
    tiles.append(
        forEachLine(b, box, line, across, loadsSlices, initial, readLine));
  }
  return tiles;
}

/// The side of the smallest tiles that `value` is computed from, up to `side`.
static int64_t getFinestSide(const StoredValues &stored, Value value,
                             int64_t side) {
  llvm::SetVector<Value> sources;
  sources.insert(value);
  for (size_t i = 0; i < sources.size(); ++i)
    if (stored.contains(sources[i]))
      side = std::min(
          side,
          TileGrid::get(cast<VectorType>(sources[i].getType()))->getSide());
    else if (isTiled(sources[i].getType()))
      sources.insert_range(sources[i].getDefiningOp()->getOperands());
  return side;
}

void convertWrite(KernelBuilder &b, const StoredValues &stored,
                  vector::TransferWriteOp op) {
  VectorType type = op.getVectorType();
  TileGrid grid = *TileGrid::get(type);
  Transfer transfer(b, op);
  int lane = transfer.getLane(), across = grid.getOtherDim(lane);

  auto writeLine = [&](const Line &line, ValueRange) {
    LineReader reader(b, stored);
    Value vector = reader.read(op.getVector(), line);
    Values indices = transfer.getIndices(line);
    Value mask = transfer.getMask(reader, line);
    auto slice = vector.getDefiningOp<arm_sme::ExtractTileSliceOp>();
    if (!slice || !transfer.isContiguous()) {
      vector::TransferWriteOp::create(b, vector, op.getBase(), indices,
                                      transfer.getLineMap(), mask,
                                      b.getBoolArrayAttr(true));
      return Values();
    }
    arm_sme::StoreTileSliceOp::create(
        b, slice.getTile(), slice.getTileSliceIndex(),
        getSliceMask(b, mask, line, grid.getSide()), op.getBase(), indices,
        slice.getLayout());
    return Values();
  };

  int64_t side = getFinestSide(stored, op.getVector(), grid.getSide());
  Value source = op.getVector();
  if (std::optional<View> view = getView(source))
    source = view->source;
  bool storesSlices = transfer.isContiguous() && stored.contains(source);
  for (const Line &line : getBlocks(type, lane, side))
    forEachLine(b, transfer.getBox(), line, across, storesSlices, {},
                writeLine);
}

} // namespace armature::tiles
