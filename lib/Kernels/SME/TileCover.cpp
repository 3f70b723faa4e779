// Chooses the shapes of the register blocks that cover a cache block.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileBlocks.h"
#include "Transposer.h"

using namespace armature;
using namespace armature::sme;

constexpr Shape wide = {1, 4}, square = {2, 2}, tall = {4, 1};

namespace {
/// Covers a block at the expected vector length.
class TunedCover {
public:
  TunedCover(KernelBuilder &b, const MatrixUnit &unit, const ReadyBlock &block)
      : b(b), unit(unit), block(block), product(block.product),
        words(unit.getExpectedWords()) {}

  void coverKnownColumns() const;
  void coverAnyColumns() const;

private:
  double getLoadsPerStep(Layout layout, unsigned vectors) const;
  Shape chooseShape(int64_t columns) const;
  void cover(Shape shape, Span columns, bool isMain) const;
  void coverOneVector(Span columns) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  const ReadyBlock &block;
  const Product &product;
  int64_t words;
};
} // namespace

double TunedCover::getLoadsPerStep(Layout layout, unsigned vectors) const {
  if (layout == Layout::SplitRows)
    return double(unit.group + llvm::divideCeilSigned(vectors, unit.group));
  return layout == Layout::Strips ? vectors / 4.0 : 1;
}

/// The shape that takes the fewest instructions for so many columns.
Shape TunedCover::chooseShape(int64_t columns) const {
  constexpr Shape shapes[] = {wide, square, tall, {1, 3}};
  constexpr double blockOverhead = 12, addressing = 0.4;
  int64_t rows = product.m.getConstantOr(
      block.hasFewRows == true ? words : estimate(block.allRows));
  int64_t strips = llvm::divideCeilSigned(rows, words);
  auto steps = double(product.outerK.getConstantOr(1) *
                      llvm::divideCeilSigned(estimate(product.k), unit.group));
  int acc = 1 + product.acc.init.variesByRow();

  auto getBlockCost = [&](Shape shape) {
    return blockOverhead + steps * (shape.rows * shape.columns +
                                    getLoadsPerStep(block.lhs, shape.rows) +
                                    getLoadsPerStep(block.rhs, shape.columns));
  };
  auto getCost = [&](Shape shape) {
    bool isDirect = shape.columns == 1 && product.acc.epilogue.isPlainStore();
    int64_t whole = strips / shape.rows;
    double cost = double(whole) * getBlockCost(shape) +
                  double(rows * acc) * ((isDirect ? 1 : 2) + addressing);
    if (unsigned edge = strips % shape.rows)
      cost += getBlockCost(
          {product.m.isConstant() ? edge : shape.rows, shape.columns});
    return cost *
           double(llvm::divideCeilSigned(columns, words * shape.columns));
  };
  return *llvm::min_element(
      shapes, [&](Shape x, Shape y) { return getCost(x) < getCost(y); });
}

void TunedCover::cover(Shape shape, Span columns, bool isMain) const {
  // Edges of unknown size get less code, and known long runs more.
  int64_t steps = product.k.getConstantOr(0) / unit.group;
  TileSchedule schedule{shape, 16, Transposer::unroll};
  if (isMain && steps >= 64)
    schedule.steps = 32;
  if (steps == 0 && (!isMain || block.rhs == Layout::SplitRows))
    schedule.steps = 8;
  if (!product.m.isConstant()) {
    if (block.hasFewRows == true ||
        shape.rows * shape.getWidth() < MatrixUnit::tiles)
      schedule.rows = 4;
    return emitTileBlocks(b, unit, block, schedule, {0, product.m}, columns);
  }

  // The last strips leave tiles idle, and not multiplying.
  int64_t rows = product.m.getConstant();
  int64_t strips = llvm::divideCeilSigned(rows, words);
  unsigned edge = strips % shape.rows;
  int64_t mainEnd = std::min((strips - edge) * words, rows);
  emitTileBlocks(b, unit, block, schedule, {0, mainEnd}, columns);
  if (edge)
    emitTileBlocks(b, unit, block, {{edge, shape.columns}, 16, schedule.rows},
                   {mainEnd, rows}, columns);
}

/// Most columns go four vectors at a time. The last few would leave tiles idle
/// that way, so they take more rows at once.
void TunedCover::coverKnownColumns() const {
  int64_t columns = product.n.getConstantOr(block.allColumns.getConstantOr(0));
  int64_t width = wide.columns * words, rest = columns % width;
  Shape main = chooseShape(columns == rest ? rest : columns - rest);
  Shape last = rest == 0 ? main : chooseShape(rest);
  if (last == main)
    return cover(main, {0, product.n}, /*isMain=*/true);
  Index mainEnd = b.roundDown(product.n, width);
  cover(main, {0, mainEnd}, /*isMain=*/true);
  cover(last, {mainEnd, product.n}, /*isMain=*/false);
}

void TunedCover::coverAnyColumns() const {
  Index rest = b.rem(product.n, wide.columns * words);
  Index mainEnd =
      b.select(b.less(2 * words, rest), product.n, b.sub(product.n, rest));
  cover(wide, {0, mainEnd}, /*isMain=*/true);

  auto coverRest = [&](Shape shape) {
    cover(shape, {mainEnd, product.n}, /*isMain=*/false);
  };
  Value hasFewRows = block.hasFewRows ? b.equal(*block.hasFewRows ? 1 : 0, 1)
                                      : b.lessOrEqual(product.m, words);
  b.ifThen(
      hasFewRows, [&] { coverRest({1, 2}); },
      [&] {
        b.ifThen(
            b.less(words, rest), [&] { coverRest(square); },
            [&] { coverOneVector({mainEnd, product.n}); });
      });
}

void TunedCover::coverOneVector(Span columns) const {
  if (product.m.isConstant())
    return cover(tall, columns, /*isMain=*/false);
  Index rest = b.rem(product.m, tall.rows * words);
  Index tallEnd =
      b.select(b.less(2 * words, rest), product.m, b.sub(product.m, rest));
  emitTileBlocks(b, unit, block, {tall, 8, Transposer::unroll}, {0, tallEnd},
                 columns);
  emitTileBlocks(b, unit, block, {{2, 1}, 8, 4}, {tallEnd, product.m}, columns);
}

/// Exchanges rows and columns.
static void transpose(ReadyBlock &block) {
  Product &product = block.product;
  std::swap(block.lhs, block.rhs);
  std::swap(block.allRows, block.allColumns);
  block.hasFewRows.reset();
  std::swap(product.m, product.n);
  std::swap(product.lhs, *product.rhs);
  Accumulation &acc = product.acc;
  SmallVector<Matrix *> matrices = {&acc.init.matrix, &acc.partial,
                                    &acc.epilogue.output};
  llvm::append_range(matrices, llvm::make_pointer_range(acc.epilogue.extras));
  for (Matrix *matrix : matrices)
    std::swap(matrix->mStride, matrix->nStride);
}

void sme::coverWithTiles(KernelBuilder &b, const MatrixUnit &unit,
                         ReadyBlock block) {
  const Product &product = block.product;
  if (product.acc.epilogue.output.isTransposed())
    transpose(block);
  if (!unit.isTuned()) {
    bool isWide = estimate(block.allColumns) > 2 * unit.getExpectedWords();
    unsigned rows = product.acc.epilogue.isPlainStore() ? 4 : 1;
    return emitTileBlocks(b, unit, block, {isWide ? wide : square, 8, rows},
                          {0, product.m}, {0, product.n});
  }
  TunedCover cover(b, unit, block);
  if (product.n.isConstant() || block.allColumns.isConstant())
    return cover.coverKnownColumns();
  cover.coverAnyColumns();
}
