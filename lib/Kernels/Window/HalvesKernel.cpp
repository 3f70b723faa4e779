// The MVE kernel for depthwise convolutions of bytes. A product of bytes fits
// in half a word, so one multiply serves eight channels. MVE has no widening
// add, so each word of two products is summed as the number
//
//     word = 65536 * odd channel + even channel
//
// One sum takes the words, and wraps. Another takes word / 65536, rounded,
// which is the odd channel alone. Their difference leaves the even one. That
// holds while the even channel fits in 16 bits, so taps are first added in
// pairs.
//
// A negative half would borrow from the other. So VMLAS offsets each product as
// it multiplies, and the first of a pair is never negative, the second always.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../MVE/EpiloguePass.h"
#include "../MVE/InterleavedLoop.h"
#include "../MVE/Nibbles.h"
#include "WindowKernel.h"

#include "armature/Dialect/MVE/IR/ArithOps.h"
#include "armature/Dialect/MVE/IR/MemoryOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include <numeric>

using namespace armature;
using namespace armature::mve;

constexpr int64_t channels = 8;
/// A buffer this small always fits: it may stay on the stack.
constexpr int64_t leastBufferBytes = 256;
/// The offsets of the first and second product of a pair.
constexpr int64_t offsets[] = {128 * 127, -128 * 128 - 1};

namespace {

/// A band of lines leaves its sums in a buffer, and a pass finishes them.
class HalvesKernel final : public WindowKernel {
public:
  explicit HalvesKernel(const KernelQuery &query);

  const VectorUnit &getUnit() const override { return *unit; }
  SmallVector<Tile> getOtherTiles() const override { return {}; }
  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return WindowKernel::getScratchBytes(largest) +
           countBuffered() * getByteSize(whole.accumulator) +
           (whole.rhs->fitsNibbles ? taps * channels : 0);
  }
  void enter(KernelBuilder &b, const BlockSizes &,
             function_ref<void()> body) override {
    buffer = b.allocate(whole.accumulator, countBuffered());
    body();
  }

private:
  VectorType getStripType() const override { return halves; }
  Product adapt(KernelBuilder &b, Product product) const override;
  int64_t getMostOutputs(const Product &) const override { return 1; }
  int64_t getBandLines(const Product &) const override { return bandLines; }
  /// A whole line, so that all runs take the same steps.
  int64_t countPaddingElements() const override {
    if (!whole.border)
      return 0;
    return (length - 1) * whole.lhs.mAxes.getStride().getConstant() +
           (whole.k.getConstant() - 1) * whole.lhs.kStride.getConstant() +
           channels;
  }
  int64_t countBuffered() const { return bandLines * length * channels; }
  double estimateBlock(KernelBuilder &, const Product &,
                       const Work &initAndEpilogue) const override {
    // One instruction issues in each cycle: two loads and a multiply for each
    // tap, three adds for each pair, and the stores and steps. A band sets up
    // the epilogue pass.
    constexpr double perBand = 60;
    return 4.5 * double(taps) + 4 + perBand / double(bandLines * length) +
           2 * EpiloguePass::estimateVector(*unit, initAndEpilogue);
  }
  void emitLines(KernelBuilder &b, const Product &strip, Index firstLine,
                 Index endLine, int64_t) override;

  Operand getWeights(KernelBuilder &b, const Product &strip) const;
  Value load(KernelBuilder &b, Pointer from) const {
    Value bytes = unit->load(b, halves.cloneWith({}, from.element), from);
    return resizeInteger(b, bytes, halves.getElementType());
  }
  void sumWindow(KernelBuilder &b, const Product &strip, Values &runs,
                 Pointer sums) const;
  Value getCorrection(KernelBuilder &b) const;

  std::unique_ptr<VectorUnit> unit;
  VectorType words, halves;
  int64_t length, taps, bandLines = 0;
  /// How far a run's pointer is ahead of its first tap, so that loads reach
  /// most.
  int64_t lead = 0;
  Pointer buffer;
  /// What the outputs of a strip share in registers.
  Values scalars, heldWeights;
};

} // namespace

HalvesKernel::HalvesKernel(const KernelQuery &query)
    : WindowKernel(query), unit(VectorUnit::create(query.target)),
      words(unit->getVectorType(whole.accumulator)),
      halves(unit->getVectorType(IntegerType::get(words.getContext(), 16))),
      length(getLineLength(whole).getConstant()),
      taps(whole.outerK.getConstant() * whole.k.getConstant()) {
  // The buffer takes what scratch is left.
  int64_t room = std::clamp(query.scratchBytes - getScratchBytes({}),
                            leastBufferBytes, ampleBufferBytes);
  int64_t pixels = room / getByteSize(whole.accumulator) / channels;
  // A longer line is cut into equal ones, unless its ends differ from the rest.
  if (!whole.border)
    for (int64_t part = pixels; length > pixels && 2 * part >= pixels; --part)
      if (length % part == 0)
        length = part;
  // The epilogue pass takes a few rows at a time.
  int64_t few =
      EpiloguePass::mostChains / std::gcd(length, EpiloguePass::mostChains);
  int64_t lines = whole.m.getConstant() / length,
          most = std::max<int64_t>(pixels / length, 1);
  bandLines =
      lines <= most ? lines : getEvenChunk(lines, most, few <= most ? few : 1);
}

Product HalvesKernel::adapt(KernelBuilder &b, Product product) const {
  Index line = getLineLength(product), step = product.lhs.mAxes.getStride();
  if (line.is(length))
    return product;
  SmallVector<Axes::Axis> axes(product.lhs.mAxes.getAxes());
  axes.back() = {b.div(line, length), b.mul(step, length)};
  axes.push_back({length, step});
  product.lhs.mAxes = Axes(axes);
  return product;
}

/// LLVM would otherwise regroup a chain of adds, and hold all its terms at
/// once.
static Value fence(KernelBuilder &b, Value words) {
  auto type = cast<VectorType>(words.getType());
  Type floats = type.clone(b.getF32Type());
  Value fenced =
      b.callIntrinsic("llvm.arithmetic.fence", floats,
                      Value(arith::BitcastOp::create(b, floats, words)));
  return arith::BitcastOp::create(b, type, fenced);
}

/// Weights of four bits are expanded into scratch memory.
Operand HalvesKernel::getWeights(KernelBuilder &b, const Product &strip) const {
  Operand weights = *strip.rhs;
  if (weights.packed && weights.packed->nibbleSpan) {
    Pointer table = b.allocate(weights.getElementType(), taps * channels);
    for (int64_t tap : llvm::seq(taps)) {
      Value bytes = load(
          b, b.advance(weights.base, tap / 2 * weights.packed->nibbleSpan));
      unit->store(
          b, resizeInteger(b, getNibbles(b, bytes, tap % 2), table.element),
          b.advance(table, tap * channels));
    }
    weights.base = table;
    weights.kStride = channels;
    weights.outerKAxes = Axes(b.mul(strip.k, channels));
  }
  // Opaque, or LLVM would load all weights ahead of the loop, and spill them.
  weights.base = b.opaque(weights.base);
  return weights;
}

/// Stores the sums of one output, and moves `runs` on to the next.
void HalvesKernel::sumWindow(KernelBuilder &b, const Product &strip,
                             Values &runs, Pointer sums) const {
  const Operand &image = strip.lhs;
  int64_t width = strip.k.getConstant(), kStride = image.kStride.getConstant();
  int64_t step = image.mAxes.getStride().getConstant();
  Values terms;
  Value wrapped, odd;
  for (int64_t tap : llvm::seq(taps)) {
    int64_t run = tap / width, k = tap % width;
    Pointer before{runs[run], image.getElementType()};
    Pointer after{keepStep(b, b.advance(before, step)), before.element};
    Value input;
    // A tap beyond the reach of a load may be within that of the next output's.
    int64_t offset = k * kStride;
    if (isPadding(0, k))
      input = load(b, paddingRun);
    else if (offset - lead > loadReach)
      input = load(b, b.advance(after, offset - step - lead));
    else
      input = load(b, b.advance(before, offset - lead));
    if (k + 1 == width)
      runs[run] = after.address;

    Value weight = tap < int64_t(heldWeights.size())
                       ? heldWeights[tap]
                       : load(b, strip.rhs->getAddress(b, {0, 0, run, k}));
    Value product =
        arith::AddIOp::create(b, arith::MulIOp::create(b, input, weight),
                              splat(b, halves, scalars[tap % 2]));
    terms.push_back(vector::BitCastOp::create(b, words, product));
    if (terms.size() < 2 && tap + 1 < taps)
      continue;
    Value pair = terms.size() == 2 ? addSums(b, terms[0], terms[1]) : terms[0];
    terms.clear();
    if (wrapped)
      odd = RoundingDoublingMulAddOp::create(b, odd, pair, scalars[2]);
    else
      odd = RoundingShiftRightOp::create(b, pair, 16);
    wrapped = wrapped ? fence(b, addSums(b, wrapped, pair)) : pair;
  }
  Value even = addSums(
      b, wrapped, arith::MulIOp::create(b, odd, splat(b, words, scalars[3])));
  Value memory = b.view(sums);
  Store2Op::create(b, even, odd, memory, b.get(0));
}

/// What takes the offsets back out of a vector of sums. The negative half of a
/// pair also adds one to the odd channel.
Value HalvesKernel::getCorrection(KernelBuilder &b) const {
  auto even =
      int32_t(-(taps / 2 * (offsets[0] + offsets[1]) + taps % 2 * offsets[0]));
  auto odd = int32_t(even - taps / 2);
  return arith::ConstantOp::create(
      b, DenseElementsAttr::get(words, ArrayRef{even, odd, even, odd}));
}

void HalvesKernel::emitLines(KernelBuilder &b, const Product &given,
                             Index firstLine, Index endLine, int64_t) {
  Product strip = given;
  strip.rhs = getWeights(b, given);
  // Opaque, or LLVM would make vectors of them.
  auto hide = [&](int64_t number, VectorType type) {
    return resizeInteger(b, b.get(b.opaque(number)), type.getElementType());
  };
  scalars = {hide(offsets[0], halves), hide(offsets[1], halves),
             hide(1 << 15, words), hide(-(1 << 16), words)};
  int64_t width = strip.k.getConstant();
  // No tap is at the pointer itself: LLVM would have its load take the step,
  // and copy the pointer for the others.
  int64_t kStride = strip.lhs.kStride.getConstant();
  lead = std::clamp<int64_t>(width / 2 * kStride + 1, 0, loadReach);

  constexpr int64_t spareRegisters = 2;
  heldWeights.clear();
  for (int64_t tap : llvm::seq(std::min(taps, spareRegisters)))
    heldWeights.push_back(
        load(b, strip.rhs->getAddress(b, {0, 0, tap / width, tap % width})));

  b.loop(firstLine, endLine, 1, buffer.address, [&](Index line, ValueRange at) {
    Values runs;
    Pointer inputs = beginLine(b, strip, line), sums{at[0], buffer.element};
    for (int64_t run : llvm::seq(strip.outerK.getConstant())) {
      Pointer first = b.advance(getRun(b, strip, inputs, run), lead);
      runs.push_back(keepStep(b, first));
    }
    auto sumNext = [&] {
      sumWindow(b, strip, runs, sums);
      sums.address = keepStep(b, b.advance(sums, channels));
    };
    auto sumEdge = [&](int64_t begin, int64_t end) {
      for (edgePixel = begin; edgePixel < end; ++*edgePixel)
        sumNext();
      edgePixel.reset();
    };
    auto pack = [&] {
      Values state = runs;
      state.push_back(sums.address);
      return state;
    };
    auto unpack = [&](ValueRange state) {
      runs = state.drop_back();
      sums.address = state.back();
    };
    auto [begin, end] = getInnerPixels(strip);
    sumEdge(0, begin);
    unpack(b.repeat(end - begin, pack(), [&](ValueRange state) {
      unpack(state);
      sumNext();
      return pack();
    }));
    sumEdge(end, length);
    return Values{sums.address};
  });

  Accumulation acc = strip.acc.slice(b, b.mul(firstLine, length), 0);
  Chunks rows{b.mul(b.sub(endLine, firstLine), length),
              EpiloguePass::countChains(*unit, acc.epilogue)};
  if (whole.m.getConstant() % (bandLines * length) == 0)
    rows.total = bandLines * length;
  if (bandLines * length % rows.size.getConstant() == 0)
    rows.rest = whole.m.getConstant() % rows.size.getConstant();
  EpiloguePass{
      *unit, acc.epilogue, {buffer, channels, 1}, &acc.init, getCorrection(b)}
      .emit(b, rows, strip.n);
}

std::unique_ptr<WindowKernel>
armature::createHalvesKernel(const KernelQuery &query) {
  const Product &product = query.product;
  auto isSignedBytes = [](const Operand &operand) {
    return operand.getElementType().isInteger(8) && !operand.isUnsigned;
  };
  // Constant weights are packed, whatever their stride.
  const Operand &weights = *product.rhs;
  if (!product.lhs.nStride.is(1) || !product.lhs.kStride.isConstant() ||
      weights.nStride.is(0) || !(weights.nStride.is(1) || weights.isConstant))
    return nullptr;
  if (!product.accumulator.isInteger(32) || !isSignedBytes(product.lhs) ||
      !isSignedBytes(weights) || product.n.getConstantOr(0) < channels ||
      !product.m.isConstant() || !getLineLength(product).isConstant() ||
      !product.lhs.mAxes.getStride().isConstant())
    return nullptr;
  auto kernel = std::make_unique<HalvesKernel>(query);
  if (kernel->getScratchBytes({}) >
      std::max(query.scratchBytes, leastBufferBytes))
    return nullptr;
  return kernel;
}
