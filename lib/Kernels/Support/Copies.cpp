// Copies parts of a contraction's operands to scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Copies.h"

#include "../MVE/Gathers.h"
#include "armature/Kernels/Chunks.h"

using namespace armature;

static unsigned getUnroll(const VectorUnit &unit) {
  return unit.getTraits().hardwareLoops ? 1 : 4;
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
  StripOptions options{getUnroll(unit), from.stride.is(1) && to.stride.is(1)};
  unit.forEachVector(b, type, count, options, [&](const Columns &part) {
    Pointer source = b.advance(from.first, b.mul(part.first, from.stride));
    Value elements = unit.loadStrided(b, type.clone(source.element), source,
                                      from.stride, part.active);
    elements = convertElements(b, elements, to.first.element, isUnsigned);
    Pointer target = b.advance(to.first, b.mul(part.first, to.stride));
    unit.storeStrided(b, elements, target, to.stride, part.active);
  });
}

void armature::fillLine(KernelBuilder &b, const VectorUnit &unit, Value element,
                        Pointer to, Index count) {
  VectorType type = unit.getVectorType(to.element);
  Value elements = splat(b, type, element);
  unit.forEachVector(b, type, count, {getUnroll(unit), true}, [&](auto part) {
    unit.store(b, elements, b.advance(to, part.first), part.active);
  });
}

void armature::repeatLine(KernelBuilder &b, const VectorUnit &unit,
                          const Line &from, int64_t period, Pointer to,
                          Index length) {
  Chunks{length, period}.forEach(b, [&](Index first, Index count) {
    copyLine(b, unit, from, {b.advance(to, first)}, count);
  });
}

Operand armature::describeCopy(KernelBuilder &b, const Product &block,
                               Side side, Packing::Form form, Pointer scratch) {
  bool left = side == Side::Left;
  const Operand &source = block.get(side);
  bool alongK = form == Packing::KContiguous;
  Index laneStride = alongK ? b.mul(block.outerK, block.k) : 1;

  Operand copy;
  copy.base = scratch;
  copy.isUnsigned =
      source.isUnsigned && isa<IntegerType>(scratch.element) &&
      (scratch.element == source.getElementType() || (!left && block.encoding));
  copy.kStride = alongK ? 1 : block.getLanes(side);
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
  const Operand &source = block.get(side);
  Index lanes = block.getLanes(side), laneStride = block.getLaneStride(side);
  bool alongK = form == Packing::KContiguous;
  Operand copy = describeCopy(b, block, side, form, scratch);

  Index runs = block.outerK, k = block.k;
  bool isLinear = source.mAxes.isLinear() && source.outerKAxes.isLinear();
  if (block.hasJoinedRuns(side)) {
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
