// Copies parts of a contraction's operands to scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Copies.h"

#include "../MVE/Gathers.h"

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
  if (from.stride.is(1) && to.stride.is(1) &&
      from.first.element == to.first.element &&
      unit.copyInGroups(b, from.first, to.first, count))
    return;
  VectorType type = unit.getVectorType(to.first.element);
  // A gather's offsets are no wider than its lanes.
  if (!from.stride.is(1) && unit.getTraits().gathers)
    type = unit.getVectorType(b.getIntegerType(
                                  std::max(unit.getStridedLaneBits(from.stride),
                                           type.getElementTypeBitWidth())))
               .clone(to.first.element);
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

Operand armature::describeCopy(KernelBuilder &b, const Product &block,
                               Side side, Packing::Form form, Pointer scratch) {
  bool left = side == Side::Left;
  const Operand &source = left ? block.lhs : *block.rhs;
  Index lanes = left ? block.m : block.n;
  bool alongK = form == Packing::KContiguous;
  Index laneStride = alongK ? b.mul(block.outerK, block.k) : 1;

  Operand copy;
  copy.base = scratch;
  copy.isUnsigned =
      source.isUnsigned && isa<IntegerType>(scratch.element) &&
      (scratch.element == source.getElementType() || (!left && block.encoding));
  copy.kStride = alongK ? 1 : lanes;
  copy.outerKAxes = Axes(b.mul(block.k, copy.kStride));
  if (left)
    copy.mAxes = Axes(laneStride);
  else
    copy.nStride = laneStride;
  return copy;
}

Operand armature::copyOperand(KernelBuilder &b, const VectorUnit &unit,
                              const Product &block, Side side,
                              Packing::Form form, Pointer scratch) {
  bool left = side == Side::Left;
  const Operand &source = left ? block.lhs : *block.rhs;
  Index lanes = left ? block.m : block.n;
  bool alongK = form == Packing::KContiguous;
  Operand copy = describeCopy(b, block, side, form, scratch);

  Index laneStride = left ? source.mAxes.getStride() : source.nStride;
  Index runs = block.outerK, k = block.k;
  bool isLinear = source.mAxes.isLinear() && source.outerKAxes.isLinear();
  if (source.outerKAxes.isLinear() &&
      source.outerKAxes.getStride().isProductOf(k, source.kStride)) {
    k = b.mul(runs, k);
    runs = 1;
    // The copy was only to join the runs, and they are joined already.
    if (alongK && isLinear && source.kStride.is(1) &&
        source.getElementType() == scratch.element)
      return source;
  }

  if (alongK && mve::joinShortRuns(b, unit, source, copy, lanes, runs, k))
    return copy;
  // Runs whose elements interleave, as in a tile of mmt4d, transpose as lanes.
  if (alongK && isLinear && source.outerKAxes.getStride().is(1) &&
      laneStride == runs &&
      mve::transpose(b, unit, {source.base, source.kStride}, {scratch, k}, k,
                     b.mul(lanes, runs)))
    return copy;

  auto copyFrom = [&](const Position &at, Index from, Index to, Index count) {
    Line sourceLine{source.getAddress(b, at), from};
    copyLine(b, unit, sourceLine, {copy.getAddress(b, at), to}, count,
             source.isUnsigned);
  };
  if (!source.mAxes.isLinear()) {
    b.loop(0, lanes, 1, [&](Index lane) {
      b.loop(0, runs, 1, [&](Index run) {
        copyFrom({lane, lane, run}, source.kStride, copy.kStride, k);
      });
    });
    return copy;
  }

  b.loop(0, runs, 1, [&](Index run) {
    Pointer from = source.getAddress(b, {0, 0, run});
    Pointer to = copy.getAddress(b, {0, 0, run});
    if (alongK) {
      Index apart = b.mul(runs, k);
      if (!laneStride.is(1) || source.kStride.is(1) ||
          !mve::transpose(b, unit, {from, source.kStride}, {to, apart}, k,
                          lanes))
        b.loop(0, lanes, 1, [&](Index lane) {
          copyFrom({lane, lane, run}, source.kStride, 1, k);
        });
    } else if (laneStride.is(1) || !source.kStride.is(1) ||
               !mve::transpose(b, unit, {from, laneStride}, {to, lanes}, lanes,
                               k)) {
      b.loop(0, k, 1,
             [&](Index k) { copyFrom({0, 0, run, k}, laneStride, 1, lanes); });
    }
  });
  return copy;
}
