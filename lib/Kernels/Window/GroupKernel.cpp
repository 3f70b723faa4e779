// The SME2 window kernel: the loops that cover a product with blocks of a few
// rows by one group of vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../SME/SMEKernel.h"
#include "FlatLines.h"
#include "GroupArithmetic.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Target/Requirement.h"

using namespace armature;
using namespace armature::sme;

namespace {
/// A product's rows as planes of lines of pixels. Without flat lines, each
/// pixel is a line.
struct Grid {
  Index lines, pixels = 1;
  Index lineStride;
  /// Absent if there is only one plane.
  std::optional<Axes> planes;
};

struct Plan {
  bool isFlat = false;
  unsigned vectors = 4;
  /// The share of the lanes that compute an output.
  double use = 0;
  /// In no unit: instructions, and the cycles of those that take several.
  double cost = std::numeric_limits<double>::infinity();
};

class GroupKernel final : public SMEKernel {
public:
  explicit GroupKernel(const KernelQuery &query)
      : SMEKernel(query), arithmetic(GroupArithmetic::create(unit, query)),
        scratchBytes(query.scratchBytes) {}

  bool takes(const Product &whole) const;

  double estimateCycles(const Workload &block) const override;
  Packings getPackings(const Product &whole) const override {
    return packContiguously(whole);
  }
  Blocking getBlocking(const Product &) const override {
    return getWholeBlocking();
  }
  void multiply(KernelBuilder &b, const Product &block) override;

private:
  int64_t getExpectedLanes() const {
    return unit.getExpectedWords() * unit.kGroup;
  }
  Plan choosePlan(const Product &whole, int64_t scratchBytes) const;
  void emitLines(KernelBuilder &b, const Product &lines, Index period) const;

  std::unique_ptr<GroupArithmetic> arithmetic;
  int64_t scratchBytes;
  Plan plan;
};
} // namespace

static Grid getGrid(KernelBuilder &b, const Product &product, bool isFlat,
                    int64_t mostLines) {
  const Axes &rows = product.lhs.mAxes;
  if (rows.isLinear()) {
    if (!isFlat)
      return {product.m, 1, rows.getStride(), std::nullopt};
    // Several lines keep several accumulators busy.
    int64_t lines = mostLines;
    while (product.m.getConstantOr(1) % lines != 0)
      --lines;
    Index pixels = b.div(product.m, lines);
    return {lines, pixels, b.mul(pixels, rows.getStride()), std::nullopt};
  }
  ArrayRef<Axes::Axis> axes = rows.getAxes();
  Index pixels = isFlat ? axes.consume_back().size : 1;
  if (axes.size() == 1)
    return {b.div(product.m, pixels), pixels, axes.back().stride, std::nullopt};
  return {axes.back().size, pixels, axes.back().stride, Axes(axes.drop_back())};
}

/// Makes runs of all taps, unless the depth is short enough to unroll.
static void limitDepth(KernelBuilder &b, Product &product) {
  constexpr int64_t mostUnrolled = 15;
  if (!product.k.is(0) && estimate(product.k) <= mostUnrolled)
    return;
  auto join = [&](Operand &operand) {
    SmallVector<Axes::Axis> axes;
    if (!product.outerK.is(1))
      llvm::append_range(axes, operand.outerKAxes.getAxes());
    axes.push_back({b.max(product.k, 1), operand.kStride});
    operand.outerKAxes = Axes(axes);
  };
  join(product.lhs);
  if (product.rhs)
    join(*product.rhs);
  product.outerK = b.mul(product.outerK, product.k);
  product.k = 1;
}

static bool isContiguous(Index stride) { return stride.is(0) || stride.is(1); }

/// Whether the columns are every other pixel, as with channels first,
/// and go on from row to row in the other operands.
static bool hasStridedColumns(const Product &product) {
  Accumulation acc = product.acc;
  return product.lhs.nStride.is(2) && !product.m.is(1) &&
         !hasChannelWeights(product) &&
         llvm::all_of(listMatrices(acc), [&](const Matrix *matrix) {
           return matrix->mStride.isProductOf(product.n, matrix->nStride);
         });
}

/// Makes such columns the innermost axis of rows that have one column.
static Product takeColumnsAsRows(KernelBuilder &b, Product product) {
  if (!hasStridedColumns(product))
    return product;
  SmallVector<Axes::Axis> axes(product.lhs.mAxes.getAxes());
  axes.push_back({product.n, product.lhs.nStride});
  product.lhs.mAxes = Axes(axes);
  product.lhs.nStride = 1;
  for (Matrix *matrix : listMatrices(product.acc))
    matrix->mStride = matrix->nStride;
  product.m = b.mul(product.m, product.n);
  product.n = 1;
  return product;
}

/// Drops a finish that only rounds sums to the operands' type. The arithmetic
/// does that as it puts them in order.
static Product dropRounding(Product product) {
  Epilogue &epilogue = product.acc.epilogue;
  const Init &init = product.acc.init;
  Type operand = product.lhs.getElementType();
  if (!epilogue.body || !product.accumulator.isF32() ||
      product.kind != vector::CombiningKind::ADD ||
      epilogue.output.base.element != operand ||
      (!init.scalar && init.matrix.base.element != operand))
    return product;
  auto rounding = epilogue.body->getTerminator()
                      ->getOperand(0)
                      .getDefiningOp<arith::TruncFOp>();
  if (!rounding || rounding.getRoundingmode() ||
      rounding.getIn() != epilogue.body->getArgument(0))
    return product;
  epilogue.body = nullptr;
  product.accumulator = operand;
  return product;
}

bool GroupKernel::takes(const Product &whole) const {
  Accumulation acc = whole.acc;
  Block *epilogue = acc.epilogue.body;
  return arithmetic && !whole.encoding &&
         (whole.lhs.nStride.is(1) || hasStridedColumns(whole)) &&
         !whole.m.is(0) && !whole.n.is(0) &&
         acc.epilogue.output.nStride.is(1) &&
         llvm::all_of(listMatrices(acc),
                      [&](const Matrix *matrix) {
                        return isContiguous(matrix->nStride);
                      }) &&
         (!epilogue || canVectorizeBody(getUnit(), *epilogue));
}

Plan GroupKernel::choosePlan(const Product &whole, int64_t scratchBytes) const {
  // What a block spends on each vector of sums, a buffer on each pixel, and a
  // table on each tap. Pixels of one channel are copied a vector at a time.
  constexpr double endCost = 1.5, copyCost = 4, tableCost = 40;
  constexpr int64_t mostLines = 5;
  auto rows = static_cast<double>(estimate(whole.m));
  auto taps = static_cast<double>(estimate(whole.outerK) * estimate(whole.k));
  int64_t channels = estimate(whole.n);
  bool hasTable = hasChannelWeights(whole);
  bool gathers =
      hasTable && !whole.rhs->isConstant && !whole.rhs->nStride.is(1);
  double finishCost = whole.acc.epilogue.getCost(getUnit());
  Plan best;
  auto consider = [&](bool isFlat, unsigned vectors, int64_t pixels,
                      int64_t span, double more) {
    int64_t lanes = vectors * getExpectedLanes();
    double groups = rows / static_cast<double>(pixels) *
                    static_cast<double>(llvm::divideCeil(span, lanes));
    double finished =
        rows / static_cast<double>(pixels) *
        static_cast<double>(llvm::divideCeil(span, unit.getExpectedWords()));
    double cost =
        more + finished * finishCost +
        groups * (taps * (vectors + 3) +
                  endCost * static_cast<double>(vectors * unit.kGroup));
    if (cost < best.cost)
      best = {isFlat, vectors,
              rows * static_cast<double>(channels) /
                  (groups * static_cast<double>(lanes)),
              cost};
  };
  for (unsigned vectors = arithmetic->getMostVectors(); vectors > 1;
       vectors /= 2) {
    consider(false, vectors, 1, channels,
             gathers ? rows * taps * static_cast<double>(channels) : 0);
    if (!FlatLines::takes(whole))
      continue;
    FlatLines flat(unit, whole, mostLines, vectors);
    int64_t pixels = estimate(getLineLength(whole));
    if (pixels > 0 && flat.getScratchBytes() <= scratchBytes)
      consider(true, vectors, pixels,
               (pixels - 1) * flat.getPeriod() + channels,
               rows * (channels == 1 ? copyCost / 8 : copyCost) *
                       static_cast<double>(flat.countBuffers()) +
                   taps * tableCost * hasTable);
  }
  return best;
}

double GroupKernel::estimateCycles(const Workload &block) const {
  double vectors =
      double(block.m) * countSteps(block.n, unit.getExpectedWords());
  bool adds = block.whole.kind == vector::CombiningKind::ADD;
  Work tap{{adds ? Task::GroupMultiply : Task::VectorExtreme, 1},
           {Task::VectorLoad, 1}};
  return getCostModel().getCycles(
      (tap * double(block.outerK * block.k) + block.epilogue) * vectors);
}

/// With a `period`, what all rows share is in tables.
void GroupKernel::emitLines(KernelBuilder &b, const Product &lines,
                            Index period) const {
  Index step = b.mul(getUnit().getLaneCount(b, unit.operandType), plan.vectors);
  Index turn = period.is(0) ? 0 : b.rem(step, period);
  b.loop(0, lines.n, step, {b.get(0)}, [&](Index column, ValueRange carried) {
    Index shared = period.is(0) ? column : Index(carried.front());
    Product block = lines;
    block.n = b.sub(lines.n, column);
    block.lhs.base = b.opaque(b.advance(block.lhs.base, column));
    if (block.rhs)
      block.rhs = block.rhs->slice(b, {0, shared});
    for (Matrix *matrix : listMatrices(block.acc)) {
      *matrix = matrix->slice(b, 0, matrix->variesByRow() ? column : shared);
      // LLVM would otherwise keep a register for each vector's address.
      matrix->base = b.opaque(matrix->base);
    }
    arithmetic->emit(b, block);

    Index next = b.add(carried.front(), turn);
    return Values{
        b.get(b.select(b.less(next, period), next, b.sub(next, period)))};
  });
}

void GroupKernel::multiply(KernelBuilder &b, const Product &given) {
  Product block = takeColumnsAsRows(b, dropRounding(given));
  plan = choosePlan(block, scratchBytes);
  arithmetic->vectors = plan.vectors;
  arithmetic->skipsEmptySums = block.acc.epilogue.body && plan.use < 0.8;
  int64_t most = arithmetic->getMostRows();
  Grid grid = getGrid(b, block, plan.isFlat, most);
  most = getEvenBlock(estimate(grid.lines), most);

  Product lines = block;
  lines.lhs.mAxes = Axes(grid.lineStride);
  for (Matrix *matrix : listMatrices(lines.acc))
    matrix->mStride = b.mul(matrix->mStride, grid.pixels);
  lines = orientWindow(lines, /*strictFp=*/false);
  limitDepth(b, lines);
  std::optional<FlatLines> flat;
  if (plan.isFlat) {
    flat.emplace(unit, block, most, plan.vectors);
    flat->prepare(b, lines, grid.pixels);
  }

  auto emitPlane = [&](Index plane) {
    Product own = lines;
    if (grid.planes)
      own.lhs.base = b.advance(own.lhs.base, grid.planes->getOffset(b, plane));
    own.acc = own.acc.slice(b, b.mul(plane, grid.lines), 0);
    forEachBlockSize(
        b, grid.lines, most, [&](Index begin, Index end, int64_t rows) {
          arithmetic->prepare(b, own, rows);
          b.loop(begin, end, rows, [&](Index first) {
            Product part =
                own.slice(b, {first}, {rows, own.n, own.outerK, own.k});
            if (!flat)
              return emitLines(b, part, 0);
            flat->forEachPart(b, part, grid.pixels, [&](const Product &each) {
              emitLines(b, each, flat->getPeriod());
            });
          });
        });
  };
  b.loop(0, grid.planes ? b.div(block.m, b.mul(grid.lines, grid.pixels)) : 1, 1,
         emitPlane);
}

std::unique_ptr<MicroKernel>
armature::createGroupKernel(const KernelQuery &query) {
  const Target &target = query.target;
  if (!target.has("sme2") || !target.has(pstateSm1) || !target.has(pstateZa1))
    return nullptr;
  // Bytes are widened as they are loaded, to match weights of 16 bits.
  Product computed = dropRounding(query.product);
  if (computed.rhs && computed.rhs->getElementType().isInteger(16) &&
      computed.lhs.getElementType().isInteger(8)) {
    computed.lhs.base.element = computed.rhs->getElementType();
    computed.lhs.isUnsigned = false;
  }
  auto kernel = std::make_unique<GroupKernel>(
      KernelQuery{target, query.strictFp, computed, query.mayBeStreaming,
                  query.scratchBytes});
  return kernel->takes(query.product) ? std::move(kernel) : nullptr;
}
