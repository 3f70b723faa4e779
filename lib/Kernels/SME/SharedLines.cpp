// Packs a convolution's input once for all rows of its filter.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SharedLines.h"

#include "Transposer.h"

#include <numeric>

using namespace armature;
using namespace armature::sme;

/// Whether all strides are known, and all sizes but the outermost.
static bool isStatic(const Axes &axes) {
  return llvm::all_of(llvm::enumerate(axes.getAxes()), [](auto axis) {
    return axis.value().stride.getConstantOr(0) > 0 &&
           (axis.index() == 0 || axis.value().size.getConstantOr(0) > 0);
  });
}

std::optional<SharedLines> SharedLines::find(const MatrixUnit &unit,
                                             const Product &whole) {
  const Operand &image = whole.lhs;
  int64_t outerK = whole.outerK.getConstantOr(0), k = whole.k.getConstantOr(0);
  if (image.mAxes.isLinear() || !image.kStride.is(1) || outerK < 2 || k == 0 ||
      !isStatic(image.mAxes) || !isStatic(image.outerKAxes))
    return std::nullopt;

  ArrayRef<Axes::Axis> pixels = image.mAxes.getAxes();
  ArrayRef<Axes::Axis> filter = image.outerKAxes.getAxes();
  const Axes::Axis &vertical = pixels.drop_back().back();
  SharedLines lines;
  lines.width = pixels.back().size.getConstant();
  if (pixels.size() > 2)
    lines.imagePixels = vertical.size.getConstant() * lines.width;
  lines.lineStride = vertical.stride.getConstant();
  lines.steps = llvm::divideCeilSigned(k, unit.kGroup);
  lines.alignment = unit.getExpectedWords();
  for (const Axes::Axis &axis : filter.drop_front())
    lines.planesPerPhase *= axis.size.getConstant();
  lines.filterRows = outerK / lines.planesPerPhase;
  int64_t rowStride = filter.front().stride.getConstant();
  // Filter rows that are `phases` apart are a whole number of lines apart.
  int64_t common = std::gcd(lines.lineStride, rowStride);
  lines.phases = lines.lineStride / common;
  lines.shift = rowStride / common;
  return lines.phases < lines.filterRows ? std::optional(lines) : std::nullopt;
}

double SharedLines::estimateCycles(const MatrixUnit &unit,
                                   int64_t pixels) const {
  double cycles = 0;
  for (int64_t phase : llvm::seq(phases))
    cycles += Transposer::estimateCycles(unit, pixels + getExtraPixels(phase),
                                         steps * unit.kGroup,
                                         /*storesApart=*/true);
  return cycles * double(planesPerPhase);
}

Panel SharedLines::pack(KernelBuilder &b, const MatrixUnit &unit,
                        const Panel &panel, Pointer scratch,
                        int64_t mostPixels) const {
  int64_t pitch = getPitch(mostPixels), plane = steps * pitch * unit.kGroup;
  // The outer K counts, outermost first: the rows of a phase, which shift
  // within a plane; the phases; and the filter's other axes.
  Axes outerK({{0, shift * width * unit.kGroup},
               {phases, planesPerPhase * plane},
               {planesPerPhase, plane}});
  Panel copy =
      describeCopy(panel, Layout::Words, scratch, unit.kGroup, outerK, pitch);

  // The first position of the outer K that reads a plane fills it.
  b.loop(0, phases * planesPerPhase, 1, [&](Index run) {
    Index laterRows =
        b.div(b.sub(filterRows - 1, b.div(run, planesPerPhase)), phases);
    Panel from = panel, to = copy;
    from.lanes = b.add(panel.lanes, b.mul(laterRows, shift * width));
    from.outerK = 1;
    from.operand.base = panel.getAddress(b, 0, run);
    from.operand.outerKAxes = Axes();
    from.operand.mAxes =
        Axes({{0, lineStride}, panel.operand.mAxes.getAxes().back()});
    to.operand.base = copy.getAddress(b, 0, run);
    transposePanel(b, unit, from, to);
  });
  return copy;
}
