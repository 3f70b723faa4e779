// The offsets of a convolution's pixels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PixelTable.h"

using namespace armature;
using namespace armature::sme;

PixelTable::PixelTable(KernelBuilder &b, const MatrixUnit &unit,
                       const Operand &image, Index rows)
    : elementBytes(getByteSize(image.getElementType())) {
  constexpr int64_t longest = 256;
  Index pixels = 1;
  for (const Axes::Axis &axis : image.mAxes.getAxes().drop_front())
    pixels = b.mul(pixels, axis.size);
  if (pixels.getConstantOr(longest + 1) <=
      std::min(longest, estimate(rows) - unit.getExpectedWords()))
    period = pixels.getConstant();
  table = b.allocate(b.getIndexType(), period + MatrixUnit::maxWords);
  if (period)
    fill(b, image.mAxes, 0, b.add(unit.words, period));
}

PixelTable::Strip PixelTable::getStrip(KernelBuilder &b, const Axes &rows,
                                       Index first, Index count) const {
  if (!period) {
    fill(b, rows, first, count);
    return {table, 0};
  }
  Index pixel = b.add(rows.getFirst(), first);
  return {b.advance(table, b.rem(pixel, period)),
          b.mul(b.div(pixel, period), rows.getAxes().front().stride)};
}

void PixelTable::fill(KernelBuilder &b, const Axes &rows, Index first,
                      Index count) const {
  Index lineLength = rows.getAxes().back().size;
  Index skipped = b.rem(b.add(rows.getFirst(), first), lineLength);
  Index stride = b.mul(rows.getStride(), elementBytes);
  b.loop(b.sub(0, skipped), count, lineLength, [&](Index line) {
    Index begin = b.max(line, 0), end = b.min(b.add(line, lineLength), count);
    Value init =
        b.get(b.mul(rows.getOffset(b, b.add(first, begin)), elementBytes));
    b.loop(begin, end, 1, init, [&](Index pixel, ValueRange offset) {
      b.store(offset.front(), b.advance(table, pixel));
      return Values{b.get(b.add(offset.front(), stride))};
    });
  });
}
