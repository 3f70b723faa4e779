// The micro-kernel for one row by quantised weights that are contiguous along
// K, in f32, on any vector unit. Each output has a vector of sums. With two
// codes in a byte, the row is first split into its even and odd elements:
//
//     bytes  w0|w1  w2|w3  w4|w5      row  x0 x2 x4 ...  x1 x3 x5 ...
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PortableKernels.h"

#include "armature/Kernels/Copies.h"

using namespace armature;

namespace {
class DecodingDotKernel final : public DecodingKernel {
public:
  explicit DecodingDotKernel(const KernelQuery &query)
      : DecodingKernel(query),
        perByte(query.product.encoding->pairs == Encoding::K ? 2 : 1),
        width(unit->getRegisterCount() < 16 ? 2 : 4) {}

  double estimateCycles(const Workload &block) const override {
    int64_t lanes = getExpectedLanes(), size = block.whole.encoding->group;
    if (size == 0 || size > block.k)
      size = std::max<int64_t>(block.k, 1);
    auto parameters = double(block.whole.encoding->parameters.size());
    Work vector = decodingWork + Work{{Task::VectorMultiply, 1}};
    Work group =
        vector * (double(perByte) * countSteps(size / perByte, lanes)) +
        Work{{Task::ScalarLoad, parameters}, {Task::Scalar, 3}};
    Work column = group * (double(block.outerK) * countSteps(block.k, size)) +
                  Work{{Task::VectorReduce, 2},
                       {Task::ScalarStore, 1},
                       {Task::Scalar, 6}};
    Work split = unit->getStridedWork(perByte, lanes, /*isLoad=*/true) +
                 Work{{Task::VectorStore, 1}};
    Work row = column * double(llvm::alignTo(block.n, width)) +
               (block.init + block.epilogue) * countSteps(block.n, lanes) +
               split * countSteps(block.outerK * block.k, lanes);
    return double(block.m) * estimateUnscheduled(getCostModel(), row);
  }

  int64_t getScratchBytes(const BlockSizes &largest) const override {
    return (largest.k + mostLanes) * int64_t(sizeof(float));
  }

  void enter(KernelBuilder &b, const BlockSizes &largest,
             function_ref<void()> body) override {
    totals = b.allocate(b.getF32Type(), mostLanes);
    splitLine = b.allocate(b.getF32Type(), largest.k);
    body();
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    VectorType type = decoder.getType();
    Index lanes = unit->getLaneCount(b, type);
    b.loop(0, block.m, 1, [&](Index row) {
      splitRow(b, block, row, splitLine);
      b.loop(0, block.n, lanes, [&](Index first) {
        Index count = b.min(b.sub(block.n, first), lanes);
        b.loop(0, count, width, [&](Index i) {
          sumColumns(b, block, splitLine, b.add(first, i),
                     b.advance(totals, i));
        });
        Columns columns{type, first, unit->getFirstLanes(b, type, count)};
        block.acc.finish(b, *unit, {row}, columns,
                         unit->load(b, type, totals, columns.active));
      });
    });
  }

private:
  /// The longest vector has 64 floats, and the last few columns may overrun it.
  static constexpr int64_t mostLanes = 128;

  /// Where the even (`place` 0) or odd elements of `run` begin in `line`.
  Pointer getPart(KernelBuilder &b, const Product &block, Pointer line,
                  Index run, int64_t place) const {
    return b.advance(line, b.mul(b.add(b.mul(run, perByte), place),
                                 b.div(block.k, perByte)));
  }

  void splitRow(KernelBuilder &b, const Product &block, Index row,
                Pointer line) const {
    b.loop(0, block.outerK, 1, [&](Index run) {
      for (int64_t place = 0; place < perByte; ++place)
        copyLine(b, *unit,
                 {block.lhs.getAddress(b, {row, 0, run, place}),
                  b.mul(block.lhs.kStride, perByte)},
                 {getPart(b, block, line, run, place)}, b.div(block.k, perByte),
                 block.lhs.isUnsigned);
    });
  }

  /// Stores the sums of a few columns from `first` on. Those past the last
  /// repeat it.
  void sumColumns(KernelBuilder &b, const Product &block, Pointer line,
                  Index first, Pointer totals) const {
    VectorType type = decoder.getType();
    SmallVector<Index> columns;
    for (int64_t i = 0; i < width; ++i)
      columns.push_back(b.min(b.add(first, i), b.sub(block.n, 1)));
    Value nothing = getEmptySum(b, type);
    Values sums =
        forEachGroup(b, block, Values(width, nothing),
                     [&](const Group &group, ValueRange before) {
                       return addGroup(b, block, line, columns, group, before);
                     });
    for (auto [i, sum] : llvm::enumerate(sums))
      b.store(vector::ReductionOp::create(b, vector::CombiningKind::ADD, sum,
                                          getEmptySum(b, block.accumulator),
                                          arith::FastMathFlags::reassoc),
              b.advance(totals, static_cast<int64_t>(i)));
  }

  Values addGroup(KernelBuilder &b, const Product &block, Pointer line,
                  ArrayRef<Index> columns, const Group &group,
                  ValueRange before) const {
    SmallVector<Pointer> codes;
    SmallVector<Values> parameters;
    for (Index column : columns) {
      codes.push_back(block.encoding->getCodes(
          b, *block.rhs, {0, column, group.run, group.first}));
      parameters.push_back(block.encoding->loadParameters(
          b, {0, column, group.run, group.number}));
    }
    VectorType type = decoder.getType();
    auto addStrip = [&](const Strip &strip, ValueRange old) {
      Index place = b.add(b.div(group.first, perByte), strip.offset);
      Values row, sums(old);
      for (int64_t i = 0; i < perByte; ++i)
        row.push_back(unit->load(
            b, type, b.advance(getPart(b, block, line, group.run, i), place),
            strip.active));
      for (auto [sum, from, own] : llvm::zip_equal(sums, codes, parameters)) {
        Value bytes = unit->load(b, type.clone(b.getI8Type()),
                                 b.advance(from, strip.offset), strip.active);
        for (auto [i, left] : llvm::enumerate(row)) {
          Value weights = decoder.decode(
              b, perByte == 1 ? bytes : decoder.getNibbles(b, bytes, i == 1),
              own, strip.active);
          Value next = vector::FMAOp::create(b, left, weights, sum);
          sum = strip.active.select(b, next, sum);
        }
      }
      return sums;
    };
    return unit->stripMine(b, type, b.div(group.length, perByte), {}, before,
                           addStrip);
  }

  /// The codes in a byte, and the columns that share each load of the row.
  int64_t perByte, width;
  /// Scratch for a vector of finished sums, and for the row once it is split.
  Pointer totals, splitLine;
};
} // namespace

std::unique_ptr<MicroKernel>
armature::createDecodingDotKernel(const KernelQuery &query) {
  const Product &product = query.product;
  if (!product.encoding || query.strictFp || query.mayBeStreaming ||
      !product.isDense() || !product.accumulator.isF32() ||
      product.rhs->getElementType() != product.accumulator ||
      !product.rhs->kStride.is(1) || product.rhs->nStride.is(1))
    return nullptr;
  const Encoding &encoding = *product.encoding;
  if (encoding.pairs == Encoding::N ||
      (encoding.pairs == Encoding::K &&
       (!encoding.hasWholePairs || encoding.group % 2 != 0)))
    return nullptr;
  auto kernel = std::make_unique<DecodingDotKernel>(query);
  return kernel->fillsRegisters() ? std::move(kernel) : nullptr;
}
