// The MVE kernel for floats whose lanes are depth. It serves a few rows times
// a right operand that is contiguous along depth, where a transposed copy would
// cost more than the product.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TiledKernel.h"
#include "armature/Dialect/MVE/IR/ArithOps.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Dialect/MVE/Transforms/Loops.h"

using namespace armature;
using namespace armature::mve;

namespace {
class FloatDotKernel final : public TiledKernel {
public:
  explicit FloatDotKernel(const KernelQuery &query) : TiledKernel(query) {
    sizeTile(query);
  }

  double estimateCycles(const Workload &block) const override {
    double vectors =
        double(block.outerK) * countSteps(block.k, sumType.getNumElements());
    return double(block.m * block.n) *
               (vectors * (convertsFloats ? 5 : 2.4) + 12) +
           estimateEnds(block);
  }

  bool hasLanesAlongK() const override { return true; }

  Packings getPackings(const Product &whole) const override {
    Packings packings;
    if (!whole.lhs.kStride.is(1))
      packings.lhs = {Packing::KContiguous};
    if (!whole.rhs->kStride.is(1))
      packings.rhs = {Packing::KContiguous};
    return packings;
  }

private:
  /// Each column takes a register of sums and a pointer.
  static constexpr int width = 6;

  Blocking getUnits() const override {
    Blocking units;
    units.unit.n = width;
    return units;
  }
  Starting getStarting(const Product &) const override {
    return Starting::Filled;
  }

  void accumulate(KernelBuilder &b, const Product &part, const Matrix &sums,
                  Starting) override {
    Index whole = b.roundDown(part.n, width);
    Index left = b.sub(part.n, whole);
    b.loop(0, part.m, 1, [&](Index row) {
      b.loop(0, whole, width, [&](Index column) {
        multiplyColumns(b, part, sums, {row, column}, width);
      });
      int64_t each = std::max<int64_t>(left.getConstantOr(1), 1);
      b.loop(whole, part.n, each, [&](Index column) {
        multiplyColumns(b, part, sums, {row, column}, each);
      });
    });
  }

  Values multiplyRun(KernelBuilder &b, const Product &part,
                     const Position &from, ValueRange sums) const {
    // Hidden, so that each column steps a pointer of its own.
    SmallVector<Pointer> columns;
    for (int64_t column : llvm::seq<int64_t>(sums.size()))
      columns.push_back(b.opaque(
          part.rhs->getAddress(b, {0, b.add(from.n, column), from.outerK})));
    Pointer row = part.lhs.getAddress(b, from);

    auto trip = [&](OpBuilder &, Location, Value depth, Value mask,
                    ValueRange old) {
      auto load = [&](Pointer first) {
        Value lanes =
            unit->load(b, sumType.cloneWith({}, first.element),
                       b.advance(first, depth), {mask, b.sub(part.k, depth)});
        ScheduleBarrierOp::create(b);
        return convertElements(b, lanes, sumType.getElementType(),
                               /*isUnsigned=*/false);
      };
      Value left = load(row);
      Values next;
      for (auto [column, sum] : llvm::zip_equal(columns, old)) {
        next.push_back(FmaOp::create(b, left, load(column), sum));
        ScheduleBarrierOp::create(b);
      }
      return next;
    };
    return buildPredicatedLoop(b, b.getLoc(), b.get(part.k),
                               sumType.getNumElements(), sums, trip);
  }

  void multiplyColumns(KernelBuilder &b, const Product &part,
                       const Matrix &sums, const Position &from,
                       int64_t columns) const {
    // Adding -0.0 changes nothing, not even a zero's sign.
    Value nothing =
        splat(b, sumType,
              arith::ConstantOp::create(
                  b, b.getFloatAttr(sumType.getElementType(), -0.0)));
    Values lanes =
        b.loop(0, part.outerK, 1, Values(columns, nothing),
               [&](Index run, ValueRange before) {
                 return multiplyRun(b, part, {from.m, from.n, run}, before);
               });
    for (auto [column, vector] : llvm::enumerate(lanes)) {
      Pointer place = sums.getAddress(
          b, from.m, b.add(from.n, static_cast<int64_t>(column)));
      Value before = b.load(place);
      b.store(vector::ReductionOp::create(b, vector::CombiningKind::ADD, vector,
                                          before,
                                          arith::FastMathFlags::reassoc),
              place);
    }
  }
};
} // namespace

std::unique_ptr<MicroKernel>
mve::createFloatDotKernel(const KernelQuery &query) {
  const Product &product = query.product;
  const Operand &rhs = *product.rhs;
  // Constants are packed for the broadcast kernel, unless it would idle.
  bool hasLanes =
      !product.n.is(1) &&
      (rhs.nStride.is(1) || (rhs.isConstant && estimate(product.n) >= 4));
  // Columns that fill half a vector at most repay a transposed copy.
  constexpr int64_t halfVectorBytes = 8, deepBytes = 128, several = 4;
  bool isNarrow =
      estimate(product.n) * getByteSize(product.accumulator) <=
          halfVectorBytes &&
      estimate(product.k) * getByteSize(product.accumulator) >= deepBytes &&
      estimate(product.m) >= several && product.lhs.kStride.is(1);
  if (!isa<FloatType>(product.accumulator) || query.strictFp ||
      (!isNarrow && (hasLanes || !rhs.kStride.is(1))) ||
      rhs.getElementType().isInteger() ||
      product.lhs.getElementType().isInteger())
    return nullptr;
  return std::make_unique<FloatDotKernel>(query);
}
