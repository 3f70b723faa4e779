// The loops around the blocks of a depthwise convolution or pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WindowKernel.h"

#include "JoinedPixels.h"
#include "armature/Kernels/BodyVectorizer.h"

using namespace armature;

SmallVector<Matrix *> armature::listMatrices(Ends &ends) {
  SmallVector<Matrix *> matrices;
  if (!ends.start.scalar)
    matrices.push_back(&ends.start.matrix);
  llvm::append_range(matrices, llvm::make_pointer_range(ends.finish.extras));
  matrices.push_back(&ends.finish.output);
  return matrices;
}

Index armature::getLineLength(const Product &product) {
  const Axes &rows = product.lhs.rows;
  return rows.isLinear() ? product.rows : rows.getAxes().back().size;
}

/// The steps from output to output and from tap to tap in a common unit, if one
/// is a small multiple of the other.
static std::optional<std::pair<int64_t, int64_t>> relateSteps(Index output,
                                                              Index tap) {
  constexpr int64_t widestStep = 4;
  for (int64_t ratio = 1; ratio <= widestStep; ++ratio) {
    if (output.isProductOf(tap, ratio))
      return std::pair(ratio, 1);
    if (tap.isProductOf(output, ratio))
      return std::pair(1, ratio);
  }
  return std::nullopt;
}

Product armature::orientWindow(Product product, bool strictFp) {
  const Factor &input = product.lhs;
  if ((strictFp && isa<FloatType>(product.accumulator)) ||
      !input.runs.isLinear() ||
      (product.rhs && !product.rhs->runs.isLinear()) ||
      relateSteps(input.rows.getStride(), input.depthStride) ||
      !relateSteps(input.rows.getStride(), input.runs.getStride()))
    return product;
  auto exchange = [](Factor &factor) {
    factor.depthStride =
        std::exchange(factor.runs, Axes(factor.depthStride)).getStride();
  };
  std::swap(product.runs, product.depth);
  exchange(product.lhs);
  if (product.rhs)
    exchange(*product.rhs);
  return product;
}

void armature::forEachBlockSize(
    KernelBuilder &b, Index length, int64_t size,
    function_ref<void(Index, Index, int64_t)> body) {
  Index whole = b.roundDown(length, size);
  body(0, whole, size);
  if (int64_t rest = length.getConstantOr(1) % size)
    body(whole, length, rest);
}

SmallVector<TapUse> armature::listTapUses(const Factor &input,
                                          ArrayRef<TapGroup> groups,
                                          int64_t outputs) {
  // Unrelated steps give every use a position of its own.
  std::pair<int64_t, int64_t> steps =
      relateSteps(input.rows.getStride(), input.depthStride)
          .value_or(std::pair(1, outputs));
  auto getInputs = [&](const TapUse &use) {
    const TapGroup &group = groups[use.group];
    return std::tuple(group.run,
                      use.output * steps.first + group.depth * steps.second,
                      group.size);
  };
  SmallVector<TapUse> uses;
  for (unsigned group = 0; group < groups.size(); ++group)
    for (int64_t output = 0; output < outputs; ++output)
      uses.push_back({group, output, false});
  llvm::sort(uses, [&](const TapUse &x, const TapUse &y) {
    return std::pair(getInputs(x), x.output) <
           std::pair(getInputs(y), y.output);
  });
  for (auto [before, use] : llvm::zip(uses, llvm::drop_begin(uses)))
    use.sharesInputs = getInputs(before) == getInputs(use);
  return uses;
}

/// Unless the columns are known, the kernel reads a whole vector of them.
Value WindowKernel::fitsSizes(KernelBuilder &b, const Product &whole) const {
  return whole.columns.isConstant() ? Value() : isPreferred(b, whole);
}

/// Columns that are known to be too few for a vector are masked, unless SVE can
/// do so at no cost.
Value WindowKernel::isPreferred(KernelBuilder &b, const Product &whole) const {
  if (joinedLanes ||
      (whole.columns.isConstant() && !unit->getTarget().has("sve")))
    return {};
  return b.lessOrEqual(getType().getNumElements(), whole.columns);
}

Presentations armature::presentContiguously(const Product &whole) {
  Presentations presentations;
  if (whole.rhs && whole.rhs->isConstant && !whole.rhs->columnStride.is(0) &&
      !whole.rhs->columnStride.is(1))
    presentations.rhs = {Presentation::Packed,
                         {whole.columns.getConstant(), 1}};
  return presentations;
}

Presentations WindowKernel::getPresentations(const Product &whole) const {
  Presentations presentations;
  if (!whole.rhs || !whole.rhs->isConstant || whole.rhs->columnStride.is(0))
    return presentations;
  // Run time may choose between this and SME2, so they must read them alike.
  if (unit->getTarget().has("sme2") || joinedLanes)
    return presentContiguously(whole);
  int64_t lanes = getType().getNumElements(), all = whole.columns.getConstant();
  presentations.rhs = {Presentation::Packed, {all % lanes ? all : lanes, 1}};
  return presentations;
}

Value WindowKernel::loadTap(KernelBuilder &b, const Factor &factor,
                            Pointer tap) const {
  VectorType type = getType().clone(factor.getElementType());
  if (factor.columnStride.is(0))
    return unit->loadBroadcast(b, type, tap);
  return unit->loadStrided(b, type, tap, factor.columnStride, columns.active);
}

void WindowKernel::storeSums(KernelBuilder &b, const Product &product,
                             const ColumnFinisher &finisher, Index row,
                             ValueRange sums) const {
  const Matrix &output = product.ends.finish.output;
  for (Value sum : sums) {
    Value elements = finisher.apply(b, row, sum);
    unit->storeStrided(b, elements, output.getAddress(b, row, columns.first),
                       output.columnStride, stored);
    row = b.add(row, 1);
  }
}

void WindowKernel::emitLine(KernelBuilder &b, const Product &product,
                            Index line, int64_t outputs) {
  const Factor &input = product.lhs;
  Index length = getLineLength(product);
  Index offset = b.mul(columns.first, input.columnStride);
  if (!input.rows.isLinear())
    offset = b.add(offset,
                   Axes(input.rows.getAxes().drop_back()).getOffset(b, line));
  Pointer inputs = b.advance(input.base, offset);
  Index firstRow = b.mul(line, length);
  forEachBlockSize(
      b, length, outputs, [&](Index begin, Index end, int64_t size) {
        b.loop(begin, end, size, [&](Index first) {
          emitBlock(b, product,
                    {b.advance(inputs, b.mul(first, input.rows.getStride())),
                     b.add(firstRow, first), size});
        });
      });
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

void WindowKernel::multiply(KernelBuilder &b, const Product &block) {
  VectorType type = getType();
  int64_t lanes = type.getNumElements();
  std::optional<Product> joined =
      joinedLanes ? joinPixels(block, joinedLanes) : std::nullopt;
  if (joined)
    repeatChannels(b, *joined, block.columns.getConstant(), lanes);
  Product product = orientWindow(joined.value_or(block), unit->isStrictFp());
  Index length = getLineLength(product);
  int64_t outputs = chooseOutputs(b, product, estimate(length));

  // The columns that are left over come first: a whole vector can be read
  // there, so only its store needs a mask.
  Index rest = b.rem(product.columns, lanes);
  auto emitBand = [&](Index first, Index end) {
    auto emitColumns = [&](Index column, const ActiveLanes &kept) {
      bool isShort = product.columns.getConstantOr(lanes) < lanes;
      columns = {type, column, isShort ? kept : ActiveLanes()};
      stored = kept;
      Product own = joined ? alignChannels(b, product,
                                           block.columns.getConstant(), column)
                           : product;
      beginColumns(b, own);
      b.loop(first, end, 1,
             [&](Index line) { emitLine(b, own, line, outputs); });
    };
    b.ifThen(b.less(0, rest),
             [&] { emitColumns(0, unit->getFirstLanes(b, type, rest)); });
    b.loop(rest, product.columns, lanes,
           [&](Index column) { emitColumns(column, {}); });
  };

  Index lines = product.lhs.rows.isLinear() ? 1 : b.div(product.rows, length);
  Index band = getBandLines(product);
  if (band.is(0) || estimate(lines) <= band.getConstant())
    return emitBand(0, lines);
  b.loop(0, lines, band, [&](Index first) {
    emitBand(first, b.min(b.add(first, band), lines));
  });
}

void armature::addWindowKernels(const KernelQuery &query,
                                MicroKernels &kernels) {
  const Product &product = query.product;
  if (product.isDense())
    return;
  if (std::unique_ptr<MicroKernel> kernel = createGroupKernel(query))
    kernels.push_back(std::move(kernel));
  int64_t taps = product.runs.getConstantOr(0) * product.depth.getConstantOr(0);
  if (query.mayBeStreaming || taps == 0 || taps > maxWindowTaps ||
      getLineLength(product).is(0) || product.columns.is(0))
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
  bool isMVE = query.target.getVectorISA() == VectorISA::MVE;
  // NEON widens half a register of narrow integers at a time.
  int64_t lanes = unit->getVectorType(product.accumulator).getNumElements();
  if (!isMVE && product.accumulator.isInteger(32) &&
      product.lhs.getElementType() != product.accumulator)
    lanes *= 2;
  std::optional<Product> joined = joinPixels(product, lanes);
  auto kernel = (isMVE ? createScheduledKernel : createSlidingKernel)(
      {query.target, query.strictFp, joined ? *joined : product, false},
      std::move(unit));
  kernel->joinedLanes = joined ? lanes : 0;
  kernels.push_back(std::move(kernel));
}
