// The SVE and NEON kernels for few rows or few columns. They multiply operands
// that are both contiguous along K, as they lie. Each output has a vector of
// partial sums, whose lanes share out K and are added up at the end:
//
//                      B[k..k+3, 0]   B[k..k+3, 1]
//     A[0, k..k+3]     [s s s s]      [s s s s]
//     A[1, k..k+3]     [s s s s]      [s s s s]
//
// MMLA multiplies two rows by two columns in each 128-bit segment, or *quad*.
// TRN1 and TRN2 on 64-bit elements make its operands: rows a and b become
// [a.low b.low] and [a.high b.high], and likewise the columns.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

#include "mlir/Dialect/Math/IR/Math.h"

using namespace armature;
using namespace armature::aarch64;

/// With the operands of a 4x4 block, these fill most of the registers.
constexpr int64_t sumRegisters = 16;

namespace {
class DotKernel final : public RowKernel {
public:
  DotKernel(const Multiplier &multiplier, const Product &whole)
      : RowKernel(multiplier),
        allColumns(std::max<int64_t>(whole.n.getConstantOr(INT32_MAX), 1)) {}

  Tile getTile() const override {
    return {getTallest(), getWidth(getTallest())};
  }
  int64_t getCodeBytes(const Product &whole) const override {
    // These figures are rough. NEON's tail of an unknown K is a tree of
    // branches, which is deeper for narrow elements.
    int64_t bytes =
        (whole.m.isConstant() ? 512 : 2048) + 1024 * getRowsPerInstruction();
    bool hasCheapTail =
        getUnit().getTraits().predicated || whole.k.isConstant();
    return hasCheapTail ? bytes : bytes * (12 + multiplier.getKGroup()) / 8;
  }
  double estimateCycles(const Workload &block) const override {
    return sumOverRowBlocks(multiplier, block, getTallest(), [&](int64_t rows) {
      return estimateRows(block, rows);
    });
  }

  bool hasLanesAlongK() const override { return true; }

  Packings getPackings(const Product &whole) const override {
    return {packAlongK(whole.lhs), packAlongK(*whole.rhs)};
  }

  Blocking getBlocking(const Product &whole) const override {
    // Cache blocks hold whole tiles of the usual height and the greatest width.
    return {{4, 8, multiplier.getQuadElements()}};
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    forEachRowBlock(b, multiplier, block.m, getTallest(),
                    [&](const RowBlock &rows) {
                      int64_t width = getWidth(rows.height);
                      b.loop(0, block.n, width, [&](Index column) {
                        multiplyTile(b, block, rows, hide(b, column), width);
                      });
                    });
  }

private:
  /// The columns of a tile of `height` rows, so that it has up to 16 vectors of
  /// sums. With MMLA that is 8 x 8 outputs, and otherwise 2 x 8 or 4 x 4.
  int64_t getWidth(int64_t height) const {
    if (multiplier.isMMLA())
      return allColumns > 4 ? 8 : 4;
    return std::min(
        height <= 2 ? 8 : std::max<int64_t>(multiplier.getLeastLanes(), 4),
        allColumns);
  }
  int64_t getTallest() const {
    return multiplier.isMMLA()
               ? 8
               : std::min<int64_t>(sumRegisters / getWidth(4), 8);
  }

  double estimateRows(const Workload &block, int64_t height) const {
    int64_t side = getRowsPerInstruction(), width = getWidth(height);
    int64_t lanes = multiplier.getLeastLanes();
    int64_t elements = multiplier.getExpectedLanes() / lanes *
                       multiplier.getOperandType().getNumElements();
    auto rows = double(llvm::alignTo(height, side));
    double lines = rows + double(width);
    double sums = rows * double(width) / double(side * side);
    Work step = multiplier.getWork(sums * double(side));
    step[Task::VectorLoad] = lines;
    step[Task::VectorShuffle] = multiplier.isMMLA() ? lines : 0;
    if (block.whole.rhs->getElementType() != multiplier.getElementType())
      step[Task::VectorWiden] = double(width);
    step[Task::Scalar] = 3;
    double steps = double(block.outerK) * countSteps(block.k, elements);

    double outputs = rows * countSteps(width, lanes);
    Work initAndEpilogue = (block.init + block.epilogue) * outputs;
    // Each pairwise addition halves the vectors left. SVE unzips twice for it,
    // where NEON has ADDP.
    double unzips = getUnit().getTraits().scalable ? 1.5 : 0.5;
    initAndEpilogue[Task::VectorShuffle] +=
        multiplier.isMMLA() ? sums : unzips * sums;
    initAndEpilogue[Task::VectorFloat] += multiplier.isMMLA() ? outputs : sums;
    initAndEpilogue[Task::VectorInteger] += sums;
    initAndEpilogue[Task::Scalar] +=
        10 + 2 * lines * double(block.outerK) + 2 * outputs;
    if (block.k % elements)
      initAndEpilogue +=
          multiplier.getMaskWork(block.k, elements, block.whole.k) *
          (lines * double(block.outerK));
    int64_t accesses = height * (1 + block.whole.acc.init.variesByRow());
    if (width % lanes || block.whole.n.getConstantOr(1) % width)
      initAndEpilogue += multiplier.getMaskWork(width, lanes, block.whole.n) *
                         double(accesses);
    Work tile = step * steps + initAndEpilogue;
    double tiles = countSteps(block.n, width);
    return tiles * (getCostModel().getCycles(tile) +
                    estimateWaiting(tile, steps * double(side),
                                    tiles * countSteps(block.m, height)));
  }

  /// Columns past the last repeat it, and are not stored.
  void multiplyTile(KernelBuilder &b, const Product &block,
                    const RowBlock &rowBlock, Index column,
                    int64_t width) const {
    bool isWhole = block.n.isConstant() && block.n.getConstant() % width == 0;
    Index count = isWhole ? width : b.min(b.sub(block.n, column), width);
    int64_t side = getRowsPerInstruction();
    int64_t height = llvm::divideCeilSigned(rowBlock.height, side) * side;
    Values sums(height * width / (side * side),
                getEmptySum(b, multiplier.getSumType()));
    sums = b.loop(0, block.outerK, 1, sums, [&](Index run, ValueRange before) {
      SmallVector<Pointer> rows;
      for (int64_t i = 0; i < height; ++i)
        rows.push_back(b.opaque(
            block.lhs.getAddress(b, {rowBlock.getNumber(b, i), 0, run})));
      // Each packed column is a panel.
      Index apart =
          block.rhs->packed ? block.rhs->panelStride : block.rhs->nStride;
      auto getColumns = [&](Index existing) {
        Pointer line = block.rhs->getAddress(b, {0, column, run});
        Values addresses;
        for (int64_t i = 1; i <= width; ++i) {
          line = b.opaque(line);
          addresses.push_back(line.address);
          line = b.advance(line, b.select(b.less(i, existing), apart, 0));
        }
        return addresses;
      };
      auto columns = llvm::map_to_vector(
          b.ifElse(
              b.equal(count, width), [&] { return getColumns(width); },
              [&] { return getColumns(count); }),
          [&](Value address) {
            return Pointer{address, block.rhs->getElementType()};
          });
      return multiplyRun(b, rows, columns, block.k, before);
    });

    int64_t lanes = multiplier.getLeastLanes();
    for (int64_t first = 0; first < width; first += lanes) {
      b.ifThen(b.less(first, first == 0 ? 1 : count), [&] {
        Values totals;
        for (int64_t row = 0; row < height; row += side)
          addWithinQuads(
              b,
              ArrayRef(sums).slice((row / side * width + first) / side,
                                   std::min(lanes, width - first) / side),
              totals);
        totals.truncate(rowBlock.height);
        VectorType type = multiplier.getSumType();
        Index active = b.min(b.sub(count, first), lanes);
        Columns columns{type, b.add(column, first),
                        getUnit().getFirstLanes(b, type, active)};
        block.acc.finish(b, getUnit(), rowBlock, columns, addQuads(b, totals));
      });
    }
  }

  Values multiplyRun(KernelBuilder &b, ArrayRef<Pointer> rows,
                     ArrayRef<Pointer> columns, Index length,
                     ValueRange before) const {
    VectorType type = multiplier.getOperandType();
    auto body = [&](const Strip &strip, ValueRange old) {
      Values sums(old);
      for (const Columns &k : getUnit().split(b, type, strip)) {
        auto load = [&](Pointer line) {
          Value stored = getUnit().load(b, type.clone(line.element),
                                        b.advance(line, k.first), k.active);
          return convertElements(b, stored, type.getElementType(),
                                 /*isUnsigned=*/false);
        };
        auto loadRow = [&](Pointer row) {
          return strip.active.pad(b, load(row));
        };
        // A pair of lines gives an operand for each half of a quad.
        auto getOperands = [&](ArrayRef<Pointer> lines,
                               function_ref<Value(Pointer)> read) -> Values {
          Value first = read(lines[0]);
          if (!multiplier.isMMLA())
            return {first};
          return llvm::to_vector<6>(
              shuffle(b, Shuffle::Transpose, first, read(lines[1]), 64));
        };
        SmallVector<Values> rhs;
        for (size_t i = 0; i < columns.size(); i += getRowsPerInstruction())
          rhs.push_back(getOperands(columns.drop_front(i), load));
        for (size_t row = 0; row < rows.size() / getRowsPerInstruction(); ++row)
          for (auto [half, lhs] : llvm::enumerate(getOperands(
                   rows.drop_front(row * getRowsPerInstruction()), loadRow)))
            for (auto [i, column] : llvm::enumerate(rhs)) {
              Value &sum = sums[row * rhs.size() + i];
              sum = multiplier.multiplyAdd(b, sum, lhs, column[half]);
            }
      }
      return sums;
    };
    return getUnit().stripMine(b, type, length, {}, before, body);
  }

  Value addNeighbours(KernelBuilder &b, Value x, Value y, unsigned bits) const {
    auto [even, odd] = shuffle(b, Shuffle::Unzip, x, y, bits);
    return addSums(b, even, odd);
  }

  /// The first half of the reduction. `sums` cover up to a quad of columns, and
  /// each of their rows adds one vector to `totals`. At 256 bits, where `a0` is
  /// the sum of the first quad of column a, that is [a0 a1 b0 b1 c0 c1 d0 d1].
  /// With MMLA it is [a0 b0 a1 b1 c0 d0 c1 d1].
  void addWithinQuads(KernelBuilder &b, ArrayRef<Value> sums,
                      Values &totals) const {
    if (multiplier.isMMLA())
      return llvm::append_range(totals,
                                shuffle(b, Shuffle::Unzip, sums[0], sums[1],
                                        multiplier.getSumRunBits()));
    VectorType type = multiplier.getSumType();
    Values level(sums);
    for (int64_t left = type.getNumElements(); left > 1; left /= 2) {
      Values next;
      for (size_t i = 0; i < level.size(); i += 2)
        next.push_back(addNeighbours(b, level[i],
                                     level[std::min(i + 1, level.size() - 1)],
                                     type.getElementTypeBitWidth()));
      level = next;
    }
    totals.push_back(level[0]);
  }

  /// The second half: adds a0 to a1 and so on, until the first quad of each
  /// vector is [a b c d]. With MMLA, two columns move as one element.
  Values addQuads(KernelBuilder &b, ValueRange totals) const {
    VectorType type = multiplier.getSumType();
    Index quads = b.div(getUnit().getLaneCount(b, type), type.getNumElements());
    if (quads.is(1))
      return totals;
    Value halvings = math::CountTrailingZerosOp::create(b, b.get(quads));
    return b.repeat(halvings, totals, [&](ValueRange spread) {
      return llvm::map_to_vector<6>(spread, [&](Value total) {
        return addNeighbours(b, total, total,
                             type.getElementTypeBitWidth() *
                                 getRowsPerInstruction());
      });
    });
  }

  int64_t allColumns;
};
} // namespace

std::unique_ptr<MicroKernel>
aarch64::createDotKernel(const Multiplier &multiplier, const Product &whole) {
  return std::make_unique<DotKernel>(multiplier, whole);
}
