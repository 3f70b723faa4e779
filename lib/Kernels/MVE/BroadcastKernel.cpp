// The MVE kernel whose lanes are columns. Each step along K multiplies vectors
// of the right operand by scalars of the left, with VFMA or VMLA. Each load
// issues in a *gap*: the free cycle after a multiply (see InterleavedLoop.h).
//
//     sums[i][j] += lhs[m + i, k] * rhs[k, n + 4 * j : n + 4 * j + 4]
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferedKernel.h"
#include "InterleavedLoop.h"
#include "armature/Dialect/MVE/IR/ArithOps.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"

using namespace armature;
using namespace armature::mve;

namespace {
/// A register block: some rows by some vectors of columns.
struct RegisterBlock {
  Index row, column;
  int rows;
  /// Counted from `column`, so that their addresses differ by constants.
  SmallVector<Columns> vectors;
};

class BroadcastKernel final : public BufferedKernel {
public:
  explicit BroadcastKernel(const KernelQuery &query);

  Packings getPackings(const Product &whole) const override;

private:
  Blocking getUnits() const override {
    return {{height, width * getLanes(), 1}};
  }
  Starting getStarting(const Product &) const override {
    return Starting::InKernel;
  }
  double estimatePart(const Workload &part) const override;
  void accumulate(KernelBuilder &b, const Product &part, const Matrix &sums,
                  Starting) override {
    forEachBand(b, part.m, height, [&](Index row, int64_t rows) {
      multiplyBand(b, part, sums, row, rows);
    });
  }

  int64_t getLanes() const { return sumType.getNumElements(); }
  std::pair<int64_t, int> chooseWidth(int rows, Index columns) const;
  void multiplyBand(KernelBuilder &b, const Product &part, const Matrix &sums,
                    Index row, int rows) const;
  void multiplyBlock(KernelBuilder &b, const Product &part, const Matrix &sums,
                     const RegisterBlock &block) const;
  Values multiplyRun(KernelBuilder &b, const Product &part,
                     const RegisterBlock &block, Position from, Index trips,
                     int unroll, Values sums) const;
  Value multiplyAdd(KernelBuilder &b, Value vector, Value scalar,
                    Value sum) const {
    Value lanes = splat(b, sumType, scalar);
    if (isa<FloatType>(scalar.getType()))
      return FmaOp::create(b, vector, lanes, sum);
    return arith::AddIOp::create(b, arith::MulIOp::create(b, vector, lanes),
                                 sum);
  }

  int height = 1, width = 1;
};
} // namespace

/// Reserves a register for the right operand, or two with several rows, so that
/// the next load overlaps the multiplies.
static int getMostVectors(int rows) {
  return (vectorRegisters - (rows == 1 ? 1 : 2)) / rows;
}

/// Cycles per step along K. A multiply takes two and hides one other
/// instruction; any further ones take one each.
static int64_t getStepCost(int rows, int64_t vectors) {
  int64_t multiplies = rows * vectors;
  return multiplies ? multiplies + std::max(multiplies, rows + vectors + 1) : 0;
}

/// The cost of a band, and the width in vectors of its cheapest blocks.
std::pair<int64_t, int> BroadcastKernel::chooseWidth(int rows,
                                                     Index columns) const {
  // A narrow scalar converts in a vector register.
  int most = getMostVectors(rows) - (convertsFloats && rows == 1);
  if (!columns.isConstant())
    return {getStepCost(rows, most) * estimate(columns) / most, most};
  int64_t vectors = llvm::divideCeil(columns.getConstant(), getLanes());
  std::pair<int64_t, int> best(std::numeric_limits<int32_t>::max(), 1);
  for (int64_t each = std::min<int64_t>(most, vectors); each > 0; --each) {
    int64_t cost = vectors / each * getStepCost(rows, each) +
                   getStepCost(rows, vectors % each);
    if (cost < best.first)
      best = {cost, each};
  }
  return best;
}

BroadcastKernel::BroadcastKernel(const KernelQuery &query)
    : BufferedKernel(query) {
  const Product &whole = query.product;
  // Each row takes a pointer and a scalar register.
  constexpr int mostRows = 4;
  // Three rows by two vectors use all eight registers.
  height = 3;
  int64_t rows =
      whole.m.isConstant() ? std::max<int64_t>(estimate(whole.m), 1) : 0;
  auto price = [&](int64_t each) { return chooseWidth(each, whole.n).first; };
  double best = INFINITY;
  for (int each = std::min<int64_t>(rows, mostRows); each > 0; --each)
    if (double cost = sumOverChunks(rows, each, price); cost < best)
      std::tie(best, height) = std::pair(cost, each);
  width = chooseWidth(height, whole.n).second;
  sizeBuffer(query);
}

double BroadcastKernel::estimatePart(const Workload &part) const {
  const Product &whole = part.whole;
  bool isPacked = getPackings(whole).rhs.form == Packing::Packed;
  // A load can step its own pointer by a constant of up to 255 bytes.
  bool loadsStep = whole.lhs.isConverted ||
                   llvm::isUInt<8>(whole.lhs.kStride.getConstantOr(-1) *
                                   getByteSize(whole.lhs.getElementType()));
  auto estimateBlock = [&](int64_t rows, int64_t columns) {
    int64_t vectors = llvm::divideCeilSigned(columns, getLanes());
    // A single row has no gap for its scalar, or for its pointers' steps.
    int64_t step = rows == 1 && vectors > 2 ? 2 * vectors + 1
                                            : getStepCost(int(rows), vectors);
    bool isMasked = columns % getLanes() != 0 && !isPacked;
    if (isMasked || !loadsStep)
      step = std::max(step, rows * vectors + vectors + isMasked +
                                (loadsStep ? 1 : 2) * rows + 1);
    if (convertsFloats)
      step += 2 * vectors + 4 * rows;
    // A run starts its loop and pointers; a block loads and stores its sums.
    int64_t run = part.k * step + (part.outerK > 1 ? 4 + rows : 0);
    return double(part.outerK * run + 3 * rows * vectors + 2 * rows + 6);
  };
  auto estimateBand = [&](int64_t rows) {
    int64_t most =
        getLanes() *
        (rows == height ? width : chooseWidth(int(rows), whole.n).second);
    auto price = [&](int64_t columns) { return estimateBlock(rows, columns); };
    return double(rows) * estimateRowAddress(whole) +
           sumOverChunks(part.n, most, price, whole.n.isConstant(),
                         2 * getLanes());
  };
  return sumOverChunks(part.m, height, estimateBand, whole.m.isConstant());
}

Packings BroadcastKernel::getPackings(const Product &whole) const {
  Packings packings;
  bool isContiguous = whole.rhs->nStride.is(1) || whole.n.is(1);
  // Packing also fills the last vector, which then needs no predicate.
  if (whole.rhs->isConstant &&
      (!isContiguous || (whole.n.getConstant() > getLanes() &&
                         whole.n.getConstant() % getLanes() != 0)))
    packings.rhs = {
        Packing::Packed,
        {static_cast<int64_t>(llvm::alignTo(whole.n.getConstant(), getLanes())),
         1}};
  else if (!isContiguous)
    packings.rhs = {Packing::LanesContiguous};
  return packings;
}

/// Runs `trips` times through `unroll` steps along K. Multiplies go column by
/// column, and each load comes as soon as its register is free.
Values BroadcastKernel::multiplyRun(KernelBuilder &b, const Product &part,
                                    const RegisterBlock &block, Position from,
                                    Index trips, int unroll,
                                    Values sums) const {
  const Operand &lhs = part.lhs, &rhs = *part.rhs;
  Type element = sumType.getElementType();
  int rows = block.rows, vectors = block.vectors.size();
  int loads = unroll * vectors, multiplies = loads * rows;
  InterleavedLoop loop(b, multiplies, loads + unroll * rows);
  auto scalarOf = [=](int step, int row) { return loads + step * rows + row; };

  for (int row : llvm::seq(rows)) {
    from.m = b.add(block.row, row);
    unsigned pointer =
        loop.addPointer(lhs.getAddress(b, from), b.mul(lhs.kStride, unroll));
    // A scalar needs two cycles to arrive, so it cannot take the last gap.
    int free = row - rows;
    loop.addBetween(
        free, std::max(free, row - 2), [&, row, pointer](auto &trip) {
          for (int step : llvm::seq(unroll)) {
            Value scalar = b.load(
                b.advance(trip.pointers[pointer], b.mul(lhs.kStride, step)));
            trip.values[scalarOf(step, row)] = convertScalarToDtype(
                b, b.getLoc(), scalar, element, lhs.isUnsigned);
          }
        });
  }

  from.n = block.column;

  for (int step : llvm::seq(unroll)) {
    Pointer first =
        b.advance(rhs.getAddress(b, from), b.mul(rhs.kStride, step));
    // Opaque, or LLVM turns the first loads of constants into immediates.
    if (rhs.isConstant)
      first = b.opaque(first);
    unsigned pointer = step > 0 && rhs.kStride.isConstant()
                           ? rows
                           : loop.addPointer(first, b.mul(rhs.kStride, unroll));
    int64_t skipped = step * rhs.kStride.getConstantOr(0);
    for (int vector : llvm::seq(vectors)) {
      int number = step * vectors + vector, use = number * rows;
      // Loads alternate between two registers. Of an odd number of them, the
      // first cannot start early.
      bool overlaps = rows > 1 && loads > 1 && (number > 0 || loads % 2 == 0);
      int free = use - (overlaps ? rows : 0) - 1;
      loop.addBetween(
          free, use - 1, [&, pointer, skipped, vector, number](auto &trip) {
            Value lanes = unit->load(
                b, sumType.cloneWith({}, rhs.getElementType()),
                b.advance(trip.pointers[pointer],
                          skipped + vector * getLanes()),
                rhs.packed ? ActiveLanes() : block.vectors[vector].active);
            trip.values[number] =
                convertElements(b, lanes, element, rhs.isUnsigned);
          });
      for (int row : llvm::seq(rows))
        loop.addMultiply(use + row, [&, step, row, vector, number](auto &trip) {
          Value &sum = (*trip.sums)[row * vectors + vector];
          sum = multiplyAdd(b, trip.values[number],
                            trip.values[scalarOf(step, row)], sum);
        });
    }
  }
  return loop.emit(trips, std::move(sums));
}

void BroadcastKernel::multiplyBlock(KernelBuilder &b, const Product &part,
                                    const Matrix &sums,
                                    const RegisterBlock &block) const {
  Values values = part.acc.withInit(b, [&](const Init &init) {
    Values first;
    for (int row : llvm::seq(block.rows)) {
      Init line = init;
      if (!init.scalar)
        line.matrix = init.matrix.slice(b, b.add(block.row, row), block.column);
      for (const Columns &columns : block.vectors)
        first.push_back(line.load(b, *unit, 0, columns));
    }
    return first;
  });

  // A single row leaves no gap free, so it loads its scalars in pairs.
  bool loadsPairs = block.rows == 1 && block.vectors.size() > 2 &&
                    part.lhs.kStride.is(1) &&
                    part.lhs.getElementType().getIntOrFloatBitWidth() == 32;
  values = b.loop(0, part.outerK, 1, values, [&](Index run, ValueRange before) {
    auto cover = [&](Index k, Index trips, int unroll, ValueRange sums) {
      return b.updateIf(b.less(0, trips), sums, [&] {
        return multiplyRun(b, part, block, {0, 0, run, k}, trips, unroll, sums);
      });
    };
    if (!loadsPairs)
      return cover(0, part.k, 1, before);
    Values even = cover(0, b.div(part.k, 2), 2, before);
    return b.updateIf(b.less(0, b.rem(part.k, 2)), even,
                      [&] { return cover(b.sub(part.k, 1), 1, 1, even); });
  });

  const Value *sum = values.begin();
  for (int row : llvm::seq(block.rows)) {
    Pointer line = sums.getAddress(b, b.add(block.row, row), block.column);
    for (const Columns &columns : block.vectors)
      unit->store(b, *sum++, b.advance(line, columns.first),
                  hasSpareColumns() ? ActiveLanes() : columns.active);
  }
}

void BroadcastKernel::multiplyBand(KernelBuilder &b, const Product &part,
                                   const Matrix &sums, Index row,
                                   int rows) const {
  int64_t lanes = getLanes();
  auto multiplyAt = [&](Index column, int64_t vectors, Index columns) {
    RegisterBlock block{row, column, rows,
                        unit->split(b, sumType, 0, vectors, std::nullopt)};
    block.vectors.back().active =
        getFirstLanes(b, sumType, b.sub(columns, (vectors - 1) * lanes));
    multiplyBlock(b, part, sums, block);
  };
  auto multiplyChunk = [&](Index column, int64_t columns) {
    multiplyAt(column, llvm::divideCeilSigned(columns, lanes), columns);
  };
  int vectors = rows == height ? width : chooseWidth(rows, part.n).second;
  Chunks chunks{part.n, vectors * lanes};
  if (part.n.isConstant())
    return chunks.forEachConstant(b, multiplyChunk);

  // At run time, the last block has one or two vectors, and a predicate.
  int64_t last = std::min(vectors, 2) * lanes;
  chunks.forEachConstant(b, multiplyChunk, {last});
  Index left = b.rem(b.rem(part.n, chunks.size), last),
        done = b.sub(part.n, left);
  b.ifThen(
      vectors == 1 ? b.less(0, 0) : b.less(lanes, left),
      [&] { multiplyAt(done, 2, left); },
      [&] { b.ifThen(b.less(0, left), [&] { multiplyAt(done, 1, left); }); });
}

std::unique_ptr<MicroKernel>
mve::createBroadcastKernel(const KernelQuery &query) {
  const Product &product = query.product;
  for (const Operand *operand : {&product.lhs, &*product.rhs})
    if (operand->getElementType().isInteger() !=
        product.accumulator.isInteger())
      return nullptr;
  return std::make_unique<BroadcastKernel>(query);
}
