// Packs blocks of an operand for outer products, at run time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Packing.h"

#include "Transposer.h"
#include "armature/Kernels/Chunks.h"

using namespace armature;
using namespace armature::sme;

Panel sme::describeCopy(Panel panel, Layout layout, Pointer scratch,
                        Index laneStride, Axes outerK, Index kStride) {
  Operand copy;
  copy.base = scratch;
  copy.isUnsigned = panel.operand.isUnsigned;
  copy.nStride = laneStride;
  copy.outerKAxes = std::move(outerK);
  copy.kStride = kStride;
  panel.operand = copy;
  panel.layout = layout;
  return panel;
}

Panel sme::describeStrips(KernelBuilder &b, const MatrixUnit &unit,
                          const Panel &panel, Pointer scratch) {
  Index paddedK = b.roundUp(panel.k, stepsPerTrip * unit.kGroup);
  return describeCopy(panel, Layout::Strips, scratch,
                      b.mul(paddedK, panel.outerK),
                      Axes(b.mul(paddedK, unit.words)), unit.words);
}

void sme::forEachPiece(KernelBuilder &b, Index first, Index count, Index period,
                       function_ref<void(Index, Index)> body) {
  b.loop(b.sub(0, b.rem(first, period)), count, period, [&](Index start) {
    Index begin = b.max(start, 0);
    body(begin, b.sub(b.min(b.add(start, period), count), begin));
  });
}

void sme::transposePanel(KernelBuilder &b, const MatrixUnit &unit,
                         const Panel &from, const Panel &to) {
  const Axes &rows = from.operand.mAxes;
  Index stride = from.isLeft ? rows.getStride() : from.operand.nStride;
  Transposer transposer(b, unit);
  auto transpose = [&](Index lane, Index count, Index run) {
    transposer.forEachChunk(from.k, [&](const Transposer::Chunk &chunk) {
      Index k = b.mul(chunk.first, unit.kGroup);
      auto load = [&](Index row, Index length) {
        transposer.loadRows(chunk, from.getAddress(b, b.add(lane, row), run, k),
                            stride, length, row);
      };
      // Pixels are evenly spaced only within a line of the image.
      if (rows.isLinear())
        load(0, count);
      else
        forEachPiece(b, b.add(rows.getFirst(), lane), count,
                     rows.getAxes().back().size, load);
      Pointer target = to.getAddress(b, lane, run, k);
      if (to.layout == Layout::Strips)
        transposer.storeStrip(chunk, target);
      else
        transposer.storeApart(chunk, target, to.operand.kStride, count);
    });
  };
  Chunks{from.lanes, unit.words}.forEachAlike(b, [&](Index lane, Index count) {
    b.loop(0, from.outerK, 1, [&](Index run) { transpose(lane, count, run); });
  });
}

void sme::negatePadding(KernelBuilder &b, const MatrixUnit &unit,
                        const Panel &strips) {
  const VectorUnit &vectors = unit.getVectors();
  VectorType words = vectors.getVectorType(b.getI32Type());
  b.ifThen(b.less(0, b.rem(strips.k, unit.kGroup)), [&] {
    Value sign = b.integer(words, INT32_MIN);
    b.loop(0, strips.outerK, 1, [&](Index run) {
      b.loop(0, strips.lanes, unit.words, [&](Index lane) {
        Pointer last = strips.getAddress(b, lane, run, b.sub(strips.k, 1));
        last.element = words.getElementType();
        vectors.store(
            b, arith::OrIOp::create(b, vectors.load(b, words, last), sign),
            last);
      });
    });
  });
}

void sme::copyPanel(KernelBuilder &b, const MatrixUnit &unit, const Panel &from,
                    const Panel &to) {
  constexpr unsigned strips = 4;
  const VectorUnit &vectors = unit.getVectors();
  b.loop(0, from.lanes, b.mul(unit.words, strips), [&](Index first) {
    forEachStep(b, unit, Stream{from, first, strips}, [&](const Step &step) {
      for (auto [i, words] : llvm::enumerate(step.get(0))) {
        Index lane = b.add(first, b.mul(unit.words, unsigned(i)));
        Index elements = b.mul(b.sub(from.lanes, lane), unit.kGroup);
        vectors.store(b, words, to.getAddress(b, lane, step.run, step.k),
                      vectors.getFirstLanes(b, unit.operandType, elements));
      }
    });
  });
}
