// The layouts in which register tiles read their factors, and packing into
// them. SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Panels.h"

namespace armature::aarch64 {

Panels Panels::describe(KernelBuilder &b, const Factor &rhs) {
  if (!rhs.packed)
    return {rhs.base, 0, 1, 1, rhs.runs, rhs.depthStride};
  auto [width, group] = *rhs.packed;
  return {rhs.base, width,    b.div(rhs.panelStride, width),
          group,    rhs.runs, rhs.depthStride};
}

Panels Panels::describe(KernelBuilder &b, const Multiplier &multiplier,
                        const Product &block, Pointer scratch) {
  Index lanes = multiplier.getUnit().getLaneCount(b, multiplier.getSumType());
  Index width = b.min(b.mul(lanes, panelVectors), widestPanel);
  Index depth = b.roundUp(block.depth, multiplier.getGroup());
  return {scratch,
          width,
          b.mul(block.runs, depth),
          multiplier.getGroup(),
          Axes(b.mul(depth, width)),
          width};
}

Panels Panels::select(KernelBuilder &b, Value condition, const Panels &chosen,
                      const Panels &otherwise) {
  // A power of two that is above any column serves for no width.
  auto width = [](const Panels &panels) {
    return panels.width.is(0) ? int64_t(1) << 62 : panels.width;
  };
  Value address = arith::SelectOp::create(b, condition, chosen.base.address,
                                          otherwise.base.address);
  return {{address, chosen.base.element},
          b.select(condition, width(chosen), width(otherwise)),
          b.select(condition, chosen.columnSpan, otherwise.columnSpan),
          chosen.group,
          Axes(b.select(condition, chosen.runs.getStride(),
                        otherwise.runs.getStride())),
          b.select(condition, chosen.depthStride, otherwise.depthStride)};
}

Pointer Panels::getAddress(KernelBuilder &b, Index column, Index run) const {
  Index panel = width.is(0) ? 0 : alignDown(b, column, width);
  Index offset = b.mul(panel, columnSpan);
  offset = b.add(offset, b.mul(b.sub(column, panel), group));
  return b.advance(b.advance(base, offset), runs.getOffset(b, run));
}

Values loadInterleaved(KernelBuilder &b, const Multiplier &multiplier,
                       Pointer from, Index stride, Index depth,
                       const ActiveLanes &active) {
  const VectorUnit &unit = multiplier.getUnit();
  VectorType type = unit.getVectorType(from.element);
  int64_t group = multiplier.getGroup();
  Values rows;
  for (int64_t row = 0; row < group; ++row) {
    auto load = [&]() -> Values {
      return {unit.load(b, type, b.advance(from, b.mul(stride, row)), active)};
    };
    rows.push_back(b.ifElse(b.less(row, row == 0 ? 1 : depth), load,
                            [&] { return Values{b.zero(type)}; })[0]);
  }
  for (int64_t stage = 1; stage < group; stage *= 2) {
    Values zipped;
    for (int64_t row = 0; row < group / 2; ++row)
      llvm::append_range(zipped,
                         multiplier.getInstructions().shuffle(
                             b, Shuffle::Zip, rows[row], rows[row + group / 2],
                             type.getElementTypeBitWidth()));
    rows = zipped;
  }
  return rows;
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

/// Vectors that are wider than the panel spill into its next rows, which are
/// written later, so no store needs a predicate.
static void packRows(KernelBuilder &b, const Multiplier &multiplier,
                     const Product &block, const Panels &panels, Index column,
                     std::optional<Index> columns) {
  const VectorUnit &unit = multiplier.getUnit();
  VectorType type = unit.getVectorType(multiplier.getFactorType());
  Index lanes = unit.getLaneCount(b, type);
  SmallVector<ActiveLanes> active(panelVectors * multiplier.getLeastLanes() /
                                  type.getNumElements());
  if (columns)
    for (auto [i, lanesOfVector] : llvm::enumerate(active))
      lanesOfVector = unit.getFirstLanes(
          b, type, b.sub(*columns, b.mul(lanes, static_cast<int64_t>(i))));

  b.loop(0, block.runs, 1, [&](Index run) {
    Pointer source = block.rhs->getAddress(b, {0, column, run});
    Pointer panel = panels.getAddress(b, column, run);
    forEachStep(b, block.depth, panels.group, [&](Index k, Index depth) {
      Pointer from = b.advance(source, b.mul(k, block.rhs->depthStride));
      Values vectors;
      for (const ActiveLanes &lanesOfVector : active) {
        llvm::append_range(vectors, loadInterleaved(b, multiplier, from,
                                                    block.rhs->depthStride,
                                                    depth, lanesOfVector));
        from = b.advance(from, lanes);
      }
      Pointer to = b.opaque(b.advance(panel, b.mul(k, panels.width)));
      for (auto [i, vector] : llvm::enumerate(vectors))
        unit.store(b, vector,
                   b.advance(to, b.mul(lanes, static_cast<int64_t>(i))));
    });
  });
}

/// Copies a few columns at a time, in words of a group where the depth is
/// contiguous. Lanes past the last column repeat it.
static void packColumns(KernelBuilder &b, const Multiplier &multiplier,
                        const Product &block, const Panels &panels) {
  constexpr int64_t together = 4;
  const Factor &rhs = *block.rhs;
  int64_t group = panels.group;
  auto copyGroup = [&](Pointer from, Pointer to, Index depth) {
    const VectorUnit &unit = multiplier.getUnit();
    if (group > 1 && rhs.depthStride.is(1)) {
      if (depth.is(group))
        return unit.store(
            b, unit.load(b, VectorType::get(group, from.element), from), to);
      Value quad = multiplier.getInstructions().loadQuad(b, from, depth, group);
      return unit.store(
          b, quad, to,
          unit.getFirstLanes(b, cast<VectorType>(quad.getType()), group));
    }
    for (int64_t k = 0; k < group; ++k) {
      Index last = b.sub(depth, 1);
      Value element =
          b.load(b.advance(from, b.mul(b.min(k, last), rhs.depthStride)));
      b.store(b.createOrFold<arith::SelectOp>(b.less(k, depth), element,
                                              b.zero(from.element)),
              b.advance(to, k));
    }
  };
  b.loop(0, block.columns, together, [&](Index column) {
    b.loop(0, block.runs, 1, [&](Index run) {
      SmallVector<Pointer> sources;
      for (int64_t i = 0; i < together; ++i)
        sources.push_back(rhs.getAddress(
            b, {0, b.min(b.add(column, i), b.sub(block.columns, 1)), run}));
      Pointer panel = panels.getAddress(b, column, run);
      forEachStep(b, block.depth, group, [&](Index k, Index depth) {
        Pointer to = b.advance(panel, b.mul(k, panels.width));
        for (int64_t i = 0; i < together; ++i)
          copyGroup(b.advance(sources[i], b.mul(k, rhs.depthStride)),
                    b.advance(to, i * group), depth);
      });
    });
  });
}

void packRhs(KernelBuilder &b, const Multiplier &multiplier,
             const Product &block, const Panels &panels) {
  if (!block.rhs->columnStride.is(1))
    return packColumns(b, multiplier, block, panels);
  Index whole = 0;
  if (!multiplier.getUnit().getTraits().predicated) {
    whole = alignDown(b, block.columns, panels.width);
    b.loop(0, whole, panels.width, [&](Index column) {
      packRows(b, multiplier, block, panels, column, std::nullopt);
    });
  }
  b.loop(whole, block.columns, panels.width, [&](Index column) {
    packRows(b, multiplier, block, panels, column,
             b.sub(block.columns, column));
  });
}

void packRowPairs(KernelBuilder &b, const Multiplier &multiplier,
                  const Product &block, ArrayRef<Pointer> rows, Pointer to) {
  const InstructionSet &instructions = multiplier.getInstructions();
  const VectorUnit &unit = multiplier.getUnit();
  int64_t quad = multiplier.getQuadDepth();
  auto height = static_cast<int64_t>(llvm::alignTo(rows.size(), 2));
  ActiveLanes oneQuad =
      unit.getFirstLanes(b, multiplier.getOperandType(), quad);
  Index runSpan = b.mul(b.roundUp(block.depth, multiplier.getGroup()), height);

  // A quad holds two groups. A run that ends in the first has the second
  // written over by the next run.
  b.loop(0, block.runs, 1, [&](Index run) {
    Index offset = block.lhs.runs.getOffset(b, run);
    Pointer packed = b.advance(to, b.mul(run, runSpan));
    forEachStep(b, block.depth, quad, [&](Index k, Index depth) {
      auto quads = llvm::map_to_vector(rows, [&](Pointer row) {
        return instructions.loadQuad(b, b.advance(b.advance(row, offset), k),
                                     depth, quad);
      });
      quads.resize(height, Value(quads.back()));
      Pointer step = b.opaque(b.advance(packed, b.mul(k, height)));
      for (int64_t row = 0; row < height; row += 2) {
        auto halves = instructions.shuffle(b, Shuffle::Transpose, quads[row],
                                           quads[row + 1], 64);
        for (int64_t half : {0, 1})
          unit.store(b, halves[half],
                     b.advance(step, (half * height + row) * quad / 2),
                     oneQuad);
      }
    });
  });
}

} // namespace armature::aarch64
