// The SME2 micro-kernels for a single row. An outer product would use only one
// row of each tile, so these sum in ZA's vector groups. A step multiplies one
// word of the left operand by up to sixteen vectors of the right:
//
//                 group 0     group 1     group 2     group 3
//     sums      [s s s s]   [s s s s]   [s s s s]   [s s s s]
//       += a[k] * B[k, 0..]  ...         ...         ...
//
// `sme-decoding-row` looks the right operand up from 4-bit codes as it goes. It
// takes f32 and f16, where K is static and fills whole quads of the left row.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KLoop.h"
#include "SMEKernel.h"
#include "TableDecoder.h"
#include "VectorGroups.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/Cursor.h"

using namespace armature;
using namespace armature::sme;

namespace {
class RowKernel : public SMEKernel {
public:
  explicit RowKernel(const KernelQuery &query) : SMEKernel(query) {
    // With 64-bit sums, the rows are zipped instead. To restore the columns'
    // order after a vertical dot product would take a four-way zip of 64-bit
    // elements, which needs vectors of at least 256 bits.
    if (unit.kGroup > 1 && !query.product.rhs->isConstant)
      layout = unit.wordBytes == 4 ? Layout::VerticalRows : Layout::Rows;
    // Vertical rows need no zip, so they load as many vectors as words would.
    groupWork =
        getLoadWork(unit, isVertical() ? Layout::Words : layout, groupSize);
  }

  Packings getPackings(const Product &whole) const override {
    Packings packings;
    if (!whole.lhs.kStride.is(1))
      packings.lhs.form = Packing::KContiguous;
    if (whole.rhs->isConstant)
      packings.rhs = packConstant(whole.n, unit.hasSignedPadding(whole.k));
    else if (!whole.rhs->nStride.is(1))
      packings.rhs.form = Packing::LanesContiguous;
    return packings;
  }
  Blocking getBlocking(const Product &) const override {
    return {{1, groupSize * unit.getExpectedWords(), 1}};
  }
  double estimateCycles(const Workload &block) const override;
  int64_t getCodeBytes(const Product &) const override {
    return 1024 + 256 * unit.kGroup;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    int64_t expected = countGroups(estimate(block.n));
    unsigned most = std::min<int64_t>(expected, mostGroups);
    // The remainder of a dynamic N may have any length. Half as many groups at
    // a time waste less on a short one.
    unsigned rest = block.n.isConstant() ? expected % most : most / 2;
    Index mainEnd =
        rest ? b.roundDown(block.n, b.mul(unit.words, most * groupSize))
             : block.n;
    b.loop(0, block.m, 1, [&](Index row) {
      Product part = block.slice(b, {row}, {1, block.n, block.outerK, block.k});
      cover(b, part, most, 0, mainEnd);
      if (rest)
        cover(b, part, rest, mainEnd, block.n);
    });
  }

protected:
  /// A vertical dot product takes narrow operands as they lie, row by row. It
  /// deals neighbouring columns out to different vectors of ZA: with f16,
  /// columns 0 2 4 ... go to one and 1 3 5 ... to the next. So sums must be
  /// unzipped on their way in and zipped on their way out.
  bool isVertical() const { return layout == Layout::VerticalRows; }
  void addVertically(KernelBuilder &b, const Product &block, unsigned slice,
                     ValueRange rows, Value lhs, unsigned word) const {
    Value number = b.get(slice);
    VdotOp::create(b, unit.array, number, rows, lhs, block.accumulator,
                   b.getI32IntegerAttr(static_cast<int32_t>(word)),
                   block.rhs->isUnsigned, block.lhs.isUnsigned);
  }

  /// Move the sums of four consecutive vectors of columns.
  void writeGroup(KernelBuilder &b, Index number, ValueRange sums) const {
    unsigned size = groupSize / getParts();
    for (unsigned i = 0; i < getParts(); ++i) {
      Values part = sums.slice(size_t(i) * size, size);
      unit.writeGroup(b, b.add(b.mul(number, getParts()), i),
                      isVertical() ? unit.unzip(b, part) : part);
    }
  }
  Values readGroup(KernelBuilder &b, Index number) const {
    Values sums;
    for (unsigned i = 0; i < getParts(); ++i) {
      Values part = unit.readGroup(b, b.add(b.mul(number, getParts()), i),
                                   unit.sumType, groupSize / getParts());
      llvm::append_range(sums, isVertical() ? unit.zip(b, part) : part);
    }
    return sums;
  }

  /// Adds all products of the columns from `first` on to `count` groups.
  virtual void sum(KernelBuilder &b, const Product &block, Index first,
                   unsigned count) const;
  /// The cycles that `sum` spends on a group, beside its steps.
  virtual double estimateExtras(const Workload &) const { return 0; }

  Layout layout = Layout::Words;
  unsigned mostGroups = groups;
  /// What a step does to come by the right operand of one group.
  Work groupWork;

private:
  int64_t countGroups(int64_t n) const {
    return std::max<int64_t>(
        llvm::divideCeilSigned(n, groupSize * unit.getExpectedWords()), 1);
  }
  /// The moves that four vectors of sums take. Vertical dot products of 16-bit
  /// operands write pairs of vectors, so theirs take two.
  unsigned getParts() const {
    return isVertical() ? groupSize / unit.kGroup : 1;
  }
  /// Computes columns [begin, end), `count` groups at a time.
  void cover(KernelBuilder &b, const Product &block, unsigned count,
             Index begin, Index end) const;
};

class DecodingRowKernel final : public RowKernel {
public:
  explicit DecodingRowKernel(const KernelQuery &query) : RowKernel(query) {
    const Product &whole = query.product;
    // A vector of 4-bit codes decodes to eight of f32, or two vector groups.
    // The other two sum one quantisation group before it is scaled.
    mostGroups = groups / 2;
    scalesSums = !isVertical() && whole.encoding->parameters.size() == 1 &&
                 DecodingSteps(*whole.encoding->body).scalesEntries() &&
                 whole.encoding->parameters[0].nStride.is(1);
    groupWork =
        (scalesSums ? Work{{Task::VectorShuffle, 1}} : getDecodingWork(whole)) *
        groupSize;
  }

  static bool takes(const MatrixUnit &unit, const Product &whole);

  Packings getPackings(const Product &whole) const override {
    return {RowKernel::getPackings(whole).lhs, {Packing::Encoded}};
  }
  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking = RowKernel::getBlocking(whole);
    blocking.unit.k = unit.operandType.getNumElements();
    return blocking;
  }
  void multiply(KernelBuilder &b, const Product &block) override {
    table.emplace(b, unit, block, unit.operandType.getElementType());
    RowKernel::multiply(b, block);
  }

private:
  void sum(KernelBuilder &b, const Product &block, Index first,
           unsigned count) const override;
  double estimateExtras(const Workload &block) const override {
    int64_t shared = block.whole.encoding->group;
    return scalesSums * double(block.outerK) *
           (shared ? countSteps(block.k, shared) : 1) *
           getCostModel().getLatency(Task::ZAMove);
  }
  /// Adds `k` steps from `at` to the groups from `firstGroup` on. Without
  /// `parameters`, the weights are the table's own entries.
  void sumCodes(KernelBuilder &b, const Product &block, const Strip &strip,
                const Position &at, Index k, unsigned firstGroup,
                ArrayRef<Values> parameters) const;

  /// Whether a scale multiplies the sum of all that share it, not each weight.
  bool scalesSums;
  std::optional<TableDecoder> table;
};
} // namespace

double RowKernel::estimateCycles(const Workload &block) const {
  CostModel model = getCostModel();
  bool isFloatDot = unit.kGroup > 1 && !block.whole.accumulator.isInteger();
  Task task = isFloatDot ? Task::GroupFloatDot : Task::GroupMultiply;
  double perGroup = model.getCycles(groupWork + Work{{task, groupSize}});
  double steps = double(block.outerK) * countSteps(block.k, unit.kGroup);
  Work vector = unit.getEndsWork(block, block.n);
  vector[Task::VectorShuffle] += isVertical() ? 2 : 0;
  double initAndEpilogue =
      groupSize * model.getCycles(vector) + estimateExtras(block);
  auto estimatePass = [&](int64_t count) {
    return steps * std::max(double(count) * perGroup, model.getLatency(task)) +
           double(count) * initAndEpilogue + 2 * model.getLatency(Task::ZAMove);
  };
  auto [passes, rest] = std::div(countGroups(block.n), int64_t(mostGroups));
  int64_t last = block.whole.n.isConstant() ? rest : mostGroups / 2;
  return double(block.m) *
         (double(passes) * estimatePass(mostGroups) +
          (rest ? countSteps(rest, last) * estimatePass(last) : 0));
}

void RowKernel::sum(KernelBuilder &b, const Product &block, Index first,
                    unsigned count) const {
  Panel row = Panel::get(block, /*isLeft=*/true, Layout::Quads);
  Panel matrix = Panel::get(block, /*isLeft=*/false, layout);
  SmallVector<Stream> streams = {{row}};
  // A vertical stream counts vectors of narrow elements.
  unsigned narrowing = isVertical() ? unit.kGroup : 1;
  unsigned vectors = count * groupSize / narrowing;
  for (unsigned i = 0; i < vectors; i += groupSize)
    streams.push_back({matrix, b.add(first, b.mul(unit.words, i * narrowing)),
                       std::min(vectors - i, groupSize)});
  forEachStep(b, unit, streams, [&](const Step &step) {
    Value quad = step.get(0).front();
    unsigned slice = 0;
    for (size_t stream = 1; stream < streams.size(); ++stream) {
      Values loaded = step.get(stream);
      if (!isVertical())
        multiplyIntoGroup(b, unit, block, slice++, loaded, quad, step.quadWord);
      for (size_t i = 0; isVertical() && i < loaded.size(); i += narrowing)
        addVertically(b, block, slice++, ArrayRef(loaded).slice(i, narrowing),
                      quad, step.quadWord);
    }
  });
}

void RowKernel::cover(KernelBuilder &b, const Product &block, unsigned count,
                      Index begin, Index end) const {
  Index groupWidth = b.mul(unit.words, groupSize);
  b.loop(begin, end, b.mul(groupWidth, count), [&](Index column) {
    Index used = b.min(b.ceilDiv(b.sub(end, column), groupWidth), count);
    auto forEachVectorGroup =
        [&](function_ref<void(Index, Index, Index)> body) {
          b.loop(0, count == 1 ? 1 : used, 1, [&](Index number) {
            Index first = b.add(column, b.mul(groupWidth, number));
            body(number, first, b.sub(end, first));
          });
        };
    block.acc.withInit(b, [&](const Init &init) {
      forEachVectorGroup([&](Index number, Index first, Index columns) {
        writeGroup(b, number,
                   loadInit(b, unit, init, 0, first, columns, groupSize));
      });
      return Values();
    });
    sum(b, block, column, count);
    block.acc.withEpilogue(b, [&](const Epilogue &epilogue) {
      forEachVectorGroup([&](Index number, Index first, Index columns) {
        GroupEpilogue group(b, unit, epilogue, first, columns, groupSize);
        Values sums = readGroup(b, number);
        group.store(b, 0, epilogue.output.getAddress(b, 0, first), sums);
      });
    });
  });
}

bool DecodingRowKernel::takes(const MatrixUnit &unit, const Product &whole) {
  const Encoding &encoding = *whole.encoding;
  int64_t quad = unit.operandType.getNumElements();
  // f16 weights must be decoded without widening, so that each vector is full.
  Type operand = unit.operandType.getElementType();
  bool staysF16 =
      operand.isF16() && encoding.getElementType() == operand &&
      summarizeBody(unit.getVectors(), *encoding.body).widestBits == 16;
  return (operand.isF32() || staysF16) &&
         TableDecoder::takes(unit, whole, /*alongK=*/false) &&
         whole.k.isConstant() && whole.k.getConstant() % quad == 0 &&
         encoding.group % quad == 0;
}

void DecodingRowKernel::sum(KernelBuilder &b, const Product &block, Index first,
                            unsigned count) const {
  Index columns = b.sub(block.n, first);
  Strip strip{first, count * groupSize / unsigned(unit.kGroup),
              getUnit().getFirstLanes(b, unit.operandType, columns)};
  // These groups are those of the quantisation.
  forEachGroup(b, block, {}, [&](const Group &shared, ValueRange) {
    Position at{0, first, shared.run, shared.first};
    if (!scalesSums) {
      sumCodes(b, block, strip, at, shared.length, 0,
               loadParameters(b, *table, block, shared, strip));
      return Values();
    }
    Values zeros(groupSize, getEmptySum(b, unit.sumType));
    for (unsigned i = 0; i < count; ++i)
      writeGroup(b, mostGroups + i, zeros);
    sumCodes(b, block, strip, at, shared.length, mostGroups, {});
    // The scales load just as an init does: widened to the type of the sums.
    Init scales{Value(),
                {block.encoding->parameters[0].getAddress(
                     b, {0, first, shared.run, shared.number}),
                 0, 1}};
    for (unsigned i = 0; i < count; ++i) {
      Index skipped = b.mul(unit.words, i * groupSize);
      Values loaded = loadInit(b, unit, scales, 0, skipped,
                               b.sub(columns, skipped), groupSize);
      multiplyIntoGroup(b, unit, block, i, readGroup(b, mostGroups + i),
                        loaded);
    }
    return Values();
  });
}

void DecodingRowKernel::sumCodes(KernelBuilder &b, const Product &block,
                                 const Strip &strip, const Position &at,
                                 Index k, unsigned firstGroup,
                                 ArrayRef<Values> parameters) const {
  // A trip takes a quad of the left operand.
  unsigned quad = unit.operandType.getNumElements();
  Stride stride(b, block.rhs->kStride);
  Pointer codes = block.encoding->getCodes(b, *block.rhs, at);
  b.loop(0, k, quad, codes.address, [&](Index done, ValueRange address) {
    Cursor cursor(b, {address.front(), codes.element}, stride);
    Value memory = b.view(block.lhs.getAddress(b, at));
    Value lhs = sve::LoadQuadOp::create(b, unit.operandType, memory,
                                        b.get(done), Value());
    Values previous;
    for (unsigned step = 0; step < quad; ++step) {
      Values weights =
          table->lookUp(b, cursor.get(step), strip.vectors, strip.active.count);
      for (auto [weight, own] : llvm::zip(weights, parameters))
        weight = table->applyParameters(b, weight, own, {});
      for (unsigned i = 0; !isVertical() && i < strip.vectors; i += groupSize)
        multiplyIntoGroup(b, unit, block, firstGroup + i / groupSize,
                          ArrayRef(weights).slice(i, groupSize), lhs, step);
      // Two rows of f16 make one word.
      for (unsigned i = 0; isVertical() && step % 2 && i < strip.vectors; ++i)
        addVertically(b, block, i, {previous[i], weights[i]}, lhs, step / 2);
      previous = weights;
    }
    return Values{cursor.leave(quad).address};
  });
}

std::unique_ptr<MicroKernel> sme::createRowKernel(const KernelQuery &query) {
  return std::make_unique<RowKernel>(query);
}

std::unique_ptr<MicroKernel>
sme::createDecodingRowKernel(const KernelQuery &query) {
  if (!query.product.encoding ||
      !DecodingRowKernel::takes(MatrixUnit(query), query.product))
    return nullptr;
  return std::make_unique<DecodingRowKernel>(query);
}
