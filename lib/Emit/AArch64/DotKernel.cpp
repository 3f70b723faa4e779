// Multiplies factors that are both contiguous along the depth, as they lie.
// Each output has a vector of partial sums, whose lanes are added at the end.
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
  DotKernel(const Multiplier &multiplier, const KernelOptions &options)
      : RowKernel(multiplier, options, "dots") {}

  Presentations getPresentations(const Product &whole) const override {
    return {presentAlongDepth(whole.lhs), presentAlongDepth(*whole.rhs)};
  }

  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t) override {
    return {0, getCachedColumns(b, whole), 0, 4, 8, multiplier.getQuadDepth()};
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    int64_t columns = block.columns.getConstantOr(INT64_MAX);
    int64_t narrowest = std::max<int64_t>(multiplier.getLeastLanes(), 4);
    int64_t tallest =
        std::min<int64_t>(sumRegisters / std::min(narrowest, columns), 8);
    forEachRowBlock(
        b, block.rows, tallest, {1}, [&](Index row, int64_t height) {
          int64_t width = std::min(height == 1 ? 8 : narrowest, columns);
          b.loop(0, block.columns, width, [&](Index column) {
            multiplyTile(b, block, {hide(b, row), hide(b, column)}, height,
                         width);
          });
        });
  }

private:
  /// Columns past the last repeat it, and are not stored.
  void multiplyTile(KernelBuilder &b, const Product &block,
                    const Position &origin, int64_t height,
                    int64_t width) const {
    bool isWhole =
        block.columns.isConstant() && block.columns.getConstant() % width == 0;
    Index count =
        isWhole ? width : b.min(b.sub(block.columns, origin.column), width);
    Values sums(height * width,
                Multiplier::getIdentity(b, multiplier.getSumType()));
    sums = b.loop(0, block.runs, 1, sums, [&](Index run, ValueRange before) {
      SmallVector<Pointer> rows, columns;
      for (int64_t i = 0; i < height; ++i)
        rows.push_back(
            b.opaque(block.lhs.getAddress(b, {b.add(origin.row, i), 0, run})));
      for (int64_t i = 0; i < width; ++i)
        columns.push_back(b.opaque(block.rhs->getAddress(
            b, {0, b.add(origin.column, b.min(i, b.sub(count, 1))), run})));
      return multiplyRun(b, rows, columns, block.depth, before);
    });

    int64_t lanes = multiplier.getLeastLanes();
    for (int64_t first = 0; first < width; first += lanes) {
      b.ifThen(b.less(first, first == 0 ? 1 : count), [&] {
        Values totals;
        for (int64_t row = 0; row < height; ++row)
          totals.push_back(addLanes(
              b, ArrayRef(sums).slice(row * width + first,
                                      std::min(lanes, width - first))));
        VectorType type = multiplier.getSumType();
        Index active = b.min(b.sub(count, first), lanes);
        finish(b, block.ends, origin.row, totals,
               {type, b.add(origin.column, first),
                getUnit().getFirstLanes(b, type, active)});
      });
    }
  }

  Values multiplyRun(KernelBuilder &b, ArrayRef<Pointer> rows,
                     ArrayRef<Pointer> columns, Index depth,
                     ValueRange before) const {
    VectorType type = multiplier.getOperandType();
    auto body = [&](const Strip &strip, ValueRange old) {
      Values sums(old);
      for (unsigned i = 0; i < strip.vectors; ++i) {
        Index k =
            b.add(strip.offset, b.mul(getUnit().getLaneCount(b, type), i));
        auto load = [&](Pointer line) {
          return getUnit().load(b, type, b.advance(line, k), strip.active);
        };
        Values rhs = llvm::map_to_vector(columns, load);
        Value *sum = sums.begin();
        for (Pointer row : rows) {
          Value lhs = load(row);
          if (!strip.active.isAll() && isa<FloatType>(type.getElementType()))
            lhs = arith::SelectOp::create(b, strip.active.mask, lhs,
                                          Multiplier::getIdentity(b, type));
          for (Value column : rhs) {
            *sum = multiplier.multiplyAdd(b, *sum, lhs, column);
            ++sum;
          }
        }
      }
      return sums;
    };
    return getUnit().stripMine(b, type, depth, {}, before, body);
  }

  /// A vector whose lane i is the total of `vectors[i]`, for up to a quad of
  /// them.
  Value addLanes(KernelBuilder &b, ArrayRef<Value> vectors) const {
    VectorType type = multiplier.getSumType();
    auto addNeighbours = [&](Value x, Value y) {
      auto [even, odd] = multiplier.getInstructions().shuffle(
          b, Shuffle::Unzip, x, y, type.getElementTypeBitWidth());
      return multiplier.add(b, even, odd);
    };
    Values level(vectors);
    for (int64_t left = type.getNumElements(); left > 1; left /= 2) {
      Values next;
      for (size_t i = 0; i < level.size(); i += 2)
        next.push_back(
            addNeighbours(level[i], level[std::min(i + 1, level.size() - 1)]));
      level = next;
    }
    // Each total is now spread over a lane for every quad of the vector.
    Index quads = b.div(getUnit().getLaneCount(b, type), type.getNumElements());
    if (quads.is(1))
      return level[0];
    Value halvings = math::CountTrailingZerosOp::create(b, b.get(quads));
    return b.repeat(halvings, level, [&](ValueRange total) {
      return Values{addNeighbours(total[0], total[0])};
    })[0];
  }

  void finish(KernelBuilder &b, const Ends &ends, Index firstRow,
              ValueRange totals, const Columns &columns) const {
    Values sums = ends.withStart(b, [&](const Start &start) {
      Values started;
      for (auto [row, total] : llvm::enumerate(totals)) {
        Index at = b.add(firstRow, static_cast<int64_t>(row));
        started.push_back(
            multiplier.add(b, start.load(b, getUnit(), at, columns), total));
      }
      return started;
    });
    ends.withFinish(b, [&](const Finish &end) {
      ColumnFinisher finisher(b, getUnit(), end, columns);
      for (auto [row, sum] : llvm::enumerate(sums))
        finisher.store(b, b.add(firstRow, static_cast<int64_t>(row)), sum);
    });
  }
};
} // namespace

std::unique_ptr<MicroKernel>
aarch64::createDotKernel(const Multiplier &multiplier,
                         const KernelOptions &options) {
  return std::make_unique<DotKernel>(multiplier, options);
}
