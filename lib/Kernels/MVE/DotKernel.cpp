// The MVE kernel for integers whose lanes are depth: VMLAVA sums a register's
// products into a scalar. A sweep fixes a stretch of depth in two rows of the
// left operand, keeps most of it in registers, and passes over all columns, two
// at a time, in a hardware loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InterleavedLoop.h"
#include "TiledKernel.h"
#include "armature/Dialect/MVE/IR/MemoryOps.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;
using namespace armature::mve;

/// LDRD and STRD move the sums of two columns at once.
constexpr int pair = 2;

namespace {
/// What one sweep covers: in each of `runs` runs, `vectors` registers of depth.
struct Sweep {
  Index row;
  int rows;
  Index run, depth;
  int runs, vectors;
  /// Of each run's last register.
  ActiveLanes last;
};

class DotKernel final : public TiledKernel {
public:
  DotKernel(const KernelQuery &query, unsigned laneBits, bool isUnsigned)
      : TiledKernel(query), isUnsigned(isUnsigned),
        laneType(unit->getVectorType(
            IntegerType::get(sumType.getContext(), laneBits))),
        lanes(laneType.getNumElements()) {
    sizeTile(query);
  }

  double estimateCycles(const Workload &block) const override {
    double vectors = double(block.outerK) * countSteps(block.k, lanes);
    return double(block.m * block.n) * (vectors * (block.m == 1 ? 2.2 : 2.1) +
                                        2 * std::ceil(vectors / 8)) +
           estimateEnds(block);
  }

  Packings getPackings(const Product &whole) const override;

private:
  Blocking getUnits() const override;
  Starting getStarting(const Product &block) const override;
  void accumulate(KernelBuilder &b, const Product &part, const Matrix &sums,
                  Starting starting) override;

  bool isOneSweep(const Product &part) const;
  Value load(KernelBuilder &b, const Operand &operand, Pointer from,
             const ActiveLanes &active) const;
  void forEachSweep(KernelBuilder &b, const Product &part, Index row, int rows,
                    function_ref<void(const Sweep &)> body) const;
  void emitSweep(KernelBuilder &b, const Product &part, const Matrix &sums,
                 const Sweep &sweep, Index pairs, bool fromZero) const;
  void multiplyLastColumn(KernelBuilder &b, const Product &part,
                          const Matrix &sums, bool fromZero) const;

  bool isUnsigned;
  VectorType laneType;
  int64_t lanes;
};
} // namespace

/// The registers that a sweep does not need for the values in flight.
static int getResidentLimit(int rows) {
  return vectorRegisters - (rows == 1 ? 1 : pair + 1);
}

/// The longest stretch of a run. A load's offset reaches 127 bytes, and a
/// single row has no gap in which to reload its operand.
static int getMostVectors(int rows) {
  return rows == 1 ? getResidentLimit(1) : 8;
}

/// LLVM keeps a volatile access of 64 bits as one LDRD or STRD. It would split
/// others to step their pointer.
static std::array<Value, pair> loadPair(KernelBuilder &b, Pointer from) {
  Type i32 = b.getI32Type(), i64 = b.getI64Type();
  Value both = LLVM::LoadOp::create(b, i64, from.address, /*alignment=*/4,
                                    /*isVolatile=*/true);
  Value high =
      arith::ShRUIOp::create(b, both, arith::ConstantIntOp::create(b, i64, 32));
  return {resizeInteger(b, both, i32), resizeInteger(b, high, i32)};
}

static void storePair(KernelBuilder &b, ValueRange sums, Pointer to) {
  Type i64 = b.getI64Type();
  Value low = resizeInteger(b, sums[0], i64, /*isUnsigned=*/true);
  Value high = resizeInteger(b, sums[1], i64, /*isUnsigned=*/true);
  high =
      arith::ShLIOp::create(b, high, arith::ConstantIntOp::create(b, i64, 32));
  LLVM::StoreOp::create(b, arith::OrIOp::create(b, low, high), to.address,
                        /*alignment=*/4, /*isVolatile=*/true);
}

Packings DotKernel::getPackings(const Product &whole) const {
  Packings packings;
  if (whole.rhs->isConstant)
    packings.rhs = {Packing::Packed, {pair, lanes}};
  else if (!whole.rhs->kStride.is(1))
    packings.rhs = {Packing::KContiguous};

  // Short runs leave lanes empty. Copying joins them, which pays if the
  // multiplies that it saves take longer.
  constexpr int64_t cyclesPerCopy = 10;
  int64_t runs = whole.outerK.getConstantOr(1), depth = estimate(whole.k);
  int64_t saved = runs * llvm::divideCeil(depth, lanes) -
                  llvm::divideCeil(runs * depth, lanes);
  int64_t rows = estimate(whole.m), columns = estimate(whole.n);
  auto countCopies = [&](const Operand &operand, Packing::Form form,
                         int64_t lines) {
    bool isJoined = operand.outerKAxes.isLinear() && operand.mAxes.isLinear() &&
                    operand.outerKAxes.getStride() == whole.k;
    return form != Packing::InPlace || isJoined ? 0 : lines * runs;
  };
  int64_t copies = countCopies(whole.lhs, Packing::InPlace, rows) +
                   countCopies(*whole.rhs, packings.rhs.form, columns);
  bool joinsRuns = 2 * saved * rows * columns > copies * cyclesPerCopy;
  if (joinsRuns && packings.rhs.form == Packing::InPlace)
    packings.rhs = {Packing::KContiguous};
  if (joinsRuns || !whole.lhs.kStride.is(1))
    packings.lhs = {Packing::KContiguous};
  return packings;
}

Blocking DotKernel::getUnits() const {
  Blocking units;
  units.unit.m = units.unit.n = pair;
  units.unit.k = lanes;
  return units;
}

bool DotKernel::isOneSweep(const Product &part) const {
  // Each run of each row takes a pointer.
  constexpr int64_t mostRuns = 3, mostInAll = 9;
  int64_t runs = part.outerK.getConstantOr(0);
  int64_t vectors = llvm::divideCeil(part.k.getConstantOr(0), lanes);
  return runs > 0 && vectors > 0 && vectors <= getMostVectors(pair) &&
         (runs == 1 || (part.rhs->packed && runs <= mostRuns &&
                        runs * vectors <= mostInAll));
}

TiledKernel::Starting DotKernel::getStarting(const Product &block) const {
  return isOneSweep(block) ? Starting::Last : Starting::Filled;
}

Value DotKernel::load(KernelBuilder &b, const Operand &operand, Pointer from,
                      const ActiveLanes &active) const {
  // Packed weights are aligned, and a load of words has four times the reach.
  if (operand.packed && from.element == laneType.getElementType())
    return b.createOrFold<vector::BitCastOp>(
        laneType, unit->load(b, sumType, {from.address, b.getI32Type()}));
  Value elements = b.view(from);
  return LoadOp::create(b, laneType, elements, b.get(0),
                        operand.packed ? Value() : active.mask,
                        operand.isUnsigned);
}

void DotKernel::emitSweep(KernelBuilder &b, const Product &part,
                          const Matrix &sums, const Sweep &sweep, Index pairs,
                          bool fromZero) const {
  const Operand &lhs = part.lhs, &rhs = *part.rhs;
  int rows = sweep.rows, steps = sweep.runs * sweep.vectors;
  int perStep = rows * pair, multiplies = steps * perStep;
  auto getActive = [&](int step) {
    return (step + 1) % sweep.vectors == 0 ? sweep.last : ActiveLanes();
  };
  // Hidden, so that each run's loads share a register for their address.
  SmallVector<Pointer> starts;
  for (int run : llvm::seq(sweep.runs))
    for (int row : llvm::seq(rows))
      starts.push_back(b.opaque(lhs.getAddress(
          b, {b.add(sweep.row, row), 0, b.add(sweep.run, run), sweep.depth})));
  auto loadLeft = [&](int step, int row) {
    Pointer init = starts[step / sweep.vectors * rows + row];
    return load(b, lhs, b.advance(init, step % sweep.vectors * lanes),
                getActive(step));
  };

  // The first and last steps stay in registers, which frees the gaps between
  // trips for the sums.
  Values resident(steps * rows);
  for (int i = 0, left = getResidentLimit(rows); i < steps; ++i) {
    int step = i % 2 == 0 ? steps - 1 - i / 2 : i / 2;
    for (int row = 0; row < rows && left > 0; ++row, --left)
      resident[step * rows + row] = loadLeft(step, row);
  }

  // A trip's values are its sums, then its right vectors, then its left ones.
  InterleavedLoop loop(b, multiplies, perStep + steps * (pair + rows));
  auto rightOf = [=](int step, int column) {
    return perStep + step * pair + column;
  };
  auto leftOf = [=](int step, int row) {
    return rightOf(steps, step * rows + row);
  };
  // STRD reaches 1020 bytes. Sums that are loaded too step for free.
  bool sharesSums = fromZero && llvm::isUInt<8>(sums.mStride.getConstantOr(-1));
  for (int row : llvm::seq(rows))
    loop.addPointer(sums.getAddress(b, b.add(sweep.row, row), 0), pair);
  bool sharesPointer =
      rhs.packed ||
      llvm::isUInt<7>((rhs.nStride.getConstantOr(-sweep.vectors * lanes) +
                       (sweep.vectors - 1) * lanes) *
                      getByteSize(rhs.getElementType()));
  // Hidden, so that the first trip does not copy the weights into the code.
  for (int column : llvm::seq(sharesPointer ? 1 : pair))
    loop.addPointer(
        b.opaque(rhs.getAddress(b, {0, column, sweep.run, sweep.depth})),
        rhs.packed ? rhs.panelStride : b.mul(rhs.nStride, pair));

  for (int step : llvm::seq(steps)) {
    for (int row : llvm::seq(rows)) {
      int use = step * perStep + row * pair;
      if (!resident[step * rows + row])
        loop.addBetween(use - 1, use - 1, [&, step, row](auto &trip) {
          trip.values[leftOf(step, row)] = loadLeft(step, row);
        });
      for (int column : llvm::seq(pair))
        loop.addMultiply(use + column, [&, step, row, column](auto &trip) {
          Value left = resident[step * rows + row];
          Value &sum = trip.values[row * pair + column];
          sum = DotOp::create(b, sum ? sum : b.zero(b.getI32Type()),
                              left ? left : trip.values[leftOf(step, row)],
                              trip.values[rightOf(step, column)], Value(),
                              isUnsigned);
        });
    }
  }
  // A sum is ready a gap after its last multiply, and needed a gap before its
  // first. In between, its register is stored and loaded again.
  for (int row : llvm::seq(rows)) {
    int last = multiplies - perStep + row * pair + 1;
    int gap = rows == 1 ? last : last + 1 + fromZero;
    auto getPlace = [&, row](InterleavedLoop::Trip &trip) {
      return sharesSums ? b.advance(trip.pointers[0], b.mul(sums.mStride, row))
                        : trip.pointers[row];
    };
    loop.addBetween(gap, gap, [&, row, getPlace](auto &trip) {
      storePair(b, ArrayRef(trip.values).slice(row * pair, pair),
                getPlace(trip));
    });
    if (!fromZero)
      loop.addBetween(
          gap - multiplies, gap - multiplies, [&, row, getPlace](auto &trip) {
            llvm::copy(loadPair(b, getPlace(trip)), &trip.values[row * pair]);
          });
  }

  for (int step : llvm::seq(steps)) {
    for (int column : llvm::seq(pair)) {
      int use = step * perStep + column;
      int64_t offset = step * lanes * (rhs.packed ? pair : 1) +
                       (sharesPointer ? column * rhs.nStride.getConstant() : 0);
      loop.addBetween(
          use - rows, use - 1, [&, step, column, offset](auto &trip) {
            Pointer first = trip.pointers[rows + (sharesPointer ? 0 : column)];
            trip.values[rightOf(step, column)] =
                load(b, rhs, b.advance(first, offset), getActive(step));
          });
    }
  }

  loop.emit(pairs);
}

void DotKernel::forEachSweep(KernelBuilder &b, const Product &part, Index row,
                             int rows,
                             function_ref<void(const Sweep &)> body) const {
  auto getLast = [&](Index depth, int64_t vectors) {
    return getFirstLanes(b, laneType,
                         b.sub(b.sub(part.k, depth), (vectors - 1) * lanes));
  };
  int vectors = llvm::divideCeil(part.k.getConstantOr(0), lanes);

  b.loop(0, part.outerK, 1, [&](Index run) {
    Index done = 0;
    auto cover = [&](int each) {
      Index end = b.add(done, b.roundDown(b.sub(part.k, done), each * lanes));
      b.loop(done, end, each * lanes,
             [&](Index depth) { body({row, rows, run, depth, 1, each, {}}); });
      done = end;
    };
    if (!part.k.isConstant()) {
      cover(4);
      cover(2);
      b.loop(done, part.k, lanes, [&](Index depth) {
        body({row, rows, run, depth, 1, 1, getLast(depth, 1)});
      });
    } else if (vectors > 0) {
      cover(llvm::divideCeil(vectors,
                             llvm::divideCeil(vectors, getMostVectors(rows))));
      if (int left = vectors - done.getConstant() / lanes)
        body({row, rows, run, done, 1, left, getLast(done, left)});
    }
  });
}

/// The column that has no partner gets a plain dot product in each row.
void DotKernel::multiplyLastColumn(KernelBuilder &b, const Product &part,
                                   const Matrix &sums, bool fromZero) const {
  Index column = b.sub(part.n, 1);
  StripOptions options;
  options.laneWise = true;
  b.loop(0, part.m, 1, [&](Index row) {
    Pointer place = sums.getAddress(b, row, column);
    Value first = fromZero ? b.zero(b.getI32Type()) : b.load(place);
    Values total =
        b.loop(0, part.outerK, 1, first, [&](Index run, ValueRange before) {
          return unit->stripMine(
              b, laneType, part.k, options, before,
              [&](const Strip &strip, ValueRange sum) -> Values {
                Position at{row, column, run, strip.offset};
                Value left =
                    load(b, part.lhs, part.lhs.getAddress(b, at), strip.active);
                Value right = load(b, *part.rhs, part.rhs->getAddress(b, at),
                                   strip.active);
                return {DotOp::create(b, sum[0], left, right, strip.active.mask,
                                      isUnsigned)};
              });
        });
    b.store(total[0], place);
  });
}

void DotKernel::accumulate(KernelBuilder &b, const Product &part,
                           const Matrix &sums, Starting starting) {
  bool fromZero = starting == Starting::Last;
  bool padsColumns = part.rhs->packed && hasSpareColumns();
  Index pairs = padsColumns ? b.ceilDiv(part.n, pair) : b.div(part.n, pair);
  b.ifThen(b.less(0, pairs), [&] {
    // All bands share a single sweep, and so the predicate of its end.
    std::optional<Sweep> only;
    if (isOneSweep(part)) {
      int vectors = llvm::divideCeil(part.k.getConstant(), lanes);
      only = {0,
              0,
              0,
              0,
              static_cast<int>(part.outerK.getConstant()),
              vectors,
              getFirstLanes(b, laneType, b.sub(part.k, (vectors - 1) * lanes))};
    }
    forEachBand(b, part.m, pair, [&](Index row, int64_t rows) {
      if (only) {
        only->row = row;
        only->rows = static_cast<int>(rows);
        return emitSweep(b, part, sums, *only, pairs, fromZero);
      }
      forEachSweep(b, part, row, rows, [&](const Sweep &sweep) {
        emitSweep(b, part, sums, sweep, pairs, fromZero);
      });
    });
  });
  if (!padsColumns)
    b.ifThen(b.less(0, b.rem(part.n, pair)),
             [&] { multiplyLastColumn(b, part, sums, fromZero); });
}

std::unique_ptr<MicroKernel> mve::createDotKernel(const KernelQuery &query) {
  const Product &product = query.product;
  const Operand &lhs = product.lhs, &rhs = *product.rhs;
  if (!product.accumulator.isInteger(32) || !lhs.getElementType().isInteger() ||
      !rhs.getElementType().isInteger())
    return nullptr;
  // VMLAVA reads both operands with one sign. An unsigned one reads rightly as
  // signed once it has widened, and in 32 bits the sign makes no difference.
  bool isUnsigned = lhs.isUnsigned && rhs.isUnsigned;
  unsigned laneBits = 8;
  for (const Operand *operand : {&lhs, &rhs}) {
    unsigned bits = operand->getElementType().getIntOrFloatBitWidth();
    laneBits =
        std::max(laneBits, operand->isUnsigned == isUnsigned ? bits : 2 * bits);
  }
  laneBits = std::min(laneBits, 32u);

  // The broadcast kernel does four products a multiply, with no sums to move.
  bool readsInPlace =
      rhs.kStride.is(1) && !rhs.nStride.is(1) && !rhs.isConstant;
  if (!readsInPlace &&
      (laneBits == 32 || estimate(product.outerK) * estimate(product.k) < 8))
    return nullptr;
  return std::make_unique<DotKernel>(query, laneBits, isUnsigned);
}
