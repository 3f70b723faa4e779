// Covers a cache block with register blocks of outer products.
//
// An outer product must wait for the previous one into the same tile, and four
// tiles hide that wait. So the last columns, which would leave tiles idle, take
// more rows at once:
//
//     columns:   4 vectors    4 vectors    2      1
//               [0 1 2 3]    [0 1 2 3]    [0 1]  [0]
//               [0 1 2 3]    [0 1 2 3]    [2 3]  [1]
//               [0 1 2 3]    [0 1 2 3]    [0 1]  [2]
//               [0 1 2 3]    [0 1 2 3]    [2 3]  [3]
//
// Blocks run from top to bottom, and then from left to right. An output that is
// contiguous along M is computed as its transpose.
//
// Outer products leave the unit's other pipes idle, so a block's K loop also
// does *side work* for its neighbours:
//
//   - It runs the epilogue of the block above, whose sums wait in a buffer.
//   - In the first column, it transposes the rows of the block below.
//   - It reads the weights of the next column from memory into the cache.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileBlocks.h"

#include "Packing.h"
#include "Transposer.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;
using namespace armature::sme;

/// If M fits in so many tiles, three vectors of columns are one 1x4 block,
/// since a 2x2 and a 4x1 would take no fewer blocks.
constexpr int64_t fewTiles = 2;

/// How many of the `vectors` of columns that are left go to `shape`.
static int64_t countVectors(Shape shape, int64_t tileRows, int64_t vectors) {
  bool takesThree = shape.columns == 4 && tileRows <= fewTiles;
  return std::min(vectors,
                  (vectors + takesThree) / shape.columns * shape.columns);
}

static SmallVector<Shape, 3> chooseShapes(const MatrixUnit &unit, Index m,
                                          Index n) {
  auto countTiles = [&](int64_t size) {
    return std::max<int64_t>(
        llvm::divideCeilSigned(size, unit.getExpectedWords()), 1);
  };
  int64_t tileRows = countTiles(estimate(m));
  // A dynamic N counts as 4 + 2 + 1 vectors, so that it gets every shape.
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

TileBlocks::TileBlocks(const MatrixUnit &unit, const KernelQuery &query,
                       bool transposesLhs)
    : unit(unit), transposesLhs(transposesLhs) {
  const Product &whole = query.product;
  bool isTransposed = whole.acc.epilogue.output.isTransposed();
  Index m = isTransposed ? whole.n : whole.m;
  Index n = isTransposed ? whole.m : whole.n;
  shapes = chooseShapes(unit, m, n);
  Shape main = shapes.front();
  int64_t words = unit.getExpectedWords();
  int64_t outerK = estimate(whole.outerK), k = estimate(whole.k);
  if (estimate(m) <= words * main.rows || k < stepsPerTrip * unit.kGroup)
    return;

  // Smaller weights are not worth the code: they take little time to arrive.
  constexpr int64_t fewBytes = 64 << 10;
  readsAhead =
      whole.rhs->isConstant && !isTransposed && main.rows == 1 &&
      estimate(n) > words * main.columns &&
      estimate(n) * outerK * k / unit.kGroup * unit.wordBytes > fewBytes;

  // The buffers must leave most of the scratch to the panels.
  if (query.scratchBytes < 8 * ZipTransposer::Scratch::bytes)
    return;
  packsAhead = transposesLhs && !isTransposed &&
               ZipTransposer::fits(unit, outerK, k, main.rows);

  Work init = whole.acc.init.getWork(words);
  Work epilogue = whole.acc.epilogue.getWork(unit.getVectors(), words);
  Workload block{whole, estimate(whole.m), estimate(whole.n), outerK, k,
                 init,  epilogue};
  double loopCycles = unit.getVectors().getCostModel().getCycles(
      {{unit.getOuterProductTask(),
        MatrixUnit::tiles * outerK * k / unit.kGroup}});
  defersEpilogue = whole.acc.epilogue.body &&
                   estimateDeferredEnds(block, main, loopCycles) <
                       0.9 * estimateEnds(block, main, words * main.rows);
}

/// The sums that ZA holds at the expected vector length.
static int64_t countArrayWords(const MatrixUnit &unit) {
  return unit.getExpectedWords() * unit.getExpectedWords() * unit.wordBytes;
}

int64_t TileBlocks::getScratchBytes() const {
  return packsAhead * ZipTransposer::Scratch::bytes +
         defersEpilogue * countArrayWords(unit) * unit.wordBytes;
}

void TileBlocks::allocateScratch(KernelBuilder &b) {
  if (packsAhead)
    zipScratch.emplace(b);
  if (defersEpilogue)
    deferredSums =
        b.allocate(unit.sumType.getElementType(), countArrayWords(unit));
}

int64_t TileBlocks::getCodeBytes(const Product &whole) const {
  // Instructions, roughly as LLVM leaves them: the loops of a shape, the zips
  // of narrow operands, and an epilogue on four vectors.
  int64_t epilogue = 4 * whole.acc.epilogue.getCost(unit.getVectors());
  int64_t shape =
      180 + 40 * unit.kGroup + epilogue + defersEpilogue * (60 + epilogue);
  return 4 * (shape * int64_t(shapes.size()) + 120 * packsAhead);
}

/// Loads a byte of each cache line that `step` of the next column reads. A load
/// works on any core, where a prefetch is a hint that may be dropped.
static void readAhead(KernelBuilder &b, const MatrixUnit &unit,
                      const Panel &weights, Index column, unsigned vectors,
                      Index step) {
  constexpr unsigned vectorsPerLine = 2;
  Index next = b.add(column, b.mul(unit.words, vectors));
  // The runs of packed weights follow each other, so one index counts them all.
  Index steps = b.mul(weights.outerK, b.ceilDiv(weights.k, unit.kGroup));
  b.ifThen(b.less(step, b.select(b.less(next, weights.lanes), steps, 0)), [&] {
    for (unsigned i = vectorsPerLine; i <= vectors; i += vectorsPerLine) {
      Index end = b.min(b.add(next, b.mul(unit.words, i)), weights.lanes);
      Pointer line =
          weights.getAddress(b, b.sub(end, 1), 0, b.mul(step, unit.kGroup));
      LLVM::LoadOp::create(b, b.getI8Type(), line.address, /*alignment=*/0,
                           /*isVolatile=*/true);
    }
  });
}

void TileBlocks::emitBlock(KernelBuilder &b, Shape shape, const Panel &lhs,
                           const Panel &rhs, const Accumulation &acc, Index row,
                           Index column, const Panel *unpacked,
                           Value zips) const {
  RegisterBlock block(b, unit, shape, lhs, rhs, acc, row, column);
  Index trips = countTrips(b, unit, {{lhs}, {rhs}});
  block.start();

  std::optional<ZipTransposer> transposer;
  if (zips)
    transposer.emplace(
        b, unit, *unpacked, lhs, *zipScratch, block.getRowBelow(), shape.rows,
        trips, b.both(zips, b.both(b.equal(column, 0), block.hasBlockBelow())));

  // The last block of a column runs its own epilogue.
  Value defers = b.less(0, 0);
  std::optional<GroupEpilogue> epilogue;
  std::optional<Pace> slices;
  if (defersEpilogue) {
    defers = b.both(b.less(0, trips),
                    b.lessOrEqual(unit.words, unit.getExpectedWords()));
    if (acc.isLast)
      defers = b.both(defers, acc.isLast);
    epilogue.emplace(block.prepare(acc.epilogue));
    slices.emplace(b, b.select(b.both(defers, b.less(0, row)), unit.words, 0),
                   trips);
  }

  // A step for each trip is about the rate of memory. So the first four blocks
  // of a column read all of the next.
  Index firstStep = b.mul(b.div(row, unit.words), trips);
  block.multiply([&](Index trip) {
    if (readsAhead && shape.rows == 1)
      readAhead(b, unit, rhs, column, shape.columns, b.add(firstStep, trip));
    if (transposer)
      transposer->advance(trip);
    if (slices)
      slices->forEachDue(b, trip, [&](Index number) {
        block.finishAbove(*epilogue, deferredSums,
                          b.mul(number, unit.wordBytes));
      });
  });
  b.ifThen(
      b.both(defers, block.hasBlockBelow()),
      [&] { block.setAside(deferredSums); }, [&] { block.finish(); });
}

void TileBlocks::emit(KernelBuilder &b, Panel lhs, Panel rhs, Accumulation acc,
                      const Panel *unpacked) const {
  if (unpacked && !packsAhead)
    transposePanel(b, unit, *unpacked, lhs);
  if (acc.epilogue.output.isTransposed()) {
    std::swap(lhs, rhs);
    for (Matrix *matrix : acc.listMatrices())
      std::swap(matrix->mStride, matrix->nStride);
  }
  Index begin = 0;
  for (const Shape &shape : shapes) {
    Index width = b.mul(unit.words, shape.columns), end = rhs.lanes;
    Index height = b.mul(unit.words, shape.rows);
    // As in `countVectors`: a partial vector counts as whole, and with few rows
    // three vectors count as four. The last shape takes all that is left.
    if (&shape != &shapes.back()) {
      Index slack = b.sub(unit.words, 1);
      if (shape.columns == 4)
        slack = b.select(b.lessOrEqual(lhs.lanes, b.mul(unit.words, fewTiles)),
                         b.add(slack, unit.words), slack);
      end = b.min(b.max(b.roundDown(b.add(end, slack), width), begin), end);
    }
    Value zips;
    if (packsAhead && &shape == &shapes.front()) {
      // ZA transposes the first block's rows, or all if nothing else can.
      zips = b.both(
          b.less(0, end),
          ZipTransposer::canRun(b, unit, countTrips(b, unit, {{lhs}, {rhs}})));
      Panel top = *unpacked;
      top.lanes = b.select(zips, b.min(height, top.lanes), top.lanes);
      transposePanel(b, unit, top, lhs);
    }
    b.loop(begin, end, width, [&](Index column) {
      b.loop(0, lhs.lanes, height, [&](Index row) {
        // LLVM would give each address a counter of its own, and spill them.
        emitBlock(b, shape, lhs, rhs, acc, b.opaque(row), b.opaque(column),
                  unpacked, zips);
      });
    });
    begin = end;
  }
}

double TileBlocks::estimateEnds(const Workload &block, Shape shape,
                                int64_t rows) const {
  bool isTransposed = block.whole.acc.epilogue.output.isTransposed();
  Work vector = unit.getEndsWork(block, isTransposed ? block.m : block.n);
  if (block.whole.k.isConstant() && block.whole.outerK.isConstant())
    vector = unit.withDefaultNaNs(vector, block.whole.acc.epilogue);
  return double(rows * shape.getWidth()) *
         unit.getVectors().getCostModel().getCycles(vector);
}

double TileBlocks::estimateDeferredEnds(const Workload &block, Shape shape,
                                        double loopCycles) const {
  CostModel model = unit.getVectors().getCostModel();
  int64_t words = unit.getExpectedWords();
  // The unit looks only so far ahead for outer products to run beside a slice.
  double reach = model.getCycles(
      {{unit.getOuterProductTask(), model.getCpu().unitWindow}});
  double hidden = std::min(loopCycles, double(words) * reach);
  return model.getCycles(
             {{Task::VectorStore, words * shape.rows * shape.getWidth()}}) +
         std::max(estimateEnds(block, shape, words * shape.rows) - hidden, 0.0);
}

double TileBlocks::estimateCycles(const Workload &block, Layout lhs,
                                  Layout rhs) const {
  CostModel model = unit.getVectors().getCostModel();
  int64_t m = block.m, n = block.n, words = unit.getExpectedWords();
  if (block.whole.acc.epilogue.output.isTransposed()) {
    std::swap(m, n);
    std::swap(lhs, rhs);
  }
  Task product = unit.getOuterProductTask();
  double steps = double(block.outerK) * countSteps(block.k, unit.kGroup);
  int64_t tileRows = llvm::divideCeilSigned(m, words);
  int64_t left = llvm::divideCeilSigned(n, words);
  int64_t transposedRows = transposesLhs ? block.m : 0;
  double cycles = 0;
  for (const Shape &shape : shapes) {
    int64_t vectors =
        &shape == &shapes.back() ? left : countVectors(shape, tileRows, left);
    if (vectors == 0)
      continue;
    left -= vectors;
    Work step = getLoadWork(unit, lhs, shape.rows) +
                getLoadWork(unit, rhs, shape.columns);
    step[product] = shape.rows * shape.columns;
    double loop =
        steps * std::max(model.getCycles(step), model.getLatency(product));
    int64_t height = words * shape.rows, above = (m - 1) / height;

    if (packsAhead && &shape == &shapes.front() &&
        ZipTransposer::fits(unit, block.outerK, block.k, shape.rows)) {
      Work zips =
          ZipTransposer::getWork(unit, block.outerK, block.k) * shape.rows;
      // The zips also delay some outer products: an eighth of their time.
      cycles += double(above) *
                (std::max(model.getCycles(step * steps + zips) - loop, 0.0) +
                 model.getCycles(zips) / 8);
      transposedRows = std::min(m, height);
    }

    // A column starts and ends with moves whose latency nothing hides.
    double move = model.getLatency(Task::ZAMove);
    double ends = estimateEnds(block, shape, height);
    if (defersEpilogue)
      ends = std::min(ends, estimateDeferredEnds(block, shape, loop));
    cycles += countSteps(vectors, shape.columns) *
              (double(above + 1) * (loop + move) + double(above) * ends +
               estimateEnds(block, shape, m - above * height) + move);
  }
  return cycles + double(block.outerK) *
                      Transposer::estimateCycles(unit, transposedRows, block.k,
                                                 /*storesApart=*/false);
}
