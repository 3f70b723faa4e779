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
  const Axes &rows = product.lhs.mAxes;
  int64_t channels = product.n.getConstantOr(0);
  if (rows.isLinear() || !product.m.isConstant() || channels == 0 ||
      !rows.getStride().is(channels) || !product.lhs.nStride.is(1))
    return std::nullopt;
  ArrayRef<Axes::Axis> axes = rows.getAxes();
  int64_t pixels = axes.consume_back().size.getConstantOr(0);
  int64_t taps = product.outerK.getConstant() * product.k.getConstant();
  auto countVectors = [&](int64_t elements) {
    return llvm::divideCeilSigned(elements, lanes);
  };
  if (product.m.getConstant() < fewestPixels || pixels * channels < lanes ||
      axes.back().size.getConstantOr(0) < fewestLines ||
      countVectors(pixels * channels) * 6 >
          pixels * countVectors(channels) * 5 ||
      taps * (channels + lanes) > largestTable)
    return std::nullopt;

  Product joined = product;
  for (Matrix *matrix : listMatrices(joined.acc)) {
    if (!matrix->variesByRow())
      continue;
    if (!matrix->nStride.is(1) || !matrix->mStride.is(channels))
      return std::nullopt;
    matrix->mStride = pixels * channels;
  }
  joined.m = product.m.getConstant() / pixels;
  joined.n = pixels * channels;
  joined.lhs.mAxes = Axes(axes);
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
  for (Matrix *matrix : listMatrices(joined.acc)) {
    if (!isShared(*matrix))
      continue;
    Pointer table = b.allocate(matrix->base.element, pitch);
    repeat(matrix->base, matrix->nStride, table);
    *matrix = {table, 0, 1};
  }
  if (!hasChannelWeights(joined))
    return;

  Operand table, &weights = *joined.rhs;
  int64_t depth = joined.k.getConstant();
  table.base = b.allocate(weights.getElementType(),
                          joined.outerK.getConstant() * depth * pitch);
  table.isUnsigned = weights.isUnsigned;
  table.nStride = 1;
  table.kStride = pitch;
  table.outerKAxes = Axes(Index(depth * pitch));
  b.loop(0, joined.outerK, 1, [&](Index run) {
    b.loop(0, depth, 1, [&](Index k) {
      Pointer from = weights.getAddress(b, {0, 0, run, k});
      repeat(from, weights.nStride, table.getAddress(b, {0, 0, run, k}));
    });
  });
  weights = table;
}

Product armature::alignChannels(KernelBuilder &b, Product joined,
                                int64_t channels, Index column) {
  Index back = b.sub(b.rem(column, channels), column);
  for (Matrix *matrix : listMatrices(joined.acc))
    if (isShared(*matrix))
      matrix->base = b.advance(matrix->base, back);
  if (hasChannelWeights(joined))
    joined.rhs->base = b.advance(joined.rhs->base, back);
  return joined;
}
