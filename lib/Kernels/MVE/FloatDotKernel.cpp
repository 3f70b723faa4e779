// The MVE kernel for floats whose lanes run along K. Each output has a vector
// of sums, which is added up at the end. A row meets six columns at a time:
//
//     a = load lhs[m, k : k + 4]
//     sums[j] += a * load rhs[n + j, k : k + 4]      for j from 0 to 5
//
// It suits few rows, where a transposed copy would cost more than the product.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BufferedKernel.h"
#include "armature/Dialect/MVE/IR/ArithOps.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Dialect/MVE/Transforms/Loops.h"

using namespace armature;
using namespace armature::mve;

namespace {
class FloatDotKernel final : public BufferedKernel {
public:
  explicit FloatDotKernel(const KernelQuery &query) : BufferedKernel(query) {
    sizeBuffer(query);
  }

  bool hasLanesAlongK() const override { return true; }

  Packings getPackings(const Product &whole) const override {
    Packings packings;
    if (!whole.lhs.kStride.is(1))
      packings.lhs = {Packing::KContiguous};
    if (!whole.rhs->kStride.is(1))
      packings.rhs = {whole.rhs->isConstant ? Packing::Packed
                                            : Packing::KContiguous};
    return packings;
  }

private:
  /// Each column takes a register of sums and a pointer.
  static constexpr int width = 6;

  Blocking getUnits() const override { return {{1, width, 1}}; }
  Starting getStarting(const Product &) const override {
    return Starting::Filled;
  }

  double estimatePart(const Workload &part) const override {
    int64_t lanes = sumType.getNumElements();
    auto estimateColumns = [&](int64_t columns) {
      Work trip{{Task::VectorLoad, columns + 1},
                {Task::VectorMultiply, columns},
                {Task::VectorFloat, convertsFloats ? columns + 1 : 0}};
      // A run sets up its loop and pointers. Lanes are added up one by one.
      double run = getCostModel().getCycles(trip) * countSteps(part.k, lanes) +
                   double(6 + columns);
      return double(part.outerK) * run + double(6 + columns * (2 * lanes - 1));
    };
    double row = sumOverChunks(part.n, width, estimateColumns,
                               part.whole.n.isConstant());
    return double(part.m) * (row + estimateRowAddress(part.whole));
  }

  void accumulate(KernelBuilder &b, const Product &part, const Matrix &sums,
                  Starting) override {
    b.loop(0, part.m, 1, [&](Index row) {
      Chunks{part.n, width}.forEachConstant(b, [&](Index first, int64_t count) {
        multiplyColumns(b, part, sums, {row, first}, count);
      });
    });
  }

  Values multiplyRun(KernelBuilder &b, const Product &part,
                     const Position &from, ValueRange sums) const {
    // Opaque, so that each column steps a pointer of its own.
    SmallVector<Pointer> columns;
    for (int64_t column : llvm::seq<int64_t>(sums.size()))
      columns.push_back(b.opaque(
          part.rhs->getAddress(b, {0, b.add(from.n, column), from.outerK})));
    Pointer row = part.lhs.getAddress(b, from);

    // Barriers keep loads and multiplies alternating, so that they overlap. The
    // loop keeps the inactive lanes of the sums.
    auto trip = [&](OpBuilder &, Location, Value k, Value mask,
                    ValueRange old) {
      auto load = [&](Pointer first) {
        Value lanes = unit->load(b, sumType.cloneWith({}, first.element),
                                 b.advance(first, k), {mask, b.sub(part.k, k)});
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
    Value nothing = getEmptySum(b, sumType);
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
  // The lanes reorder each sum.
  if (query.strictFp || !isa<FloatType>(product.lhs.getElementType()) ||
      !isa<FloatType>(product.rhs->getElementType()))
    return nullptr;
  return std::make_unique<FloatDotKernel>(query);
}
