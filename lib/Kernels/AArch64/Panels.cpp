// The layouts in which register tiles read their operands, and packing into
// them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Panels.h"

namespace armature::aarch64 {

Panels Panels::describe(KernelBuilder &b, const Operand &rhs) {
  if (!rhs.packed)
    return {rhs.base, 0, 1, 1, rhs.outerKAxes, rhs.kStride};
  int64_t width = rhs.packed->panelWidth, group = rhs.packed->kGroup;
  return {rhs.base, width,          b.div(rhs.panelStride, width),
          group,    rhs.outerKAxes, rhs.kStride};
}

Panels Panels::describe(KernelBuilder &b, const Multiplier &multiplier,
                        const Product &block, Pointer scratch) {
  Index lanes = multiplier.getUnit().getLaneCount(b, multiplier.getSumType());
  Index width = b.min(b.mul(lanes, panelVectors), widestPanel);
  Index depth = b.roundUp(block.k, multiplier.getGroup());
  return {scratch,
          width,
          b.mul(block.outerK, depth),
          multiplier.getGroup(),
          Axes(b.mul(depth, width)),
          width};
}

Pointer Panels::getAddress(KernelBuilder &b, Index column, Index run) const {
  Index panel = width.is(0) ? 0 : alignDown(b, column, width);
  Index offset = b.mul(panel, columnSpan);
  offset = b.add(offset, b.mul(b.sub(column, panel), group));
  return b.advance(b.advance(base, offset), runs.getOffset(b, run));
}

Values loadInterleaved(KernelBuilder &b, const Multiplier &multiplier,
                       Pointer from, Index stride, Index depth,
                       const ActiveLanes &active, bool negativeZero) {
  const VectorUnit &unit = multiplier.getUnit();
  VectorType type = unit.getVectorType(from.element);
  int64_t group = multiplier.getGroup();
  Values rows;
  for (int64_t row = 0; row < group; ++row) {
    auto load = [&]() -> Values {
      return {unit.load(b, type, b.advance(from, b.mul(stride, row)), active)};
    };
    auto pad = [&]() -> Values {
      return {negativeZero ? Multiplier::getIdentity(b, type) : b.zero(type)};
    };
    rows.push_back(b.ifElse(b.less(row, row == 0 ? 1 : depth), load, pad)[0]);
  }
  for (int64_t stage = 1; stage < group; stage *= 2) {
    Values zipped;
    for (int64_t row = 0; row < group / 2; ++row)
      llvm::append_range(zipped, shuffle(b, Shuffle::Zip, rows[row],
                                         rows[row + group / 2],
                                         type.getElementTypeBitWidth()));
    rows = zipped;
  }
  return rows;
}

Value padWithIdentity(KernelBuilder &b, const Multiplier &multiplier,
                      Value quad, Index count) {
  auto type = cast<VectorType>(quad.getType());
  if (!isa<FloatType>(type.getElementType()))
    return quad;
  Type integer = b.getIntegerType(type.getElementTypeBitWidth());
  VectorType integers = type.clone(integer);
  auto spread = [&](Index value) {
    return splat(b, integers, resizeInteger(b, b.get(value), integer));
  };
  Value lanes = getLaneNumbers(b, integers);
  lanes =
      arith::AndIOp::create(b, lanes, spread(multiplier.getQuadDepth() - 1));
  Value exists =
      arith::CmpIOp::create(b, arith::CmpIPredicate::slt, lanes, spread(count));
  return arith::SelectOp::create(b, exists, quad,
                                 Multiplier::getIdentity(b, type));
}

/// Calls `body` with the start and the size of each `step` of `depth`: once in
/// a loop, and once for a last step that is short.
static void forEachStep(KernelBuilder &b, Index depth, int64_t step,
                        function_ref<void(Index, Index)> body) {
  Index whole = alignDown(b, depth, step);
  b.loop(0, whole, step, [&](Index k) { body(hide(b, k), step); });
  if (step > 1)
    b.ifThen(b.less(whole, depth), [&] { body(whole, b.sub(depth, whole)); });
}

namespace {
/// A run's place in a panel, and the panel's width.
struct PanelRun {
  Pointer first;
  Index width;
};
} // namespace

/// Interleaves a run whose lanes are contiguous, and whose depths are `stride`
/// apart. A step takes `stored` vectors, and `count` lanes unless it takes all.
/// Vectors that are wider than the panel spill into its next steps, which are
/// written later, so no store needs a predicate.
static void interleaveRun(KernelBuilder &b, const Multiplier &multiplier,
                          Pointer source, Index stride, Index depth,
                          std::optional<Index> count, int64_t stored,
                          const PanelRun &panel, bool negativeZero = false) {
  const VectorUnit &unit = multiplier.getUnit();
  VectorType type = unit.getVectorType(multiplier.getElementType());
  Index lanes = unit.getLaneCount(b, type);
  int64_t group = multiplier.getGroup();
  SmallVector<ActiveLanes> active(llvm::divideCeil(stored, group));
  if (count)
    for (auto [i, lanesOfVector] : llvm::enumerate(active))
      lanesOfVector = unit.getFirstLanes(
          b, type, b.sub(*count, b.mul(lanes, static_cast<int64_t>(i))));

  auto copyStep = [&](ValueRange addresses, Index existing) -> Values {
    Pointer from{addresses[0], source.element},
        to{addresses[1], source.element};
    Values vectors;
    for (auto [i, lanesOfVector] : llvm::enumerate(active))
      llvm::append_range(
          vectors, loadInterleaved(
                       b, multiplier,
                       b.advance(from, b.mul(lanes, static_cast<int64_t>(i))),
                       stride, existing, lanesOfVector, negativeZero));
    for (int64_t i = 0; i < stored; ++i)
      unit.store(b, vectors[i], b.advance(to, b.mul(lanes, i)));
    return {b.opaque(b.advance(from, b.mul(stride, group))).address,
            b.opaque(b.advance(to, b.mul(panel.width, group))).address};
  };
  Values last = b.repeat(
      b.div(depth, group), {source.address, panel.first.address},
      [&](ValueRange addresses) { return copyStep(addresses, group); });
  Index left = b.rem(depth, group);
  b.ifThen(b.less(0, left), [&] { copyStep(last, left); });
}

/// Transposes a run of `lines` whose depth is contiguous, a quad of each at a
/// time. They fill whole quads of a step. The steps of a last quad that are
/// past the depth spill into what is written later.
static void transposeRun(KernelBuilder &b, const Multiplier &multiplier,
                         ArrayRef<Pointer> lines, Index offset, Index depth,
                         const PanelRun &panel, bool negativeZero = false) {
  const InstructionSet &instructions = multiplier.getInstructions();
  int64_t quad = multiplier.getQuadDepth(), group = multiplier.getGroup();
  int64_t side = multiplier.getQuadGroups();
  forEachStep(b, depth, quad, [&](Index k, Index existing) {
    Index along = hide(b, b.add(offset, k));
    Pointer to = b.opaque(b.advance(panel.first, b.mul(k, panel.width)));
    SmallVector<Values> squares;
    for (size_t first = 0; first < lines.size(); first += side) {
      Values &square = squares.emplace_back();
      for (Pointer line : lines.slice(first, side))
        square.push_back(
            instructions.loadQuad(b, b.advance(line, along), existing, quad));
      if (negativeZero && existing.getConstantOr(1) % group != 0)
        for (Value &line : square)
          line = padWithIdentity(b, multiplier, line, existing);
      transposeSquare(b, square);
    }
    for (int64_t step = 0; step * group < existing.getConstantOr(quad); ++step)
      for (auto [i, square] : llvm::enumerate(squares))
        instructions.storeQuad(
            b, square[step],
            b.advance(b.advance(to, b.mul(panel.width, step * group)),
                      static_cast<int64_t>(i) * quad));
  });
}

static void packRows(KernelBuilder &b, const Multiplier &multiplier,
                     const Product &block, const Panels &panels, Index column,
                     std::optional<Index> columns) {
  int64_t lanes = multiplier.getLeastLanes();
  int64_t vectors = std::min<int64_t>(
      panelVectors,
      llvm::divideCeil(block.n.getConstantOr(widestPanel), lanes));
  int64_t stored = llvm::divideCeil(vectors * lanes * panels.group,
                                    multiplier.getQuadDepth());
  b.loop(0, block.outerK, 1, [&](Index run) {
    interleaveRun(b, multiplier, block.rhs->getAddress(b, {0, column, run}),
                  block.rhs->kStride, block.k, columns, stored,
                  {panels.getAddress(b, column, run), panels.width});
  });
}

/// Copies a few columns at a time. Lanes past the last column repeat it.
static void packColumns(KernelBuilder &b, const Multiplier &multiplier,
                        const Product &block, const Panels &panels) {
  const Operand &rhs = *block.rhs;
  int64_t group = panels.group;
  int64_t together =
      rhs.kStride.is(1) ? std::max<int64_t>(multiplier.getQuadGroups(), 8) : 4;
  auto copyGroup = [&](Pointer from, Pointer to, Index depth) {
    for (int64_t k = 0; k < group; ++k) {
      Index last = b.sub(depth, 1);
      Value element =
          b.load(b.advance(from, b.mul(b.min(k, last), rhs.kStride)));
      b.store(b.createOrFold<arith::SelectOp>(b.less(k, depth), element,
                                              b.zero(from.element)),
              b.advance(to, k));
    }
  };
  b.loop(0, block.n, together, [&](Index column) {
    column = hide(b, column);
    SmallVector<Pointer> sources;
    for (int64_t i = 0; i < together; ++i)
      sources.push_back(b.opaque(
          rhs.getAddress(b, {0, b.min(b.add(column, i), b.sub(block.n, 1))})));
    b.loop(0, block.outerK, 1, [&](Index run) {
      Index offset = getRunOffset(b, rhs, run);
      Pointer panel = panels.getAddress(b, column, run);
      if (rhs.kStride.is(1))
        return transposeRun(b, multiplier, sources, offset, block.k,
                            {panel, panels.width});
      forEachStep(b, block.k, group, [&](Index k, Index depth) {
        Pointer to = b.advance(panel, b.mul(k, panels.width));
        Index along = b.add(offset, b.mul(k, rhs.kStride));
        for (int64_t i = 0; i < together; ++i)
          copyGroup(b.advance(sources[i], along), b.advance(to, i * group),
                    depth);
      });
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
      packRows(b, multiplier, block, panels, column, std::nullopt);
    });
  }
  b.loop(whole, block.n, panels.width, [&](Index column) {
    packRows(b, multiplier, block, panels, column, b.sub(block.n, column));
  });
}

/// Calls `body` with each run's offset in the left operand, and its place in a
/// panel of `height` rows.
static void forEachRowRun(KernelBuilder &b, const Multiplier &multiplier,
                          const Product &block, int64_t height, Pointer to,
                          function_ref<void(Index, const PanelRun &)> body) {
  Index span = b.mul(b.roundUp(block.k, multiplier.getGroup()), height);
  b.loop(0, block.outerK, 1, [&](Index run) {
    body(getRunOffset(b, block.lhs, run),
         {b.advance(to, b.mul(run, span)), height});
  });
}

void packRowsAlongK(KernelBuilder &b, const Multiplier &multiplier,
                    const Product &block, ArrayRef<Pointer> rows, Pointer to) {
  SmallVector<Pointer> lines(rows);
  lines.resize(llvm::alignTo(rows.size(), multiplier.getQuadGroups()),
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
  int64_t quads = llvm::divideCeilSigned(height, multiplier.getQuadGroups());
  forEachRowRun(b, multiplier, block, quads * multiplier.getQuadGroups(), to,
                [&](Index offset, const PanelRun &panel) {
                  interleaveRun(b, multiplier, b.advance(first, offset),
                                block.lhs.kStride, block.k, count, quads, panel,
                                /*negativeZero=*/true);
                });
}

} // namespace armature::aarch64
