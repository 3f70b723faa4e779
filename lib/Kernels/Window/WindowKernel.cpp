// The loops around the blocks of a depthwise convolution or pooling.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "WindowKernel.h"

#include "JoinedPixels.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/Chunks.h"
#include "armature/Kernels/Copies.h"

using namespace armature;

Index armature::getLineLength(const Product &product) {
  const Axes &rows = product.lhs.mAxes;
  return rows.isLinear() ? product.m : rows.getAxes().back().size;
}

std::pair<int64_t, int64_t> armature::getInnerPixels(const Product &product) {
  if (!product.border)
    return {0, getLineLength(product).getConstant()};
  const Border::Axis &pixels = product.border->pixels;
  int64_t length = getLineLength(product).getConstant();
  int64_t begin = std::clamp<int64_t>(
      llvm::divideCeilSigned(-pixels.first, pixels.outputStep), 0, length);
  int64_t room = pixels.size - pixels.getIndex(0, product.k.getConstant() - 1);
  return {begin, std::clamp(llvm::divideCeilSigned(room, pixels.outputStep),
                            begin, length)};
}

/// The steps from output to output and from tap to tap in a common unit, if one
/// is a small multiple of the other. Stride 2 and dilation 1 give (2, 1).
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
                      use.output * steps.first + group.k * steps.second,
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

/// Blocks share inputs along K. So K and the outer K change places if the
/// window slides along the outer one, as with channels first or joined pixels.
/// Nibbles are paired in the order of the taps, which must then stay.
Product WindowKernel::arrange(KernelBuilder &b, const Product &given) const {
  Product product = given;
  const Operand &input = given.lhs;
  if ((getUnit().isStrictFp() && isa<FloatType>(product.accumulator)) ||
      product.border || !input.outerKAxes.isLinear() ||
      (product.rhs &&
       (!product.rhs->outerKAxes.isLinear() || product.rhs->fitsNibbles)) ||
      relateSteps(input.mAxes.getStride(), input.kStride) ||
      !relateSteps(input.mAxes.getStride(), input.outerKAxes.getStride()))
    return adapt(b, product);
  auto exchange = [](Operand &operand) {
    operand.kStride =
        std::exchange(operand.outerKAxes, Axes(operand.kStride)).getStride();
  };
  std::swap(product.outerK, product.k);
  exchange(product.lhs);
  if (product.rhs)
    exchange(*product.rhs);
  return adapt(b, product);
}

int64_t WindowKernel::getStripLanes() const {
  return getUnit().getExpectedLanes(getStripType());
}

SmallVector<Tile> WindowKernel::getOtherTiles() const {
  int64_t pixels = getLineLength(whole).getConstantOr(0);
  if (!canJoinPixels(whole) || pixels == 1 ||
      (whole.rhs && whole.rhs->fitsNibbles) ||
      whole.n.getConstant() % getStripLanes() == 0 ||
      (pixels == 0 && !getStripType().isScalable()))
    return {};
  // A block's outputs are rows of joined pixels. An image of one line would be
  // a single row, so it is cut into as many as four.
  int64_t lines = whole.lhs.mAxes.isLinear() ? 4 : 1;
  while (lines > 1 && (pixels % lines != 0 || pixels == lines))
    --lines;
  return {{pixels / lines, std::max<int64_t>(tile.n, 1)}};
}

/// With a dynamic N and no predicates, the remainder loads a whole vector, so N
/// must be at least that long.
int64_t WindowKernel::getLeastN() const {
  return getStripType().isScalable() ? 0 : getStripLanes();
}

Packings WindowKernel::getPackings(const Product &) const {
  if (!whole.rhs || !whole.rhs->isConstant || whole.rhs->nStride.is(0))
    return {};
  // Weights are packed in panels of one strip, unless pixels are joined or the
  // CPU has SME2, whose kernel must share the layout for a choice at run time.
  int64_t lanes = getStripLanes(), all = whole.n.getConstant();
  bool hasPanels = !getUnit().getTarget().has("sme2") && !joinsPixels();
  if (!hasPanels && whole.rhs->nStride.is(1))
    return {};
  int64_t width = hasPanels && all % lanes == 0 ? lanes : all;
  return {
      {},
      {Packing::Packed, {width, 1, false, whole.rhs->fitsNibbles ? width : 0}}};
}

Blocking WindowKernel::getBlocking(const Product &) const {
  Blocking blocking;
  blocking.cutsOutput = blocking.cutsK = false;
  return blocking;
}

/// A strip of the greatest length can begin at any channel of a table.
int64_t WindowKernel::getTablePitch() const {
  constexpr int64_t mostVScale = 16;
  VectorType strip = getStripType();
  return whole.n.getConstant() - 1 +
         strip.getNumElements() * (strip.isScalable() ? mostVScale : 1);
}

/// As many as a run of the largest block spans, if any run misses the image.
int64_t WindowKernel::countPaddingElements() const {
  int64_t length = getLineLength(whole).getConstantOr(1);
  if (!whole.border ||
      (whole.border->lines.contains(0, 0) &&
       whole.border->lines.contains(whole.m.getConstant() / length - 1,
                                    whole.outerK.getConstant() - 1)))
    return 0;
  return (std::min(length, getMostOutputs(whole)) - 1) *
             whole.lhs.mAxes.getStride().getConstant() +
         (whole.k.getConstant() - 1) * whole.lhs.kStride.getConstant() +
         whole.n.getConstant();
}

Pointer WindowKernel::beginLine(KernelBuilder &b, const Product &strip,
                                Index line) {
  blockLine = line;
  const Axes &rows = strip.lhs.mAxes;
  if (rows.isLinear())
    return strip.lhs.base;
  return b.advance(strip.lhs.base,
                   Axes(rows.getAxes().drop_back()).getOffset(b, line));
}

Pointer WindowKernel::getRun(KernelBuilder &b, const Product &strip,
                             Pointer inputs, Index run) const {
  Pointer first = b.advance(inputs, strip.lhs.outerKAxes.getOffset(b, run));
  if (!paddingRun.address)
    return first;
  const Border::Axis &lines = whole.border->lines;
  int64_t lastLine =
      whole.m.getConstant() / getLineLength(whole).getConstant() - 1;
  if (run.isConstant() && lines.contains(0, run.getConstant()) &&
      lines.contains(lastLine, run.getConstant()))
    return first;
  Index line = b.add(b.mul(blockLine, lines.outputStep),
                     b.add(b.mul(run, lines.tapStep), lines.first));
  Value isInside = b.both(b.lessOrEqual(0, line), b.less(line, lines.size));
  return {
      arith::SelectOp::create(b, isInside, first.address, paddingRun.address),
      first.element};
}

Value WindowKernel::getPadding(KernelBuilder &b, VectorType type,
                               int64_t output, int64_t k) const {
  if (!isPadding(output, k))
    return {};
  Value padding = whole.border->padding;
  return splat(b, type.clone(padding.getType()), padding);
}

int64_t WindowKernel::getScratchBytes(const BlockSizes &) const {
  if (!joinsPixels())
    return countPaddingElements() * getByteSize(whole.lhs.getElementType());
  return getTablePitch() *
         llvm::sum_of(llvm::map_range(listTables(whole), getByteSize));
}

/// Few enough that the cache still holds them for the next strip, and enough to
/// repay loading the weights.
int64_t WindowKernel::getBandLines(const Product &product) const {
  constexpr int64_t leastOutputs = 32;
  int64_t cache = getUnit().getTarget().getTuning().l1Bytes;
  if (cache == 0 || product.lhs.mAxes.isLinear())
    return 0;
  int64_t length = estimate(getLineLength(product));
  // With a stride, a line of outputs takes several of the input. Past the four
  // times as many elements of stride 2, most are skipped and never cached.
  int64_t outputs = length * estimate(product.n);
  int64_t inputs =
      product.lhs.mAxes.getAxes().drop_back().back().stride.getConstantOr(0);
  int64_t lineBytes =
      std::clamp(inputs, outputs, 4 * outputs) *
          getByteSize(product.lhs.getElementType()) +
      outputs * getByteSize(product.acc.epilogue.output.base.element);
  return std::max(cache / 2 / lineBytes,
                  llvm::divideCeilSigned(leastOutputs, length));
}

/// The cycles of `length` outputs in a strip of `columns`.
double WindowKernel::estimateLine(KernelBuilder &b, const Product &product,
                                  int64_t length, int64_t outputs,
                                  int64_t columns) const {
  return sumOverChunks(length, outputs, [&](int64_t m) {
    auto [known, isNew] = blockCycles.try_emplace(
        {m, columns, estimate(product.outerK), estimate(product.k)});
    if (!isNew)
      return known->second;
    Product block = product;
    block.m = m;
    block.n = columns;
    const Accumulation &acc = product.acc;
    int64_t lanes = getUnit().getExpectedLanes(product.accumulator);
    Work initAndEpilogue = acc.epilogue.getWork(getUnit(), lanes);
    // A strided output is stored lane by lane.
    if (Index stride = acc.epilogue.output.nStride; !stride.is(1))
      initAndEpilogue +=
          getUnit().getStridedWork(stride, lanes, /*isLoad=*/false);
    if (acc.init.variesByRow())
      initAndEpilogue += acc.init.getWork(lanes);
    return known->second = estimateBlock(b, block, initAndEpilogue);
  });
}

int64_t WindowKernel::chooseOutputs(KernelBuilder &b,
                                    const Product &product) const {
  int64_t length = estimate(getLineLength(product));
  int64_t columns = std::min(estimate(product.n), getStripLanes());
  auto price = [&](int64_t outputs) {
    return estimateLine(b, product, length, outputs, columns);
  };
  int64_t best = 1;
  for (int64_t outputs = 2;
       outputs <= std::min(length, getMostOutputs(product)); ++outputs)
    if (price(outputs) < price(best))
      best = outputs;
  return best;
}

double WindowKernel::estimateCycles(const Workload &block) const {
  // Arithmetic on dynamic strides makes ops, which end with this block.
  Block discarded;
  MLIRContext *context = whole.accumulator.getContext();
  KernelBuilder b(UnknownLoc::get(context), context);
  b.setInsertionPointToEnd(&discarded);

  // The product as `multiply` will see it. A dynamic image is taken as square.
  Product product = whole;
  std::tie(product.m, product.n, product.outerK, product.k) =
      std::tie(block.m, block.n, block.outerK, block.k);
  SmallVector<Axes::Axis> axes(whole.lhs.mAxes.getAxes());
  for (Axes::Axis &axis : axes)
    axis.size = axis.size.getConstantOr(std::lround(std::sqrt(block.m)));
  product.lhs.mAxes = Axes(axes);
  Packing packing = getPackings(whole).rhs;
  int64_t pitch = joinsPixels() ? getTablePitch() : packing.layout.panelWidth;
  if (product.rhs && (joinsPixels() || packing.form == Packing::Packed)) {
    product.rhs->nStride = 1;
    product.rhs->kStride = pitch;
    product.rhs->outerKAxes = Axes(Index(block.k * pitch));
  }

  CostModel model = getCostModel();
  int64_t lanes = getStripLanes(), pixels = 1;
  double cycles = model.getCycles(
      {{Task::VectorStore,
        countSteps(countPaddingElements(),
                   getUnit().getExpectedLanes(whole.lhs.getElementType()))}});
  if (joinsPixels()) {
    pixels = tile.m ? tile.m : getLineLength(product).getConstant();
    product = joinPixels(b, product, pixels);
    Work copy{{Task::VectorLoad, 1}, {Task::VectorStore, 1}, {Task::Scalar, 4}};
    double copies = countSteps(lanes, block.n) + 1 + countSteps(block.n, lanes);
    cycles =
        double(listTables(whole).size()) *
        (model.getCycles(copy) * copies + model.getLatency(Task::VectorLoad));
    // What is not contiguous is gathered for each copy.
    auto addGathers = [&](Index stride, int64_t tables) {
      if (!stride.is(0) && !stride.is(1))
        cycles += double(tables) * copies *
                  model.getCycles(getUnit().getStridedWork(stride, block.n,
                                                           /*isLoad=*/true));
    };
    if (whole.rhs && packing.form != Packing::Packed)
      addGathers(whole.rhs->nStride, block.outerK * block.k);
    for (const Matrix *matrix : product.acc.listMatrices())
      if (!matrix->variesByRow())
        addGathers(matrix->nStride, 1);
  }
  product = arrange(b, product);

  int64_t length = std::max<int64_t>(getLineLength(product).getConstant(), 1);
  int64_t outputs = chooseOutputs(b, product), band = getBandLines(product);
  double lines = double(block.m) / double(pixels * length);
  double perLine = model.getCycles({{Task::Scalar, 8}});
  // To begin a strip, with its weights, takes about as long as an output. MVE
  // holds no weights.
  double starts = !whole.rhs || getUnit().getTarget().isMProfile() ? 0
                  : band ? std::ceil(lines / double(band))
                         : 1;
  cycles += sumOverChunks(block.n * pixels, lanes, [&](int64_t columns) {
    return lines *
               (estimateLine(b, product, length, outputs, columns) + perLine) +
           starts * estimateLine(b, product, 1, 1, columns);
  });
  return addWindowTraffic(model, block, cycles);
}

void WindowKernel::storeSums(KernelBuilder &b, const Product &strip,
                             const ColumnEpilogue &epilogue, Index row,
                             ValueRange sums) const {
  const Matrix &output = strip.acc.epilogue.output;
  for (Value sum : sums) {
    Value elements = epilogue.apply(b, row, sum);
    getUnit().storeStrided(b, elements, output.getAddress(b, row, 0),
                           output.nStride, stored);
    row = b.add(row, 1);
  }
}

/// Emits some lines of the strip that begins at `column`, and has `count`
/// columns at most.
void WindowKernel::emitStrip(KernelBuilder &b, Product strip, Index column,
                             Index count, Index firstLine, Index endLine,
                             int64_t outputs) {
  Index channel = joinsPixels() ? b.rem(column, whole.n) : column;
  strip.n = count;
  strip.lhs = strip.lhs.slice(b, {0, column});
  if (strip.rhs)
    strip.rhs = strip.rhs->slice(b, {0, channel});
  for (Matrix *matrix : strip.acc.listMatrices())
    *matrix = matrix->slice(b, 0, matrix->variesByRow() ? column : channel);
  emitLines(b, strip, firstLine, endLine, outputs);
}

void WindowKernel::emitLines(KernelBuilder &b, const Product &strip,
                             Index firstLine, Index endLine, int64_t outputs) {
  beginStrip(b, strip);

  const Axes &rows = strip.lhs.mAxes;
  Index length = getLineLength(strip);
  b.loop(firstLine, endLine, 1, [&](Index line) {
    Pointer inputs = beginLine(b, strip, line);
    Index firstRow = b.mul(line, length);
    auto emitAt = [&](Index first, int64_t size) {
      emitBlock(b, strip, b.advance(inputs, b.mul(first, rows.getStride())),
                b.add(firstRow, first), size);
    };
    if (!strip.border)
      return Chunks{length, outputs}.forEachConstant(b, emitAt);

    auto emitEdge = [&](int64_t begin, int64_t end) {
      for (edgePixel = begin; edgePixel < end; *edgePixel += outputs)
        emitAt(*edgePixel, std::min(outputs, end - *edgePixel));
      edgePixel.reset();
    };
    auto [begin, end] = getInnerPixels(strip);
    begin =
        std::min<int64_t>(llvm::alignTo(begin, outputs), length.getConstant());
    end = std::max(begin, end / outputs * outputs);
    emitEdge(0, begin);
    b.loop(begin, end, outputs, [&](Index first) { emitAt(first, outputs); });
    emitEdge(end, length.getConstant());
  });
}

void WindowKernel::multiply(KernelBuilder &b, const Product &block) {
  const VectorUnit &unit = getUnit();
  VectorType type = getStripType();
  Index lanes = unit.getLaneCount(b, type);
  Product product = block;
  if (joinsPixels()) {
    int64_t channels = block.n.getConstant();
    product = joinPixels(b, block, tile.m ? tile.m : getLineLength(block));
    buildTables(b, unit, product, channels,
                b.min(b.add(lanes, channels - 1), product.n), getTablePitch());
  }
  if (int64_t count = countPaddingElements()) {
    paddingRun = b.allocate(whole.lhs.getElementType(), count);
    fillLine(b, unit, whole.border->padding, paddingRun, count);
  }
  product = arrange(b, product);
  blockCycles.clear();
  int64_t outputs = chooseOutputs(b, product);

  Index lines = b.div(product.m, getLineLength(product));
  Chunks bands{product.lhs.mAxes.isLinear() ? 1 : lines, getBandLines(product)};
  bands.forEachAlike(b, [&](Index first, Index height) {
    auto emitAt = [&](Index column, Index count) {
      emitStrip(b, product, column, count, first, b.add(first, height),
                outputs);
    };
    if (type.isScalable())
      return b.loop(0, product.n, lanes, [&](Index column) {
        emitAt(column, b.sub(product.n, column));
      });
    // The columns that are left over come first: a whole vector can be read
    // there, so only its store needs a mask.
    Index rest = b.rem(product.n, lanes);
    b.ifThen(b.less(0, rest), [&] {
      stored = unit.getFirstLanes(b, type, rest);
      loaded = {type, 0, rest == product.n ? stored : ActiveLanes()};
      emitAt(0, rest);
    });
    stored = {};
    loaded = {type, 0, {}};
    b.loop(rest, product.n, lanes,
           [&](Index column) { emitAt(column, lanes); });
  });
}

enum class Method { Plain, Dots, Halves };

/// The kernels of NEON and MVE unroll the whole window.
template <Method method>
static std::unique_ptr<WindowKernel>
createVectorKernel(const KernelQuery &query) {
  const Product &product = query.product;
  int64_t taps = product.outerK.getConstantOr(0) * product.k.getConstantOr(0);
  auto unit = VectorUnit::createFixed(query.target, query.strictFp);
  Block *epilogue = product.acc.epilogue.body;
  if (query.mayBeStreaming || taps == 0 || taps > maxWindowTaps || !unit ||
      !unit->supports(product.accumulator) ||
      (epilogue && !canVectorizeBody(*unit, *epilogue)))
    return nullptr;
  bool isMVE = query.target.getVectorISA() == VectorISA::MVE;
  if (method == Method::Halves)
    return isMVE ? createHalvesKernel(query) : nullptr;
  if (isMVE)
    return method == Method::Plain ? createScheduledKernel(query) : nullptr;
  return createSlidingKernel(
      query, estimate(product.n) * std::max<int64_t>(query.tile.m, 1),
      method == Method::Dots);
}

template <auto create, bool hasWeights>
static std::unique_ptr<MicroKernel> configure(const KernelQuery &query) {
  const Product &product = query.product;
  if (product.isDense() || product.rhs.has_value() != hasWeights ||
      product.encoding || product.m.is(0) || product.n.is(0) ||
      getLineLength(product).is(0))
    return nullptr;
  if (product.border) {
    // Each output at an end of a line has code of its own.
    constexpr int64_t mostAtEnds = 12;
    auto [begin, end] = getInnerPixels(product);
    if (getLineLength(product).getConstant() - (end - begin) > mostAtEnds)
      return nullptr;
  }
  std::unique_ptr<WindowKernel> kernel = create(query);
  if (!kernel || ((kernel->joinsPixels() || product.border) &&
                  kernel->getScratchBytes({}) > query.scratchBytes))
    return nullptr;
  return kernel;
}

ArrayRef<Kernel> armature::getWindowKernels() {
  static constexpr Kernel kernels[] = {
      {"sme-depthwise", configure<createGroupKernel, true>, true},
      {"sme-pooling", configure<createGroupKernel, false>, true},
      {"depthwise", configure<createVectorKernel<Method::Plain>, true>, true},
      {"depthwise-dot", configure<createVectorKernel<Method::Dots>, true>,
       true},
      {"depthwise-halves", configure<createVectorKernel<Method::Halves>, true>,
       true},
      {"pooling", configure<createVectorKernel<Method::Plain>, false>, true}};
  return kernels;
}
