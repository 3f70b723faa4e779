// Joins the pixels of a line, for the window kernels of NEON and MVE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "JoinedPixels.h"

#include "WindowKernel.h"

using namespace armature;

static bool isShared(const Matrix &matrix) {
  return matrix.variesByColumn() && !matrix.variesByRow();
}

std::optional<Product> armature::joinPixels(const Product &product,
                                            int64_t lanes) {
  // So many pixels repay the tables, and so many lines the loads of weights.
  constexpr int64_t fewestPixels = 128, fewestLines = 4;
  // The tables stay small beside any stack.
  constexpr int64_t largestTable = 512;
  const Axes &rows = product.lhs.rows;
  int64_t channels = product.columns.getConstantOr(0);
  if (rows.isLinear() || !product.rows.isConstant() || channels == 0 ||
      !rows.getStride().is(channels) || !product.lhs.columnStride.is(1))
    return std::nullopt;
  ArrayRef<Axes::Axis> axes = rows.getAxes();
  int64_t pixels = axes.consume_back().size.getConstantOr(0);
  int64_t taps = product.runs.getConstant() * product.depth.getConstant();
  auto countVectors = [&](int64_t elements) {
    return llvm::divideCeilSigned(elements, lanes);
  };
  if (product.rows.getConstant() < fewestPixels || pixels * channels < lanes ||
      axes.back().size.getConstantOr(0) < fewestLines ||
      countVectors(pixels * channels) * 6 >
          pixels * countVectors(channels) * 5 ||
      taps * (channels + lanes) > largestTable)
    return std::nullopt;

  Product joined = product;
  for (Matrix *matrix : listMatrices(joined.ends)) {
    if (!matrix->variesByRow())
      continue;
    if (!matrix->columnStride.is(1) || !matrix->rowStride.is(channels))
      return std::nullopt;
    matrix->rowStride = pixels * channels;
  }
  joined.rows = product.rows.getConstant() / pixels;
  joined.columns = pixels * channels;
  joined.lhs.rows = Axes(axes);
  return joined;
}

void armature::repeatChannels(KernelBuilder &b, Product &joined,
                              int64_t channels, int64_t lanes) {
  int64_t pitch = channels + lanes - 1;
  auto repeat = [&](Pointer from, Index stride, Pointer to) {
    b.loop(0, channels, 1, [&](Index channel) {
      Value element = b.load(b.advance(from, b.mul(channel, stride)));
      b.loop(channel, pitch, channels,
             [&](Index place) { b.store(element, b.advance(to, place)); });
    });
  };
  for (Matrix *matrix : listMatrices(joined.ends)) {
    if (!isShared(*matrix))
      continue;
    Pointer table = b.allocate(matrix->base.element, pitch);
    repeat(matrix->base, matrix->columnStride, table);
    *matrix = {table, 0, 1};
  }
  if (!hasChannelWeights(joined))
    return;

  Factor table, &weights = *joined.rhs;
  int64_t depth = joined.depth.getConstant();
  table.base = b.allocate(weights.getElementType(),
                          joined.runs.getConstant() * depth * pitch);
  table.isUnsigned = weights.isUnsigned;
  table.columnStride = 1;
  table.depthStride = pitch;
  table.runs = Axes(Index(depth * pitch));
  b.loop(0, joined.runs, 1, [&](Index run) {
    b.loop(0, depth, 1, [&](Index k) {
      Pointer from = weights.getAddress(b, {0, 0, run, k});
      repeat(from, weights.columnStride, table.getAddress(b, {0, 0, run, k}));
    });
  });
  weights = table;
}

Product armature::alignChannels(KernelBuilder &b, Product joined,
                                int64_t channels, Index column) {
  Index back = b.sub(b.rem(column, channels), column);
  for (Matrix *matrix : listMatrices(joined.ends))
    if (isShared(*matrix))
      matrix->base = b.advance(matrix->base, back);
  if (hasChannelWeights(joined))
    joined.rhs->base = b.advance(joined.rhs->base, back);
  return joined;
}
