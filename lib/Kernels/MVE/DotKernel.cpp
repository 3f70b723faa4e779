// The MVE kernel for integers whose lanes run along K: VMLAVA adds all of a
// register's products to a scalar. A *sweep* keeps up to eight vectors of K
// from two rows of the left operand, a and b, mostly in registers, and passes
// over all pairs of columns, x and y, in a hardware loop. One other instruction
// is free in the *gap* after each multiply. With two vectors of K, a trip is:
//
//     multiply  a0.x0  a0.y0  b0.x0  b0.y0  a1.x1  a1.y1  b1.x1  b1.y1
//     gap       b             x1     y1                   a      x0, y0
//
// A gap "x1" loads that vector. A gap "a" stores the two finished sums of that
// row, and loads its next two unless this is the only sweep.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferedKernel.h"
#include "InterleavedLoop.h"
#include "Nibbles.h"
#include "armature/Dialect/MVE/IR/MemoryOps.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;
using namespace armature::mve;

/// LDRD and STRD move the sums of two columns at once.
constexpr int pair = 2;
/// The most runs in a sweep, since each takes a pointer for each row.
constexpr int64_t mostRuns = 3;

namespace {
/// What one sweep covers: in each of `runs` runs, `vectors` registers from `k`
/// on.
struct Sweep {
  Index row;
  int rows;
  Index run, k;
  int runs, vectors;
  /// Of each run's last register.
  ActiveLanes last;
};

class DotKernel final : public BufferedKernel {
public:
  DotKernel(const KernelQuery &query, unsigned laneBits, bool isUnsigned)
      : BufferedKernel(query), isUnsigned(isUnsigned),
        laneType(unit->getVectorType(
            IntegerType::get(sumType.getContext(), laneBits))),
        lanes(laneType.getNumElements()) {
    sizeBuffer(query);
  }

  Packings getPackings(const Product &whole) const override;

private:
  Blocking getUnits() const override { return {{pair, pair, lanes}}; }
  Starting getStarting(const Product &block) const override {
    return isOneSweep(block) ? Starting::InEpilogue : Starting::Filled;
  }
  double estimatePart(const Workload &part) const override;
  void accumulate(KernelBuilder &b, const Product &part, const Matrix &sums,
                  Starting starting) override;

  bool isOneSweep(const Product &part) const;
  /// Of the last of `vectors` registers, which hold `length` elements in all.
  ActiveLanes getLastLanes(KernelBuilder &b, int vectors, Index length) const {
    return getFirstLanes(b, laneType, b.sub(length, (vectors - 1) * lanes));
  }
  Value load(KernelBuilder &b, const Operand &operand, Pointer from,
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

/// The registers that a sweep does not need for the values in flight. Two rows
/// leave one spare, or LLVM would often spill.
static int getResidentLimit(int rows, bool hasNibbles = false) {
  return vectorRegisters - (rows == 1 && !hasNibbles ? 1 : 2 * pair);
}

static bool hasNibbles(const Operand &weights) {
  return weights.packed && weights.packed->nibbleSpan;
}

/// The most vectors of K in a sweep. A load's offset reaches eight. With one
/// row all must stay in registers, since no gap is free to reload them.
static int getMostVectors(int rows) {
  return rows == 1 ? getResidentLimit(1) : 8;
}

/// LLVM keeps a volatile access of 64 bits as one LDRD or STRD. It would split
/// others to step their pointer.
static std::array<Value, pair> loadPair(KernelBuilder &b, Pointer from) {
  Type i32 = b.getI32Type(), i64 = b.getI64Type();
  Value both = LLVM::LoadOp::create(b, i64, from.address, /*alignment=*/4,
                                    /*isVolatile=*/true);
  Value high = arith::ShRUIOp::create(b, both, b.integer(i64, 32));
  return {resizeInteger(b, both, i32), resizeInteger(b, high, i32)};
}

static void storePair(KernelBuilder &b, ValueRange sums, Pointer to) {
  Type i64 = b.getI64Type();
  Value low = resizeInteger(b, sums[0], i64, /*isUnsigned=*/true);
  Value high = resizeInteger(b, sums[1], i64, /*isUnsigned=*/true);
  high = arith::ShLIOp::create(b, high, b.integer(i64, 32));
  LLVM::StoreOp::create(b, arith::OrIOp::create(b, low, high), to.address,
                        /*alignment=*/4, /*isVolatile=*/true);
}

Packings DotKernel::getPackings(const Product &whole) const {
  Packings packings;
  if (whole.rhs->isConstant)
    packings.rhs = {Packing::Packed,
                    {pair, lanes, false, whole.rhs->fitsNibbles ? lanes : 0}};
  else if (!whole.rhs->kStride.is(1))
    packings.rhs = {Packing::KContiguous};

  // A short K leaves lanes empty. Copying merges it with the outer K, which
  // pays if the multiplies that it saves, of two cycles each, take longer.
  constexpr int64_t cyclesPerCopy = 10, cyclesPerSweep = 10;
  int64_t runs = whole.outerK.getConstantOr(1), k = estimate(whole.k);
  int64_t saved =
      runs * llvm::divideCeil(k, lanes) - llvm::divideCeil(runs * k, lanes);
  int64_t rows = estimate(whole.m), columns = estimate(whole.n);
  auto countCopies = [&](const Operand &operand, Packing::Form form,
                         int64_t lines) {
    bool isJoined = operand.outerKAxes.isLinear() && operand.mAxes.isLinear() &&
                    operand.outerKAxes.getStride() == whole.k;
    return form != Packing::InPlace || isJoined ? 0 : lines * runs;
  };
  int64_t copies = countCopies(whole.lhs, Packing::InPlace, rows) +
                   countCopies(*whole.rhs, packings.rhs.form, columns);
  // More short runs than one sweep takes would each have their own, with a
  // set-up, and with too few multiplies to hide the moves of the sums.
  int64_t sweeps = runs > mostRuns && k <= pair * lanes ? runs - 1 : 0;
  int64_t gain = 2 * saved * columns +
                 sweeps * (cyclesPerSweep + (k <= lanes ? columns : 0));
  bool joinsRuns = rows * gain > copies * cyclesPerCopy;
  if (joinsRuns && packings.rhs.form == Packing::InPlace)
    packings.rhs = {Packing::KContiguous};
  if (joinsRuns || !whole.lhs.kStride.is(1))
    packings.lhs = {Packing::KContiguous};
  return packings;
}

bool DotKernel::isOneSweep(const Product &part) const {
  // The most vectors are a 3x3 filter's.
  constexpr int64_t mostInAll = 9;
  int64_t runs = part.outerK.getConstantOr(0);
  int64_t vectors = llvm::divideCeil(part.k.getConstantOr(0), lanes);
  return runs > 0 && vectors > 0 && vectors <= getMostVectors(pair) &&
         (runs == 1 || (part.rhs->packed && runs <= mostRuns &&
                        runs * vectors <= mostInAll));
}

double DotKernel::estimatePart(const Workload &part) const {
  const Product &whole = part.whole;
  Product given = whole;
  Packing::Form form = getPackings(whole).rhs.form;
  bool isPacked = form == Packing::Packed;
  bool hasNibbles = isPacked && whole.rhs->fitsNibbles;
  if (isPacked)
    given.rhs->packed.emplace();
  if (whole.outerK.isConstant() && whole.k.isConstant())
    std::tie(given.outerK, given.k) = std::tie(part.outerK, part.k);
  bool isOnly = isOneSweep(given), isPartial = part.k % lanes != 0;
  int64_t vectors = llvm::divideCeilSigned(part.k, lanes);
  int64_t pairs = (part.n + (isPacked && hasSpareColumns())) / pair;

  auto estimateSweep = [&](int64_t rows, int64_t steps, bool isMasked) {
    int64_t resident = std::min<int64_t>(
        rows * steps, getResidentLimit(int(rows), hasNibbles));
    Work trip{{Task::VectorMultiply, pair * rows * steps},
              {Task::VectorLoad, (pair - hasNibbles + rows) * steps - resident},
              {Task::VectorInteger, hasNibbles ? 3 * steps : 0},
              {Task::ScalarStore, rows},
              {Task::ScalarLoad, isOnly ? 0 : rows},
              {Task::Predicate, isMasked && !isPacked ? pair : 0},
              {Task::Scalar, 1}};
    return double(pairs) * getCostModel().getCycles(trip) +
           double(2 * resident + 4 * rows + (isOnly ? 2 : 10));
  };
  auto estimateBand = [&](int64_t rows) {
    if (isOnly)
      return estimateSweep(rows, part.outerK * vectors, isPartial);
    auto price = [&](int64_t steps) {
      return estimateSweep(rows, steps, false);
    };
    if (whole.k.isConstant())
      return double(part.outerK) *
             (sumOverChunks(vectors,
                            getEvenChunk(vectors, getMostVectors(int(rows))),
                            price) +
              (isPartial && !isPacked ? double(pair * pairs) : 0));
    int64_t twos = part.k / (2 * lanes) * 2;
    return double(part.outerK) *
           (sumOverChunks(twos, 4, price) +
            double(vectors - twos) * estimateSweep(rows, 1, true));
  };
  // A column without a partner loads both operands for each multiply.
  double lastColumn =
      pair * pairs < part.n ? double(part.outerK * (4 * vectors + 4) + 6) : 0;
  return (pairs ? sumOverChunks(part.m, pair, estimateBand) : 0) +
         double(part.m) * (lastColumn + estimateRowAddress(whole));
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
  // Opaque, so that each run's loads share a register for their address, and so
  // do the rows if their offsets reach.
  int64_t rowStride =
      lhs.mAxes.isLinear() ? lhs.mAxes.getStride().getConstantOr(-1) : -1;
  bool sharesStart = rowStride >= 0 &&
                     llvm::isUInt<7>(rowStride + (sweep.vectors - 1) * lanes);
  SmallVector<Pointer> starts;
  for (int run : llvm::seq(sweep.runs))
    for (int row : llvm::seq(rows))
      starts.push_back(
          row > 0 && sharesStart
              ? b.advance(starts.back(), rowStride)
              : b.opaque(lhs.getAddress(b, {b.add(sweep.row, row), 0,
                                            b.add(sweep.run, run), sweep.k})));
  auto loadLeft = [&](int step, int row) {
    Pointer start = starts[step / sweep.vectors * rows + row];
    return load(b, lhs, b.advance(start, step % sweep.vectors * lanes),
                getActive(step));
  };

  // The first and last steps stay in registers, which frees the gaps between
  // trips for the sums.
  Values resident(steps * rows);
  for (int i = 0, left = getResidentLimit(rows, hasNibbles(rhs)); i < steps;
       ++i) {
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
  // Rows share a pointer if STRD's offset of 1020 bytes reaches, and the last
  // store advances it for free. Where sums are loaded too, each row has its
  // own, which the load advances.
  bool sharesSums = fromZero && llvm::isUInt<8>(sums.mStride.getConstantOr(-1));
  Values shared(sharesSums,
                sums.getAddress(b, b.add(sweep.row, rows - 1), 0).address);
  for (int row : llvm::seq(sharesSums ? 0 : rows))
    loop.addPointer(sums.getAddress(b, b.add(sweep.row, row), 0), pair);
  int weights = sharesSums ? 0 : rows;
  bool sharesPointer =
      rhs.packed || (rhs.nStride.isConstant() &&
                     llvm::isUInt<7>((rhs.nStride.getConstant() +
                                      (sweep.vectors - 1) * lanes) *
                                     getByteSize(rhs.getElementType())));
  // Opaque, or LLVM turns the first loads of constants into immediates.
  for (int column : llvm::seq(sharesPointer ? 1 : pair))
    loop.addPointer(
        b.opaque(rhs.getAddress(b, {0, column, sweep.run, sweep.k})),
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
  // first. In between, it is stored and loaded again; with no load, a gap
  // later.
  for (int row : llvm::seq(rows)) {
    int last = multiplies - perStep + row * pair + 1;
    int gap = rows == 1 ? last : last + 1 + fromZero;
    loop.addBetween(gap, gap, [&, row](auto &trip) {
      ArrayRef<Value> finished = ArrayRef(trip.values).slice(row * pair, pair);
      if (!sharesSums)
        return storePair(b, finished, trip.pointers[row]);
      Pointer place{trip.sums->front(), sums.base.element};
      if (row + 1 < rows)
        return storePair(b, finished, b.advance(place, b.sub(0, sums.mStride)));
      storePair(b, finished, place);
      trip.sums->front() = keepStep(b, b.advance(place, pair));
    });
    if (!fromZero)
      loop.addBetween(gap - multiplies, gap - multiplies, [&, row](auto &trip) {
        llvm::copy(loadPair(b, trip.pointers[row]), &trip.values[row * pair]);
      });
  }

  for (int step : llvm::seq(steps)) {
    if (hasNibbles(rhs)) {
      // The bytes wait in the place of the second column, whose nibbles are
      // the high ones. The shifts go where they least hold each other up.
      int use = step * perStep, low = rightOf(step, 0), high = rightOf(step, 1);
      auto add = [&](int gap, InterleavedLoop::Step work) {
        loop.addBetween(gap, gap, std::move(work));
      };
      add(use - (rows == 1 || steps == 1 ? 2 : 3), [&, step, high](auto &trip) {
        trip.values[high] =
            load(b, rhs, b.advance(trip.pointers[weights], step * lanes), {});
      });
      add(use - 2, [&, low, high](auto &trip) {
        trip.values[low] = raiseNibbles(b, trip.values[high]);
      });
      add(use - 1, [&, low](auto &trip) {
        trip.values[low] = lowerNibbles(b, trip.values[low]);
      });
      add(use, [&, high](auto &trip) {
        trip.values[high] = getNibbles(b, trip.values[high], /*high=*/true);
      });
      continue;
    }
    for (int column : llvm::seq(pair)) {
      int use = step * perStep + column;
      int64_t offset = step * lanes * (rhs.packed ? pair : 1) +
                       (sharesPointer ? column * rhs.nStride.getConstant() : 0);
      loop.addBetween(
          use - rows, use - 1, [&, step, column, offset](auto &trip) {
            Pointer first =
                trip.pointers[weights + (sharesPointer ? 0 : column)];
            trip.values[rightOf(step, column)] =
                load(b, rhs, b.advance(first, offset), getActive(step));
          });
    }
  }

  loop.emit(pairs, shared);
}

void DotKernel::forEachSweep(KernelBuilder &b, const Product &part, Index row,
                             int rows,
                             function_ref<void(const Sweep &)> body) const {
  b.loop(0, part.outerK, 1, [&](Index run) {
    auto sweep = [&](Index k, int vectors, Index length) {
      body({row, rows, run, k, 1, vectors, getLastLanes(b, vectors, length)});
    };
    auto sweepChunk = [&](Index k, int64_t length) {
      sweep(k, int(llvm::divideCeilSigned(length, lanes)), length);
    };
    if (part.k.isConstant())
      return Chunks{part.k, getEvenChunk(part.k.getConstant(),
                                         getMostVectors(rows) * lanes, lanes)}
          .forEachConstant(b, sweepChunk);
    Chunks{part.k, 4 * lanes}.forEachConstant(b, sweepChunk, {2 * lanes});
    b.loop(b.roundDown(part.k, 2 * lanes), part.k, lanes,
           [&](Index k) { sweep(k, 1, b.sub(part.k, k)); });
  });
}

/// The column that has no partner gets a plain dot product in each row.
void DotKernel::multiplyLastColumn(KernelBuilder &b, const Product &part,
                                   const Matrix &sums, bool fromZero) const {
  Index column = b.sub(part.n, 1);
  StripOptions options{1, /*laneWise=*/true};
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
                if (hasNibbles(*part.rhs))
                  right = getNibbles(b, right, /*high=*/false);
                return {DotOp::create(b, sum[0], left, right, strip.active.mask,
                                      isUnsigned)};
              });
        });
    b.store(total[0], place);
  });
}

void DotKernel::accumulate(KernelBuilder &b, const Product &part,
                           const Matrix &sums, Starting starting) {
  bool fromZero = starting == Starting::InEpilogue;
  bool padsColumns = part.rhs->packed && hasSpareColumns();
  Index pairs = padsColumns ? b.ceilDiv(part.n, pair) : b.div(part.n, pair);
  b.ifThen(b.less(0, pairs), [&] {
    // All bands share a single sweep, and so the predicate of its end.
    std::optional<Sweep> only;
    if (isOneSweep(part)) {
      int vectors = llvm::divideCeil(part.k.getConstant(), lanes);
      auto runs = int(part.outerK.getConstant());
      only = {0, 0, 0, 0, runs, vectors, getLastLanes(b, vectors, part.k)};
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
  // A short K then fills its vector, and needs no predicate.
  if (int64_t k = product.k.getConstantOr(0);
      product.outerK.is(1) && (k == 4 || k == 8))
    laneBits = std::max<unsigned>(laneBits, 128 / k);
  return std::make_unique<DotKernel>(query, std::min(laneBits, 32U),
                                     isUnsigned);
}
