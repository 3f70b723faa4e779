// Converts outer products, contractions and reductions: to SME's outer
// products where they have that form, and otherwise line by line.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OuterProducts.h"
#include "TileValues.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Math/IR/Math.h"

namespace armature::tiles {
namespace {

/// `result = accumulator <kind> lhs * rhs`, over all points of a space.
struct Reduction {
  /// The shape of the space, with the result's element type.
  VectorType space;
  /// `rhs` may have no source.
  View lhs, rhs;
  /// Null where the result is the product alone.
  Value accumulator;
  SmallVector<int> resultDims;
  vector::CombiningKind kind;
};

class ReductionConverter {
public:
  ReductionConverter(KernelBuilder &b, const StoredValues &stored,
                     Operation *op, Value mask);
  Values convert();

private:
  using Step = function_ref<Values(const Line &, ValueRange)>;

  Line embed(const Line &resultLine) const;
  Values forEachPoint(Line line, ArrayRef<int> dims, ValueRange carried,
                      Step step);
  Value readFactor(LineReader &reader, const View &factor, const Line &line);
  Value reduceLine(const Line &resultLine);
  bool orientAsOuterProduct();
  Values emitOuterProducts();

  KernelBuilder &b;
  const StoredValues &stored;
  Operation *op;
  Value mask;
  Reduction reduction;
  SmallVector<int> reducedDims;
};

} // namespace

static Reduction describe(vector::ContractionOp op) {
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  auto space = cast<VectorType>(op.getExpectedMaskType());
  return {space.clone(getElementTypeOrSelf(op.getType())),
          {op.getLhs(), getDims<int>(maps[0])},
          {op.getRhs(), getDims<int>(maps[1])},
          op.getAcc(),
          getDims<int>(maps[2]),
          op.getKind()};
}

static Reduction describe(vector::OuterProductOp op) {
  return {op.getResultVectorType(),
          {op.getLhs(), {0}},
          {op.getRhs(), {1}},
          op.getAcc(),
          {0, 1},
          op.getKind()};
}

static Reduction describe(vector::MultiDimReductionOp op) {
  VectorType space = op.getSourceVectorType();
  auto dims = llvm::to_vector(llvm::seq<int>(space.getRank()));
  Reduction reduction{space,
                      {op.getSource(), dims},
                      {},
                      op.getAcc(),
                      llvm::filter_to_vector(
                          dims, [&](int dim) { return !op.isReducedDim(dim); }),
                      op.getKind()};
  // This is how the vectoriser spells a contraction.
  Operation *product = op.getSource().getDefiningOp();
  if (isa_and_nonnull<arith::MulIOp>(product) ||
      (isa_and_nonnull<arith::MulFOp>(product) && !getOptions(op).strictFp)) {
    reduction.lhs = {product->getOperand(0), dims};
    reduction.rhs = {product->getOperand(1), dims};
  }
  return reduction;
}

ReductionConverter::ReductionConverter(KernelBuilder &b,
                                       const StoredValues &stored,
                                       Operation *op, Value mask)
    : b(b), stored(stored), op(op), mask(mask) {
  llvm::TypeSwitch<Operation *>(op)
      .Case<vector::ContractionOp, vector::OuterProductOp,
            vector::MultiDimReductionOp>(
          [&](auto concrete) { reduction = describe(concrete); });
  for (int dim : llvm::seq<int>(reduction.space.getRank()))
    if (!llvm::is_contained(reduction.resultDims, dim))
      reducedDims.push_back(dim);
}

/// The line of the space that starts the reduction for a line of the result.
Line ReductionConverter::embed(const Line &resultLine) const {
  SmallVector<int> dims(reduction.space.getRank(), -1);
  for (auto [resultDim, dim] : llvm::enumerate(reduction.resultDims))
    dims[dim] = resultDim;
  return resultLine.project(dims);
}

/// Moves `line` over `dims` in order: fixed ones unrolled, the others in loops.
Values ReductionConverter::forEachPoint(Line line, ArrayRef<int> dims,
                                        ValueRange carried, Step step) {
  if (dims.empty())
    return step(line, carried);
  int dim = dims.front();
  int64_t size = reduction.space.getDimSize(dim);
  auto visit = [&](Index i, ValueRange values) {
    line.at[dim] = Position::anywhere(reduction.space, dim, i);
    return forEachPoint(line, dims.drop_front(), values, step);
  };
  if (reduction.space.getScalableDims()[dim])
    return b.loop(0, scaled(b, size), 1, carried, visit);
  Values values = carried;
  for (int64_t i : llvm::seq(size))
    values = visit(i, values);
  return values;
}

Value ReductionConverter::readFactor(LineReader &reader, const View &factor,
                                     const Line &line) {
  return extendFactor(b, reader.read(factor, line),
                      reduction.space.getElementType());
}

Value ReductionConverter::reduceLine(const Line &resultLine) {
  Line start = embed(resultLine);
  SmallVector<int> dims = reducedDims;
  // Where the result has no lanes, the innermost dimension may supply them.
  bool acrossLanes =
      !start.hasLanes() && reduction.space.getScalableDims()[dims.back()];
  if (acrossLanes) {
    start.lane = dims.pop_back_val();
    start.at[start.lane] = Position::anywhere(reduction.space, start.lane, 0);
  }
  bool isFloat = isa<FloatType>(reduction.space.getElementType());

  auto step = [&](const Line &line, ValueRange sums) -> Values {
    LineReader reader(b, stored);
    Value active = mask ? reader.read(mask, line) : Value();
    Value term = readFactor(reader, reduction.lhs, line);
    if (reduction.rhs.source) {
      Value factor = readFactor(reader, reduction.rhs, line);
      if (isFloat && !acrossLanes && !sums.empty() &&
          reduction.kind == vector::CombiningKind::ADD)
        return {vector::selectPassthru(
            b, active, math::FmaOp::create(b, term, factor, sums[0]), sums[0])};
      term = isFloat ? Value(arith::MulFOp::create(b, term, factor))
                     : Value(arith::MulIOp::create(b, term, factor));
    }
    if (sums.empty())
      return {term};
    if (!acrossLanes)
      return {vector::makeArithReduction(b, b.getLoc(), reduction.kind, term,
                                         sums[0], /*fastmath=*/nullptr,
                                         active)};
    return vector::maskOperation(
               b, vector::ReductionOp::create(b, reduction.kind, term, sums[0]),
               active)
        ->getResults();
  };
  Values initial;
  if (reduction.accumulator)
    initial.push_back(
        LineReader(b, stored).read(reduction.accumulator, resultLine));
  return forEachPoint(start, dims, initial, step)[0];
}

static bool variesAlong(const View &view, int dim) {
  const int *own = llvm::find(view.dims, dim);
  if (own == view.dims.end())
    return false;
  Value value = view.source;
  while (isa_and_nonnull<arith::ExtFOp, arith::ExtSIOp, arith::ExtUIOp>(
      value.getDefiningOp()))
    value = value.getDefiningOp()->getOperand(0);
  std::optional<View> inner = getView(value);
  return !inner || variesAlong(*inner, own - view.dims.begin());
}

/// Tries to make `lhs` the factor for the rows and `rhs` that for the columns.
bool ReductionConverter::orientAsOuterProduct() {
  Type element = reduction.space.getElementType();
  bool adds =
      reduction.kind == vector::CombiningKind::ADD || !reduction.accumulator;
  if (!adds || !reduction.rhs.source || (mask && !isBox(mask)))
    return false;
  // Integer products wait for fusion, which finds their narrow factors.
  if (!element.isInteger(32) && !element.isInteger(64) &&
      !ProductKind{element, element}.isAvailable(op))
    return false;

  TileGrid grid = *TileGrid::get(cast<VectorType>(op->getResult(0).getType()));
  int row = reduction.resultDims[grid.getRowDim()];
  int column = reduction.resultDims[grid.getColumnDim()];
  if (variesAlong(reduction.lhs, column) || variesAlong(reduction.rhs, row))
    std::swap(reduction.lhs, reduction.rhs);
  return !variesAlong(reduction.lhs, column) &&
         !variesAlong(reduction.rhs, row);
}

Values ReductionConverter::emitOuterProducts() {
  auto type = cast<VectorType>(op->getResult(0).getType());
  TileGrid grid = *TileGrid::get(type);
  int row = reduction.resultDims[grid.getRowDim()];
  int column = reduction.resultDims[grid.getColumnDim()];
  Box box = mask ? getBox(b, mask) : Box(reduction.space.getRank());

  Values tiles(grid.size());
  if (reduction.accumulator) {
    tiles = getTiles(b, stored, reduction.accumulator);
  } else {
    // Only -0.0 leaves the sign of a zero product as it is.
    Value identity = b.zero(type.getElementType());
    if (isa<FloatType>(identity.getType()))
      identity = b.createOrFold<arith::NegFOp>(identity);
    for (Value &tile : tiles)
      tile = fillTile(b, grid, identity);
  }

  auto addProduct = [&](LineReader &reader, Line line, Value tile) -> Value {
    Value inside = box.getCondition(b, line, {row, column});
    bool masked = inside || box.bounds[row] || box.bounds[column];
    auto getSide = [&](const View &factor, int dim) {
      line.lane = dim;
      Value lanes;
      if (masked) {
        lanes = box.getLaneMask(b, line);
        lanes = padLanes(b, lanes ? lanes : Box(line.at.size()).read(b, line),
                         grid.getSide());
      }
      if (inside)
        lanes =
            arith::SelectOp::create(b, inside, lanes, b.zero(lanes.getType()));
      return std::pair(
          padLanes(b, readFactor(reader, factor, line), grid.getSide()), lanes);
    };
    auto [lhs, rows] = getSide(reduction.lhs, row);
    auto [rhs, columns] = getSide(reduction.rhs, column);
    return arm_sme::OuterProductOp::create(b, tile.getType(), lhs, rhs, rows,
                                           columns, tile);
  };

  SmallVector<Line> blocks = getBlocks(type, Line::noLane, grid.getSide());
  return forEachPoint(
      embed(blocks.front()), reducedDims, tiles,
      [&](Line point, ValueRange sums) {
        LineReader reader(b, stored);
        Values next;
        for (auto [block, sum] : llvm::zip_equal(blocks, sums)) {
          for (auto [at, dim] : llvm::zip_equal(block.at, reduction.resultDims))
            point.at[dim] = at;
          next.push_back(addProduct(reader, point, sum));
        }
        return next;
      });
}

Values ReductionConverter::convert() {
  Type type = op->getResult(0).getType();
  auto getLine = [&](const Line &line) { return reduceLine(line); };
  if (!isTiled(type))
    return {buildUntiled(b, type, getLine)};
  if (orientAsOuterProduct())
    return emitOuterProducts();
  remark(op, "no outer-product instruction fits; computed row by row");
  return buildTiles(b, cast<VectorType>(type), getLine);
}

Values convertReduction(KernelBuilder &b, const StoredValues &stored,
                        Operation *op, Value mask) {
  return ReductionConverter(b, stored, op, mask).convert();
}

} // namespace armature::tiles
