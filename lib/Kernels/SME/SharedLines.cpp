// Packs a convolution's input once for all rows of its filter.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedLines.h"

#include "Transposer.h"

#include <numeric>

using namespace armature;
using namespace armature::sme;

using llvm::divideCeilSigned;

/// Instructions for each access, with its share of the arithmetic around it,
/// for each step of a strip, and for each time that the tiles are filled.
constexpr double accessCost = 1.4, stripCost = 0.65, fillCost = 8;

static double getLoadCostPerLane(int64_t steps, int64_t words) {
  return steps <= words
             ? accessCost
             : (1 + accessCost) * double(divideCeilSigned(steps, 4 * words));
}

double SharedLines::getPackingCost(int64_t words) const {
  double cost = 0;
  for (int64_t phase : llvm::seq(phases)) {
    int64_t lines = blockLines + getExtraLines(phase);
    int64_t fills = width > words ? lines * divideCeilSigned(width, words)
                                  : divideCeilSigned(lines, words / width);
    cost += double(lines * width) * getLoadCostPerLane(steps, words) +
            double(fills) *
                ((hasWholeVectors ? stripCost : accessCost) * double(steps) +
                 fillCost);
  }
  return cost * double(planesPerPhase);
}

/// Whether all strides are known, and all sizes but the outermost.
static bool isStatic(const Axes &axes) {
  return llvm::all_of(llvm::enumerate(axes.getAxes()), [](auto axis) {
    return axis.value().stride.getConstantOr(0) > 0 &&
           (axis.index() == 0 || axis.value().size.isConstant());
  });
}

std::optional<SharedLines>
SharedLines::plan(const MatrixUnit &unit, const Product &whole, int64_t room) {
  const Operand &operand = whole.lhs;
  int64_t runs = whole.outerK.getConstantOr(0),
          depth = whole.k.getConstantOr(0);
  if (operand.mAxes.isLinear() || !isStatic(operand.mAxes) || runs == 0 ||
      depth == 0 || (runs > 1 && !isStatic(operand.outerKAxes)) ||
      whole.m.is(0))
    return std::nullopt;

  ArrayRef<Axes::Axis> pixels = operand.mAxes.getAxes();
  const Axes::Axis &vertical = pixels.drop_back().back();
  SharedLines lines;
  lines.width = pixels.back().size.getConstant();
  lines.lineStride = vertical.stride.getConstant();
  lines.steps = divideCeilSigned(depth, unit.group);
  lines.planesPerPhase = runs;
  lines.hasWholeVectors = lines.width % unit.getExpectedWords() == 0;
  if (runs > 1) {
    // Each phase is a copy of the packing code.
    constexpr int64_t mostPhases = 4;
    ArrayRef<Axes::Axis> axes = operand.outerKAxes.getAxes();
    int64_t inner = 1, stride = axes.front().stride.getConstant();
    for (const Axes::Axis &axis : axes.drop_front())
      inner *= axis.size.getConstant();
    int64_t common = std::gcd(lines.lineStride, stride);
    int64_t phases = lines.lineStride / common;
    if (phases < runs / inner && phases <= mostPhases) {
      lines.sharingRuns = runs / inner;
      lines.planesPerPhase = inner;
      lines.phases = phases;
      lines.shift = stride / common;
    }
  }

  // Costs are for one row of the product. Strips take a table of offsets, and
  // their inner loop takes fewer loads unless there are few columns.
  int64_t words = unit.getExpectedWords();
  int64_t vectors = divideCeilSigned(estimate(whole.n), words);
  auto stepsPerRow = double(runs * lines.steps) / double(words);
  double multiplyCost = 1.3 * stepsPerRow * double(vectors);
  constexpr double tableCost = 3, offsetCost = 0.2, slowerLoop = 1.14,
                   blockCost = 80;
  double best = multiplyCost + tableCost + stripCost * stepsPerRow +
                double(runs) * (getLoadCostPerLane(lines.steps, words) +
                                offsetCost + fillCost / double(words));
  if (vectors > 1 && !lines.hasWholeVectors)
    multiplyCost *= slowerLoop;

  // A block stays within one image.
  bool hasImages = pixels.size() > 2;
  int64_t height = hasImages ? vertical.size.getConstant()
                             : divideCeilSigned(estimate(whole.m), lines.width);
  std::optional<SharedLines> chosen;
  for (lines.blockLines = 1;
       lines.blockLines <= height && lines.getScratchWords() <= room;
       ++lines.blockLines) {
    if (hasImages && height % lines.blockLines != 0)
      continue;
    // A shorter last block counts in full, as it has no unrolled code.
    auto paddedRows = double(llvm::alignTo(lines.getBlockRows(), words));
    double cost =
        (blockCost + lines.getPackingCost(words) + multiplyCost * paddedRows) *
        double(divideCeilSigned(height, lines.blockLines)) /
        double(height * lines.width);
    if (cost < best) {
      best = cost;
      chosen = lines;
    }
  }
  return chosen;
}

Operand SharedLines::describe(const MatrixUnit &unit, const Panel &panel,
                              Pointer scratch) const {
  bool inStrips = getLayout(unit) == Layout::Strips;
  int64_t plane = getPlaneWords() * unit.group;
  int64_t lane = (inStrips ? getPaddedSteps() : 1) * unit.group;
  SmallVector<Axes::Axis> runs;
  if (sharingRuns > 1)
    runs.push_back({0, shift * width * lane});
  if (phases > 1)
    runs.push_back({phases, planesPerPhase * plane});
  if (planesPerPhase > 1)
    runs.push_back({planesPerPhase, plane});
  return panel.describeCopy(scratch, lane, Axes(runs),
                            inStrips ? unit.words : getPlaneLanes());
}

void SharedLines::pack(KernelBuilder &b, const MatrixUnit &unit,
                       const Panel &panel, Pointer scratch) const {
  Operand packed = describe(unit, panel, scratch);
  for (int64_t phase : llvm::seq(phases)) {
    Index lines = b.add(b.div(panel.lanes, width), getExtraLines(phase));
    b.loop(phase * planesPerPhase, (phase + 1) * planesPerPhase, 1,
           [&](Index run) {
             packPlane(b, unit, panel, panel.operand.getAddress(b, {0, 0, run}),
                       lines, packed.getAddress(b, {0, 0, run}));
           });
  }
}

void SharedLines::packPlane(KernelBuilder &b, const MatrixUnit &unit,
                            const Panel &panel, Pointer source, Index lines,
                            Pointer plane) const {
  Transposer transposer(b, unit);
  Index pixelStride = panel.operand.mAxes.getStride();
  Stride pixels(b, b.mul(pixelStride, getByteSize(source.element)));
  Stride columns(b, getPlaneLanes());
  plane.element = unit.sumType.getElementType();
  bool inStrips = getLayout(unit) == Layout::Strips;

  // Transposes `length` pixels from `pixel` on, in each of `count` lines.
  auto transpose = [&](Index line, int64_t count, Index pixel, Index length) {
    Pointer first = b.advance(
        source, b.add(b.mul(line, lineStride), b.mul(pixel, pixelStride)));
    Pointer lanes = b.advance(plane, b.mul(b.add(b.mul(line, width), pixel),
                                           inStrips ? getPaddedSteps() : 1));
    transposer.forEachChunk(panel.depth, [&](const Transposer::Chunk &chunk) {
      for (int64_t i : llvm::seq(count))
        transposer.loadRows(
            b.advance(asBytes(b, b.advance(first, i * lineStride)),
                      chunk.offset),
            pixels, length, chunk.mask, i * width);
      if (inStrips)
        return transposer.storeStrip(
            chunk, b.advance(lanes, b.mul(chunk.first, unit.words)));
      transposer.storeApart(
          chunk, b.advance(lanes, b.mul(chunk.first, getPlaneLanes())), columns,
          b.mul(length, count));
    });
  };

  // Short lines share the tiles.
  Index done = 0;
  if (int64_t together = unit.words.getConstantOr(0) / width; together > 1) {
    done = lines.isConstant() ? lines : b.roundDown(lines, together);
    Chunks{done, together, lines.isConstant() ? std::nullopt : std::optional(0)}
        .forEach(b, [&](Index line, Index count) {
          transpose(line, count.getConstant(), 0, width);
        });
  }
  b.loop(done, lines, 1, [&](Index line) {
    Chunks{width, unit.words}.forEach(b, [&](Index pixel, Index length) {
      transpose(line, 1, pixel, length);
    });
  });
}
