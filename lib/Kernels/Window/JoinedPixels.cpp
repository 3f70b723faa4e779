// Joins the pixels of a line into one row, so that few channels fill vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "JoinedPixels.h"

#include "armature/Kernels/Copies.h"

using namespace armature;

static bool needsTable(const Matrix &matrix) {
  return matrix.variesByColumn() && !matrix.variesByRow();
}

static bool hasChannelWeights(const Product &product) {
  return product.rhs && !product.rhs->nStride.is(0);
}

bool armature::canJoinPixels(Product product) {
  int64_t channels = product.n.getConstantOr(0);
  auto isJoined = [&](Index mStride, Index nStride) {
    return mStride.is(channels) && nStride.is(1);
  };
  return channels > 0 && !product.border &&
         product.acc.epilogue.output.variesByRow() &&
         isJoined(product.lhs.mAxes.getStride(), product.lhs.nStride) &&
         (!hasChannelWeights(product) ||
          (estimate(product.outerK) * estimate(product.k) > 0 &&
           product.outerK.isConstant() && product.k.isConstant())) &&
         llvm::all_of(product.acc.listMatrices(), [&](const Matrix *matrix) {
           return !matrix->variesByRow() ||
                  isJoined(matrix->mStride, matrix->nStride);
         });
}

Product armature::joinPixels(KernelBuilder &b, Product product, Index pixels) {
  product.m = b.div(product.m, pixels);
  product.n = b.mul(product.n, pixels);
  Axes &rows = product.lhs.mAxes;
  rows = rows.isLinear() ? Axes(product.n) : Axes(rows.getAxes().drop_back());
  for (Matrix *matrix : product.acc.listMatrices())
    if (matrix->variesByRow())
      matrix->mStride = product.n;
  return product;
}

SmallVector<Type> armature::listTables(Product product) {
  SmallVector<Type> elements;
  if (hasChannelWeights(product))
    elements.append(product.outerK.getConstant() * product.k.getConstant(),
                    product.rhs->getElementType());
  for (const Matrix *matrix : product.acc.listMatrices())
    if (needsTable(*matrix))
      elements.push_back(matrix->base.element);
  return elements;
}

void armature::buildTables(KernelBuilder &b, const VectorUnit &unit,
                           Product &joined, int64_t channels, Index length,
                           int64_t pitch) {
  for (Matrix *matrix : joined.acc.listMatrices()) {
    if (!needsTable(*matrix))
      continue;
    Pointer table = b.allocate(matrix->base.element, pitch);
    repeatLine(b, unit, {matrix->base, matrix->nStride}, channels, table,
               length);
    *matrix = {table, 0, 1};
  }
  if (!hasChannelWeights(joined))
    return;

  Operand table, &weights = *joined.rhs;
  int64_t runPitch = joined.k.getConstant() * pitch;
  table.base = b.allocate(weights.getElementType(),
                          joined.outerK.getConstant() * runPitch);
  table.isUnsigned = weights.isUnsigned;
  table.nStride = 1;
  table.kStride = pitch;
  table.outerKAxes = Axes(Index(runPitch));
  b.loop(0, joined.outerK, 1, [&](Index run) {
    b.loop(0, joined.k, 1, [&](Index k) {
      Pointer from = weights.getAddress(b, {0, 0, run, k});
      repeatLine(b, unit, {from, weights.nStride}, channels,
                 table.getAddress(b, {0, 0, run, k}), length);
    });
  });
  weights = table;
}
