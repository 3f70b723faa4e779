// Copies parts of a contraction's factors to scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Copies.h"

using namespace armature;

/// Calls `body` for each vector of a line of `count` elements.
static void forEachVector(KernelBuilder &b, const VectorUnit &unit,
                          VectorType type, Index count, bool laneWise,
                          function_ref<void(Index, const ActiveLanes &)> body) {
  StripOptions options{unit.getTraits().hardwareLoops ? 1u : 4u, laneWise};
  unit.stripMine(b, type, count, options, {},
                 [&](const Strip &strip, ValueRange) {
                   Index lanes = unit.getLaneCount(b, type);
                   for (unsigned i = 0; i < strip.vectors; ++i)
                     body(b.add(strip.offset, b.mul(lanes, i)), strip.active);
                   return Values();
                 });
}

void armature::copyLine(KernelBuilder &b, const VectorUnit &unit,
                        const Line &from, const Line &to, Index count,
                        bool isUnsigned) {
  VectorType type = unit.getVectorType(to.first.element);
  forEachVector(
      b, unit, type, count, from.stride.is(1) && to.stride.is(1),
      [&](Index offset, const ActiveLanes &active) {
        Value elements =
            unit.loadStrided(b, type.clone(from.first.element),
                             b.advance(from.first, b.mul(offset, from.stride)),
                             from.stride, active);
        unit.storeStrided(
            b, convertElements(b, elements, to.first.element, isUnsigned),
            b.advance(to.first, b.mul(offset, to.stride)), to.stride, active);
      });
}

void armature::fillLine(KernelBuilder &b, const VectorUnit &unit, Value element,
                        Pointer to, Index count) {
  VectorType type = unit.getVectorType(to.element);
  Value elements = splat(b, type, element);
  forEachVector(b, unit, type, count, /*laneWise=*/true,
                [&](Index offset, const ActiveLanes &active) {
                  unit.store(b, elements, b.advance(to, offset), active);
                });
}

Factor armature::describeCopy(KernelBuilder &b, const Product &block, Side side,
                              Presentation::Form form, Pointer scratch) {
  bool left = side == Side::Left;
  const Factor &source = left ? block.lhs : *block.rhs;
  Index lanes = left ? block.rows : block.columns;
  bool alongDepth = form == Presentation::DepthContiguous;
  Index laneStride = alongDepth ? b.mul(block.runs, block.depth) : 1;

  Factor copy;
  copy.base = scratch;
  copy.isUnsigned = source.isUnsigned && isa<IntegerType>(scratch.element);
  copy.depthStride = alongDepth ? 1 : lanes;
  copy.runs = Axes(b.mul(block.depth, copy.depthStride));
  if (left)
    copy.rows = Axes(laneStride);
  else
    copy.columnStride = laneStride;
  return copy;
}

Factor armature::copyFactor(KernelBuilder &b, const VectorUnit &unit,
                            const Product &block, Side side,
                            Presentation::Form form, Pointer scratch) {
  bool left = side == Side::Left;
  const Factor &source = left ? block.lhs : *block.rhs;
  Index lanes = left ? block.rows : block.columns;
  bool alongDepth = form == Presentation::DepthContiguous;
  Factor copy = describeCopy(b, block, side, form, scratch);

  auto copyFrom = [&](const Position &at, Index from, Index to, Index count) {
    Line sourceLine{source.getAddress(b, at), from};
    copyLine(b, unit, sourceLine, {copy.getAddress(b, at), to}, count,
             source.isUnsigned);
  };
  if (alongDepth || !source.rows.isLinear()) {
    b.loop(0, lanes, 1, [&](Index lane) {
      b.loop(0, block.runs, 1, [&](Index run) {
        copyFrom({lane, lane, run}, source.depthStride, copy.depthStride,
                 block.depth);
      });
    });
    return copy;
  }
  b.loop(0, block.runs, 1, [&](Index run) {
    b.loop(0, block.depth, 1, [&](Index depth) {
      copyFrom({0, 0, run, depth},
               left ? source.rows.getStride() : source.columnStride, 1, lanes);
    });
  });
  return copy;
}
