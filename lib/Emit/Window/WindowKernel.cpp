// The loops around the blocks of a depthwise convolution or pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WindowKernel.h"

#include "armature/Emit/BodyVectorizer.h"

using namespace armature;

/// The whole window is unrolled, so a larger one is left to a looping kernel.
constexpr int64_t maxTaps = 64;

/// The outputs along the innermost axis, whose windows are evenly spaced.
static Index getLineLength(const Product &product) {
  const Axes &rows = product.lhs.rows;
  return rows.isLinear() ? product.rows : rows.getAxes().back().size;
}

Presentations WindowKernel::getPresentations(const Product &whole) const {
  Presentations presentations;
  if (whole.rhs && whole.rhs->isConstant && !whole.rhs->columnStride.is(0))
    presentations.rhs = {Presentation::Packed, {getType().getNumElements(), 1}};
  return presentations;
}

Value WindowKernel::loadTap(KernelBuilder &b, const Factor &factor,
                            Pointer tap) const {
  VectorType stored = getType().clone(factor.getElementType());
  return factor.columnStride.is(0)
             ? unit->loadBroadcast(b, stored, tap)
             : unit->loadStrided(b, stored, tap, factor.columnStride);
}

void WindowKernel::emitLine(KernelBuilder &b, const Product &product,
                            const Columns &columns, Index line) {
  const Factor &input = product.lhs;
  Index length = getLineLength(product);
  Index offset = b.mul(columns.first, input.columnStride);
  if (!input.rows.isLinear())
    offset = b.add(offset,
                   Axes(input.rows.getAxes().drop_back()).getOffset(b, line));
  Pointer inputs = b.advance(input.base, offset);
  Index firstRow = b.mul(line, length);
  auto emitAt = [&](Index first, int64_t outputs) {
    emitBlock(b, product, columns,
              {b.advance(inputs, b.mul(first, input.rows.getStride())),
               b.add(firstRow, first), outputs});
  };

  // Blocks of even size leave the smallest remainder.
  int64_t outputs = llvm::divideCeilSigned(
      estimate(length),
      llvm::divideCeilSigned(estimate(length), getMaxOutputs()));
  Index whole = b.roundDown(length, outputs);
  b.loop(0, whole, outputs, [&](Index first) { emitAt(first, outputs); });
  if (!length.isConstant())
    b.loop(whole, length, 1, [&](Index first) { emitAt(first, 1); });
  else if (int64_t rest = length.getConstant() % outputs)
    emitAt(whole, rest);
}

/// How many lines each strip covers before the next: few enough that the cache
/// still holds them then, and enough to repay loading the weights. 0 for all.
Index WindowKernel::getBandLines(const Product &product) const {
  constexpr int64_t leastOutputs = 32;
  int64_t cache = unit->getTarget().getTuning().l1Bytes;
  if (cache == 0 || product.lhs.rows.isLinear())
    return 0;
  int64_t length = estimate(getLineLength(product));
  int64_t lineBytes = length * estimate(product.columns) *
                      (getByteSize(product.lhs.getElementType()) +
                       getByteSize(product.ends.finish.output.base.element));
  return std::max(cache / 2 / lineBytes,
                  llvm::divideCeilSigned(leastOutputs, length));
}

void WindowKernel::multiply(KernelBuilder &b, const Product &product) {
  int64_t lanes = getType().getNumElements();
  Index whole = b.roundDown(product.columns, lanes);
  Index lines = product.lhs.rows.isLinear()
                    ? 1
                    : b.div(product.rows, getLineLength(product));
  auto emitBand = [&](Index first, Index end) {
    b.loop(0, whole, lanes, [&](Index column) {
      Columns columns{getType(), column, {}};
      beginColumns(b, product, columns);
      b.loop(first, end, 1,
             [&](Index line) { emitLine(b, product, columns, line); });
    });
  };
  Index band = getBandLines(product);
  if (band.is(0) || estimate(lines) <= band.getConstant())
    emitBand(0, lines);
  else
    b.loop(0, lines, band, [&](Index first) {
      emitBand(first, b.min(b.add(first, band), lines));
    });

  Index rest = b.sub(product.columns, whole);
  b.ifThen(b.less(0, rest), [&] {
    tail->multiply(
        b, product.slice(b, {0, whole},
                         {product.rows, rest, product.runs, product.depth}));
  });
}

void armature::addWindowKernels(const KernelQuery &query,
                                MicroKernels &kernels) {
  const Product &product = query.product;
  int64_t taps = product.runs.getConstantOr(0) * product.depth.getConstantOr(0);
  if (product.isDense() || query.mayBeStreaming || taps == 0 ||
      taps > maxTaps || product.rows.is(0) || getLineLength(product).is(0) ||
      product.columns.is(0))
    return;
  // NEON folds the taps' offsets into its loads, and cores have as many of its
  // pipes as make up for SVE vectors of up to twice the length.
  auto unit = VectorUnit::createFixed(query.target, query.strictFp);
  if (!unit || !unit->supports(product.accumulator) ||
      query.target.getTuning().vectorBits > 2 * unit->getTraits().expectedBits)
    return;
  if (Block *finish = product.ends.finish.body;
      finish && !canVectorizeBody(*unit, *finish))
    return;
  auto create = query.target.getVectorISA() == VectorISA::MVE
                    ? createZigzagKernel
                    : createSlidingKernel;
  std::unique_ptr<WindowKernel> kernel = create(query, std::move(unit));
  if (estimate(product.columns) >= kernel->getType().getNumElements())
    kernels.push_back(std::move(kernel));
}
