// The loops around the blocks of a depthwise convolution or pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WindowKernel.h"

#include "JoinedPixels.h"
#include "armature/Kernels/BodyVectorizer.h"

using namespace armature;

SmallVector<Matrix *> armature::listMatrices(Accumulation &acc) {
  SmallVector<Matrix *> matrices;
  if (!acc.init.scalar)
    matrices.push_back(&acc.init.matrix);
  llvm::append_range(matrices, llvm::make_pointer_range(acc.epilogue.extras));
  matrices.push_back(&acc.epilogue.output);
  return matrices;
}

Index armature::getLineLength(const Product &product) {
  const Axes &rows = product.lhs.mAxes;
  return rows.isLinear() ? product.m : rows.getAxes().back().size;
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
  const Operand &input = product.lhs;
  if ((strictFp && isa<FloatType>(product.accumulator)) ||
      !input.outerKAxes.isLinear() ||
      (product.rhs && !product.rhs->outerKAxes.isLinear()) ||
      relateSteps(input.mAxes.getStride(), input.kStride) ||
      !relateSteps(input.mAxes.getStride(), input.outerKAxes.getStride()))
    return product;
  auto exchange = [](Operand &operand) {
    operand.kStride =
        std::exchange(operand.outerKAxes, Axes(operand.kStride)).getStride();
  };
  std::swap(product.outerK, product.k);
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

SmallVector<TapUse> armature::listTapUses(const Operand &input,
                                          ArrayRef<TapGroup> groups,
                                          int64_t outputs) {
  // Unrelated steps give every use a position of its own.
  std::pair<int64_t, int64_t> steps =
      relateSteps(input.mAxes.getStride(), input.kStride)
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

double WindowKernel::estimateCycles(const Workload &block) const {
  int64_t lanes = unit->getVectorType(block.whole.accumulator).getNumElements();
  double vectors = joinedLanes ? countSteps(block.m * block.n, lanes)
                               : double(block.m) * countSteps(block.n, lanes);
  Work tap{{Task::VectorMultiply, 1}, {Task::VectorLoad, 0.5}};
  return getCostModel().getCycles(
      (tap * double(block.outerK * block.k) + block.epilogue) * vectors);
}

Packings armature::packContiguously(const Product &whole) {
  Packings packings;
  if (whole.rhs && whole.rhs->isConstant && !whole.rhs->nStride.is(0) &&
      !whole.rhs->nStride.is(1))
    packings.rhs = {Packing::Packed, {whole.n.getConstant(), 1}};
  return packings;
}

Packings WindowKernel::getPackings(const Product &whole) const {
  Packings packings;
  if (!whole.rhs || !whole.rhs->isConstant || whole.rhs->nStride.is(0))
    return packings;
  // Run time may choose between this and SME2, so they must read them alike.
  if (unit->getTarget().has("sme2") || joinedLanes)
    return packContiguously(whole);
  int64_t lanes = getType().getNumElements(), all = whole.n.getConstant();
  packings.rhs = {Packing::Packed, {all % lanes ? all : lanes, 1}};
  return packings;
}

Value WindowKernel::loadTap(KernelBuilder &b, const Operand &operand,
                            Pointer tap) const {
  VectorType type = getType().clone(operand.getElementType());
  if (operand.nStride.is(0))
    return unit->loadBroadcast(b, type, tap);
  return unit->loadStrided(b, type, tap, operand.nStride, columns.active);
}

void WindowKernel::storeSums(KernelBuilder &b, const Product &product,
                             const ColumnEpilogue &finisher, Index row,
                             ValueRange sums) const {
  const Matrix &output = product.acc.epilogue.output;
  for (Value sum : sums) {
    Value elements = finisher.apply(b, row, sum);
    unit->storeStrided(b, elements, output.getAddress(b, row, columns.first),
                       output.nStride, stored);
    row = b.add(row, 1);
  }
}

void WindowKernel::emitLine(KernelBuilder &b, const Product &product,
                            Index line, int64_t outputs) {
  const Operand &input = product.lhs;
  Index length = getLineLength(product);
  Index offset = b.mul(columns.first, input.nStride);
  if (!input.mAxes.isLinear())
    offset = b.add(offset,
                   Axes(input.mAxes.getAxes().drop_back()).getOffset(b, line));
  Pointer inputs = b.advance(input.base, offset);
  Index firstRow = b.mul(line, length);
  forEachBlockSize(
      b, length, outputs, [&](Index begin, Index end, int64_t size) {
        b.loop(begin, end, size, [&](Index first) {
          emitBlock(b, product,
                    {b.advance(inputs, b.mul(first, input.mAxes.getStride())),
                     b.add(firstRow, first), size});
        });
      });
}

/// How many lines each strip covers before the next: few enough that the cache
/// still holds them then, and enough to repay loading the weights. 0 for all.
Index WindowKernel::getBandLines(const Product &product) const {
  constexpr int64_t leastOutputs = 32;
  int64_t cache = unit->getTarget().getTuning().l1Bytes;
  if (cache == 0 || product.lhs.mAxes.isLinear())
    return 0;
  int64_t length = estimate(getLineLength(product));
  int64_t lineBytes = length * estimate(product.n) *
                      (getByteSize(product.lhs.getElementType()) +
                       getByteSize(product.acc.epilogue.output.base.element));
  return std::max(cache / 2 / lineBytes,
                  llvm::divideCeilSigned(leastOutputs, length));
}

void WindowKernel::multiply(KernelBuilder &b, const Product &block) {
  VectorType type = getType();
  int64_t lanes = type.getNumElements();
  std::optional<Product> joined =
      joinedLanes ? joinPixels(block, joinedLanes) : std::nullopt;
  if (joined)
    repeatChannels(b, *joined, block.n.getConstant(), lanes);
  Product product = orientWindow(joined.value_or(block), unit->isStrictFp());
  Index length = getLineLength(product);
  int64_t outputs = chooseOutputs(b, product, estimate(length));

  // The columns that are left over come first: a whole vector can be read
  // there, so only its store needs a mask.
  Index rest = b.rem(product.n, lanes);
  auto emitBand = [&](Index first, Index end) {
    auto emitColumns = [&](Index column, const ActiveLanes &kept) {
      bool isShort = product.n.getConstantOr(lanes) < lanes;
      columns = {type, column, isShort ? kept : ActiveLanes()};
      stored = kept;
      Product own =
          joined ? alignChannels(b, product, block.n.getConstant(), column)
                 : product;
      beginColumns(b, own);
      b.loop(first, end, 1,
             [&](Index line) { emitLine(b, own, line, outputs); });
    };
    b.ifThen(b.less(0, rest),
             [&] { emitColumns(0, unit->getFirstLanes(b, type, rest)); });
    b.loop(rest, product.n, lanes,
           [&](Index column) { emitColumns(column, {}); });
  };

  Index lines = product.lhs.mAxes.isLinear() ? 1 : b.div(product.m, length);
  Index band = getBandLines(product);
  if (band.is(0) || estimate(lines) <= band.getConstant())
    return emitBand(0, lines);
  b.loop(0, lines, band, [&](Index first) {
    emitBand(first, b.min(b.add(first, band), lines));
  });
}

template <bool usesDots>
static std::unique_ptr<MicroKernel>
createVectorKernel(const KernelQuery &query) {
  const Product &product = query.product;
  int64_t taps = product.outerK.getConstantOr(0) * product.k.getConstantOr(0);
  if (query.mayBeStreaming || taps == 0 || taps > maxWindowTaps ||
      getLineLength(product).is(0) || product.n.is(0))
    return nullptr;
  // NEON folds the taps' offsets into its loads, and cores have as many of its
  // pipes as make up for SVE vectors of up to twice the length.
  auto unit = VectorUnit::createFixed(query.target, query.strictFp);
  if (!unit || !unit->supports(product.accumulator) ||
      query.target.getTuning().vectorBits > 2 * unit->getTraits().expectedBits)
    return nullptr;
  if (Block *epilogue = product.acc.epilogue.body;
      epilogue && !canVectorizeBody(*unit, *epilogue))
    return nullptr;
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
  return kernel->usesDotProducts() == usesDots ? std::move(kernel) : nullptr;
}

template <auto create, bool hasWeights>
static std::unique_ptr<MicroKernel> createForWindows(const KernelQuery &query) {
  const Product &product = query.product;
  return !product.isDense() && product.rhs.has_value() == hasWeights
             ? create(query)
             : nullptr;
}

ArrayRef<Kernel> armature::getWindowKernels() {
  static constexpr Kernel kernels[] = {
      {"sme-depthwise", createForWindows<createGroupKernel, true>},
      {"sme-pooling", createForWindows<createGroupKernel, false>},
      {"depthwise", createForWindows<createVectorKernel<false>, true>},
      {"depthwise-dot", createForWindows<createVectorKernel<true>, true>},
      {"pooling", createForWindows<createVectorKernel<false>, false>}};
  return kernels;
}
