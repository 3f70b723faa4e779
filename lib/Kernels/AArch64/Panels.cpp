// The layouts in which register tiles read their operands, and packing into
// them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Panels.h"

#include "armature/Kernels/Chunks.h"

namespace armature::aarch64 {

Panels Panels::describe(KernelBuilder &b, const Operand &rhs) {
  if (!rhs.packed)
    return {rhs.base, 0, 1, 1, rhs.outerKAxes, rhs.kStride};
  int64_t width = rhs.packed->panelWidth, kGroup = rhs.packed->kGroup;
  return {rhs.base, width,          b.div(rhs.panelStride, width),
          kGroup,   rhs.outerKAxes, rhs.kStride};
}

Panels Panels::describe(KernelBuilder &b, const Multiplier &multiplier,
                        const Product &block, Pointer scratch) {
  Index lanes = multiplier.getUnit().getLaneCount(b, multiplier.getSumType());
  Index width = b.min(b.mul(lanes, panelVectors), widestPanel);
  Index length = b.roundUp(block.k, multiplier.getKGroup());
  return {scratch,
          width,
          b.mul(block.outerK, length),
          multiplier.getKGroup(),
          Axes(b.mul(length, width)),
          width};
}

Pointer Panels::getAddress(KernelBuilder &b, Index column, Index run) const {
  Index panel = width.is(0) ? 0 : alignDown(b, column, width);
  Index offset = b.mul(panel, columnSpan);
  offset = b.add(offset, b.mul(b.sub(column, panel), kGroup));
  return b.advance(b.advance(base, offset), runs.getOffset(b, run));
}

Values loadInterleaved(KernelBuilder &b, const Multiplier &multiplier,
                       Pointer from, Index stride, Index length,
                       const ActiveLanes &active, bool negativeZero) {
  const VectorUnit &unit = multiplier.getUnit();
  VectorType type = unit.getVectorType(from.element);
  int64_t kGroup = multiplier.getKGroup();
  Values rows;
  for (int64_t row = 0; row < kGroup; ++row) {
    auto load = [&]() -> Values {
      return {unit.load(b, type, b.advance(from, b.mul(stride, row)), active)};
    };
    Value pad = negativeZero ? getEmptySum(b, type) : b.zero(type);
    rows.push_back(b.updateIf(b.less(row, row ? length : 1), pad, load)[0]);
  }
  return zipAll(b, rows);
}

Value padWithIdentity(KernelBuilder &b, const Multiplier &multiplier,
                      Value quad, Index count) {
  auto type = cast<VectorType>(quad.getType());
  if (!isa<FloatType>(type.getElementType()))
    return quad;
  Type integer = b.getIntegerType(type.getElementTypeBitWidth());
  VectorType integers = type.clone(integer);
  Value lanes = getLaneNumbers(b, integers);
  lanes = arith::AndIOp::create(
      b, lanes, b.integer(integers, multiplier.getQuadElements() - 1));
  Value end = splat(b, integers, resizeInteger(b, b.get(count), integer));
  Value exists =
      arith::CmpIOp::create(b, arith::CmpIPredicate::slt, lanes, end);
  return ActiveLanes{exists, count}.pad(b, quad);
}

namespace {
/// A run's place in a panel, and the panel's width.
struct PanelRun {
  Pointer first;
  Index width;
};
} // namespace

/// Interleaves a run whose lines lie side by side, and whose neighbours along K
/// are `stride` apart. A step takes `stored` vectors, and `count` lines unless
/// it takes all. Vectors that are wider than the panel spill into its next
/// steps, which are written later, so no store needs a predicate.
static void interleaveRun(KernelBuilder &b, const Multiplier &multiplier,
                          Pointer source, Index stride, Index length,
                          std::optional<Index> count, int64_t stored,
                          const PanelRun &panel, bool negativeZero = false) {
  const VectorUnit &unit = multiplier.getUnit();
  VectorType type = unit.getVectorType(multiplier.getElementType());
  Index lanes = unit.getLaneCount(b, type);
  int64_t kGroup = multiplier.getKGroup();
  SmallVector<Columns> loads =
      unit.split(b, type, 0, llvm::divideCeilSigned(stored, kGroup), count);

  auto copyStep = [&](ValueRange addresses, Index existing) -> Values {
    Pointer from{addresses[0], source.element},
        to{addresses[1], source.element};
    Values vectors;
    for (const Columns &load : loads)
      llvm::append_range(vectors,
                         loadInterleaved(b, multiplier,
                                         b.advance(from, load.first), stride,
                                         existing, load.active, negativeZero));
    for (int64_t i = 0; i < stored; ++i)
      unit.store(b, vectors[i], b.advance(to, b.mul(lanes, i)));
    return {b.opaque(b.advance(from, b.mul(stride, kGroup))).address,
            b.opaque(b.advance(to, b.mul(panel.width, kGroup))).address};
  };
  Values last = b.repeat(
      b.div(length, kGroup), {source.address, panel.first.address},
      [&](ValueRange addresses) { return copyStep(addresses, kGroup); });
  Index left = b.rem(length, kGroup);
  b.ifThen(b.less(0, left), [&] { copyStep(last, left); });
}

/// Transposes a run of `lines` that are contiguous along K, a quad of each at a
/// time. They fill whole quads of a step. The steps of a last quad that are
/// past K spill into what is written later.
static void transposeRun(KernelBuilder &b, const Multiplier &multiplier,
                         ArrayRef<Pointer> lines, Index offset, Index length,
                         const PanelRun &panel, bool negativeZero = false) {
  int64_t quad = multiplier.getQuadElements(), kGroup = multiplier.getKGroup();
  int64_t side = multiplier.getQuadSteps();
  Chunks{length, quad}.forEach(b, [&](Index k, Index existing) {
    k = hide(b, k);
    Index along = hide(b, b.add(offset, k));
    Pointer to = b.opaque(b.advance(panel.first, b.mul(k, panel.width)));
    SmallVector<Values> squares;
    for (size_t first = 0; first < lines.size(); first += side) {
      Values &square = squares.emplace_back();
      for (Pointer line : lines.slice(first, side))
        square.push_back(
            multiplier.loadQuad(b, b.advance(line, along), existing, quad));
      if (negativeZero && existing.getConstantOr(1) % kGroup != 0)
        for (Value &line : square)
          line = padWithIdentity(b, multiplier, line, existing);
      transposeSquare(b, square);
    }
    for (int64_t step = 0; step * kGroup < existing.getConstantOr(quad); ++step)
      for (auto [i, square] : llvm::enumerate(squares))
        multiplier.storeQuad(
            b, square[step],
            b.advance(b.advance(to, b.mul(panel.width, step * kGroup)),
                      static_cast<int64_t>(i) * quad));
  });
}

/// Copies one panel of a right operand that is contiguous along N.
static void packPanel(KernelBuilder &b, const Multiplier &multiplier,
                      const Product &block, const Panels &panels, Index column,
                      std::optional<Index> columns) {
  int64_t lanes = multiplier.getLeastLanes();
  int64_t vectors = std::min<int64_t>(
      panelVectors,
      llvm::divideCeil(block.n.getConstantOr(widestPanel), lanes));
  int64_t stored = llvm::divideCeil(vectors * lanes * panels.kGroup,
                                    multiplier.getQuadElements());
  b.loop(0, block.outerK, 1, [&](Index run) {
    interleaveRun(b, multiplier, block.rhs->getAddress(b, {0, column, run}),
                  block.rhs->kStride, block.k, columns, stored,
                  {panels.getAddress(b, column, run), panels.width});
  });
}

/// Packs a right operand that is contiguous along K. Eight columns at a time
/// are transposed in registers, or as many as a quad has steps. Columns past
/// the last repeat it.
static void packColumns(KernelBuilder &b, const Multiplier &multiplier,
                        const Product &block, const Panels &panels) {
  const Operand &rhs = *block.rhs;
  int64_t together = std::max<int64_t>(multiplier.getQuadSteps(), 8);
  b.loop(0, block.n, together, [&](Index column) {
    column = hide(b, column);
    SmallVector<Pointer> sources;
    for (int64_t i = 0; i < together; ++i)
      sources.push_back(b.opaque(
          rhs.getAddress(b, {0, b.min(b.add(column, i), b.sub(block.n, 1))})));
    b.loop(0, block.outerK, 1, [&](Index run) {
      Index offset = getRunOffset(b, rhs, run);
      transposeRun(b, multiplier, sources, offset, block.k,
                   {panels.getAddress(b, column, run), panels.width});
    });
  });
}

void packRhs(KernelBuilder &b, const Multiplier &multiplier,
             const Product &block, const Panels &panels) {
  if (!block.rhs->nStride.is(1))
    return packColumns(b, multiplier, block, panels);
  Index whole = 0;
  if (!multiplier.getUnit().getTraits().predicated) {
    whole = alignDown(b, block.n, panels.width);
    b.loop(0, whole, panels.width, [&](Index column) {
      packPanel(b, multiplier, block, panels, column, std::nullopt);
    });
  }
  b.loop(whole, block.n, panels.width, [&](Index column) {
    packPanel(b, multiplier, block, panels, column, b.sub(block.n, column));
  });
}

/// Calls `body` with each run's offset in the left operand, and its place in a
/// panel of `height` rows.
static void forEachRowRun(KernelBuilder &b, const Multiplier &multiplier,
                          const Product &block, int64_t height, Pointer to,
                          function_ref<void(Index, const PanelRun &)> body) {
  Index span = b.mul(b.roundUp(block.k, multiplier.getKGroup()), height);
  b.loop(0, block.outerK, 1, [&](Index run) {
    body(getRunOffset(b, block.lhs, run),
         {b.advance(to, b.mul(run, span)), height});
  });
}

void packRowsAlongK(KernelBuilder &b, const Multiplier &multiplier,
                    const Product &block, ArrayRef<Pointer> rows, Pointer to) {
  SmallVector<Pointer> lines(rows);
  lines.resize(llvm::alignTo(rows.size(), multiplier.getQuadSteps()),
               rows.back());
  forEachRowRun(b, multiplier, block, static_cast<int64_t>(lines.size()), to,
                [&](Index offset, const PanelRun &panel) {
                  transposeRun(b, multiplier, lines, offset, block.k, panel,
                               /*negativeZero=*/true);
                });
}

void packRowsAcross(KernelBuilder &b, const Multiplier &multiplier,
                    const Product &block, Pointer first, Index count,
                    int64_t height, Pointer to) {
  int64_t quads = llvm::divideCeilSigned(height, multiplier.getQuadSteps());
  forEachRowRun(b, multiplier, block, quads * multiplier.getQuadSteps(), to,
                [&](Index offset, const PanelRun &panel) {
                  interleaveRun(b, multiplier, b.advance(first, offset),
                                block.lhs.kStride, block.k, count, quads, panel,
                                /*negativeZero=*/true);
                });
}

double estimatePacking(const Multiplier &multiplier, const Workload &block,
                       int64_t lines, bool isContiguousAlongK) {
  int64_t kGroup = multiplier.getKGroup(), quad = multiplier.getQuadElements();
  int64_t side = multiplier.getQuadSteps();
  // A transposition works on quads, and an interleaving on whole vectors.
  int64_t perVector =
      side * multiplier.getExpectedLanes() / multiplier.getLeastLanes();
  double vectors =
      isContiguousAlongK
          ? double(llvm::alignTo(lines, side)) * countSteps(block.k, quad)
          : countSteps(lines, perVector) * countSteps(block.k, kGroup);
  // What is stored passes through a vector pipe too.
  int shuffles = 1 + llvm::Log2_64(isContiguousAlongK ? side : kGroup);
  Work vector{{Task::VectorLoad, 1},
              {Task::VectorShuffle, shuffles},
              {Task::VectorStore, 1},
              {Task::Scalar, 2}};
  Work run = vector * vectors;
  run[Task::Scalar] += 8 + double(isContiguousAlongK ? 4 * lines : lines);
  if (isContiguousAlongK && block.k % quad)
    run += multiplier.getMaskWork(block.k, quad, block.whole.k) * double(lines);
  // A tile cannot start until the first stores have come back as loads.
  CostModel model = multiplier.getUnit().getCostModel();
  return model.getCycles(run * double(block.outerK)) +
         model.getLatency(Task::VectorLoad);
}

} // namespace armature::aarch64
