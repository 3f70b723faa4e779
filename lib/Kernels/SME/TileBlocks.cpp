// The register blocks of the outer-product kernels.
//
// A block gives four tiles their first values, adds one outer product to each
// at every step of K, and runs the epilogue on their rows. An outer product
// must wait for the last into the same tile, and four tiles hide that wait. So
// the last columns, which would leave tiles idle, take more rows at once:
//
//     columns:   4 vectors    4 vectors    2      1
//               [0 1 2 3]    [0 1 2 3]    [0 1]  [0]
//               [0 1 2 3]    [0 1 2 3]    [2 3]  [1]
//               [0 1 2 3]    [0 1 2 3]    [0 1]  [2]
//               [0 1 2 3]    [0 1 2 3]    [2 3]  [3]
//
// An output that is contiguous along M is computed as its transpose.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileBlocks.h"

#include "armature/Dialect/SME/IR/SME.h"

using namespace armature;
using namespace armature::sme;

/// With up to so many tiles of rows, three vectors of columns take no more
/// blocks as one wide shape than as two narrower ones.
constexpr int64_t fewTiles = 2;

namespace {
class RegisterBlock {
public:
  RegisterBlock(KernelBuilder &b, const MatrixUnit &unit, Shape shape,
                const Panel &lhs, const Panel &rhs, Index row, Index column)
      : b(b), unit(unit), shape(shape), lhs(lhs), rhs(rhs), row(row),
        column(column), columns(b.min(b.sub(rhs.lanes, column),
                                      b.mul(unit.words, shape.columns))) {}

  void start(const Init &init) const;
  void multiply() const;
  void finish(const Epilogue &epilogue) const;

private:
  /// Calls `body` with each tile, and its row and column in the shape.
  void forEachTile(function_ref<void(Value, unsigned, unsigned)> body) const {
    for (unsigned i = 0; i < shape.rows; ++i)
      for (unsigned j = 0; j < shape.columns; ++j)
        body(unit.getTile(b, i * shape.getWidth() + j), i, j);
  }
  /// One move carries the same row of all tiles. Calls `body` with its first
  /// vector of ZA, and with the output's row in the first tile.
  void forEachTileRow(function_ref<void(Index, Index)> body) const {
    Index count = b.min(b.sub(lhs.lanes, row), unit.words);
    forEachSlice(b, 0, b.mul(count, unit.wordBytes), unit.wordBytes, {},
                 [&](Index vector, ValueRange) {
                   body(vector, b.add(row, b.div(vector, unit.wordBytes)));
                   return Values();
                 });
  }
  Values loadInitRow(const Init &init, Index at) const {
    return loadInit(b, unit, init, at, column, columns, shape.getWidth());
  }

  KernelBuilder &b;
  const MatrixUnit &unit;
  Shape shape;
  const Panel &lhs, &rhs;
  Index row, column, columns;
};
} // namespace

void RegisterBlock::start(const Init &init) const {
  if (init.isZero())
    return (void)ZeroOp::create(b, unit.array);
  Values shared;
  if (!init.variesByRow())
    shared = loadInitRow(init, 0);

  // One instruction adds a vector of integers to all rows or all columns of a
  // tile. For floats, adding to zero would lose the sign of a zero.
  Type sum = unit.sumType.getElementType();
  const Matrix &matrix = init.matrix;
  bool isColumn = shared.empty() && matrix.mStride.is(1) &&
                  !matrix.variesByColumn() && matrix.base.element == sum;
  if (sum.isInteger() && (isColumn || !shared.empty())) {
    if (isColumn)
      shared =
          unit.load(b, matrix.getAddress(b, row, 0),
                    unit.getMask(b, unit.sumType, llvm::bit_ceil(shape.rows),
                                 b.sub(lhs.lanes, row)));
    ZeroOp::create(b, unit.array);
    return forEachTile([&](Value tile, unsigned i, unsigned j) {
      if (isColumn)
        AddvaOp::create(b, tile, shared[i]);
      else
        AddhaOp::create(b, tile, shared[j]);
    });
  }

  forEachTileRow([&](Index vector, Index first) {
    Values all;
    for (unsigned i = 0; i < llvm::bit_ceil(shape.rows); ++i) {
      // Rows past the last repeat it.
      Index at = i == 0 ? first
                        : b.min(b.add(first, b.mul(unit.words, i)),
                                b.sub(lhs.lanes, 1));
      llvm::append_range(all, shared.empty() ? loadInitRow(init, at) : shared);
    }
    unit.write(b, vector, all);
  });
}

void RegisterBlock::multiply() const {
  Stream streams[] = {{lhs, row, shape.rows}, {rhs, column, shape.columns}};
  forEachStep(b, unit, streams, [&](const Step &step) {
    Values left = step.get(0), right = step.get(1);
    forEachTile([&](Value tile, unsigned i, unsigned j) {
      MopaOp::create(b, tile, left[i], right[j], Value(), Value(),
                     lhs.operand.isUnsigned, rhs.operand.isUnsigned);
    });
  });
}

void RegisterBlock::finish(const Epilogue &epilogue) const {
  GroupEpilogue group(b, unit, epilogue, column, columns, shape.columns);
  unsigned width = shape.getWidth();
  // A move of one vector merges into its register, and so waits for the last.
  unsigned moved = std::max(llvm::bit_ceil(shape.rows) * width, 2U);
  forEachTileRow([&](Index vector, Index first) {
    Values sums = unit.read(b, vector, unit.sumType, moved);
    for (unsigned i = 0; i < shape.rows; ++i) {
      Index at = b.add(first, b.mul(unit.words, i));
      b.ifThen(i == 0 ? b.equal(0, 0) : b.less(at, lhs.lanes), [&] {
        group.store(b, at, epilogue.output.getAddress(b, at, column),
                    Values(ArrayRef(sums).slice(size_t(i) * width, width)));
      });
    }
  });
}

/// How many of the `vectors` of columns that are left go to `shape`.
static int64_t countVectors(Shape shape, int64_t tileRows, int64_t vectors) {
  bool takesThree = shape.columns == 4 && tileRows <= fewTiles;
  return std::min(vectors,
                  (vectors + takesThree) / shape.columns * shape.columns);
}

SmallVector<Shape, 3> sme::chooseShapes(const MatrixUnit &unit,
                                        const Product &whole) {
  Index m = whole.m, n = whole.n;
  if (whole.acc.epilogue.output.isTransposed())
    std::swap(m, n);
  auto countTiles = [&](int64_t size) {
    return std::max<int64_t>(
        llvm::divideCeilSigned(size, unit.getExpectedWords()), 1);
  };
  // Seven vectors need every shape.
  int64_t tileRows = countTiles(estimate(m));
  int64_t vectors = n.isConstant() ? countTiles(n.getConstant()) : 7;
  if (vectors == 3 && tileRows <= fewTiles)
    return {{1, 3}};
  SmallVector<Shape, 3> shapes;
  for (unsigned columns : {4, 2, 1}) {
    Shape shape{std::min<unsigned>(MatrixUnit::tiles / columns, tileRows),
                columns};
    int64_t taken =
        countVectors(shape, n.isConstant() ? tileRows : INT64_MAX, vectors);
    if (taken)
      shapes.push_back(shape);
    vectors -= taken;
  }
  return shapes;
}

void sme::coverWithTiles(KernelBuilder &b, const MatrixUnit &unit,
                         ArrayRef<Shape> shapes, Panel lhs, Panel rhs,
                         Accumulation acc) {
  if (acc.epilogue.output.isTransposed()) {
    std::swap(lhs, rhs);
    SmallVector<Matrix *> matrices = {&acc.init.matrix, &acc.partial,
                                      &acc.epilogue.output};
    llvm::append_range(matrices, llvm::make_pointer_range(acc.epilogue.extras));
    for (Matrix *matrix : matrices)
      std::swap(matrix->mStride, matrix->nStride);
  }
  Index begin = 0;
  for (const Shape &shape : shapes) {
    // As in `countVectors`. The last shape takes all that is left.
    Index width = b.mul(unit.words, shape.columns), end = rhs.lanes;
    if (&shape != &shapes.back()) {
      Index slack = b.sub(unit.words, 1);
      if (shape.columns == 4)
        slack = b.select(b.lessOrEqual(lhs.lanes, b.mul(unit.words, fewTiles)),
                         b.add(slack, unit.words), slack);
      end = b.min(b.max(b.roundDown(b.add(end, slack), width), begin), end);
    }
    b.loop(begin, end, width, [&](Index column) {
      b.loop(0, lhs.lanes, b.mul(unit.words, shape.rows), [&](Index row) {
        // LLVM would give each address a counter of its own, and spill them.
        RegisterBlock block(b, unit, shape, lhs, rhs, b.opaque(row),
                            b.opaque(column));
        acc.withInit(b, [&](const Init &init) {
          block.start(init);
          return Values();
        });
        block.multiply();
        acc.withEpilogue(b, [&](const Epilogue &end) { block.finish(end); });
      });
    });
    begin = end;
  }
}

double sme::estimateCover(const MatrixUnit &unit, ArrayRef<Shape> shapes,
                          const Workload &block, Layout lhs, Layout rhs) {
  CostModel model = unit.getVectors().getCostModel();
  const Accumulation &acc = block.whole.acc;
  int64_t m = block.m, n = block.n, words = unit.getExpectedWords();
  if (acc.epilogue.output.isTransposed()) {
    std::swap(m, n);
    std::swap(lhs, rhs);
  }
  Task product = unit.getOuterProductTask();
  double steps = double(block.outerK) * countSteps(block.k, unit.kGroup);
  int64_t tileRows = llvm::divideCeilSigned(m, words);
  int64_t left = llvm::divideCeilSigned(n, words);
  double move = model.getLatency(Task::ZAMove), cycles = 0;
  // The init of one block overlaps the epilogue of the one before.
  double ends = model.getCycles(unit.getEndsWork(block, n));
  for (const Shape &shape : shapes) {
    int64_t vectors =
        &shape == &shapes.back() ? left : countVectors(shape, tileRows, left);
    if (vectors == 0)
      continue;
    left -= vectors;
    Work step = getLoadWork(unit, lhs, shape.rows) +
                getLoadWork(unit, rhs, shape.columns);
    step[product] = shape.rows * shape.columns;
    double perBlock =
        steps * std::max(model.getCycles(step), model.getLatency(product)) +
        2 * move + model.getLatency(product);
    cycles += countSteps(vectors, shape.columns) *
              (countSteps(tileRows, shape.rows) * perBlock +
               double(m * shape.getWidth()) * ends);
  }
  return cycles;
}
