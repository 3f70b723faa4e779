// Applies an epilogue to sums that wait in scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "EpiloguePass.h"
#include "armature/Kernels/Cursor.h"

using namespace armature;
using namespace armature::mve;

int64_t EpiloguePass::countChains(const VectorUnit &unit,
                                  const Epilogue &epilogue, int64_t most) {
  // A longer body holds more constants, and overlaps more with itself.
  constexpr unsigned shortBody = 14, longBody = 64;
  unsigned cost = epilogue.getCost(unit);
  if (cost <= shortBody)
    return most;
  return cost <= longBody && most % 2 == 0 ? 2 : 1;
}

double EpiloguePass::estimateVector(const VectorUnit &unit,
                                    const Work &epilogue) {
  Work vector = epilogue + Work{{Task::VectorLoad, 1}, {Task::Scalar, 1}};
  return unit.getCostModel().getCycles(vector);
}

namespace {

/// What all rows share in a vector of columns.
class SharedColumns {
public:
  SharedColumns(KernelBuilder &b, const EpiloguePass &pass,
                const Columns &columns)
      : pass(pass), columns(columns),
        epilogue(b, pass.unit, pass.epilogue, columns), addend(pass.offset) {
    if (!pass.init || pass.init->variesByRow())
      return;
    Value init = pass.init->load(b, pass.unit, 0, columns);
    addend = addend ? addSums(b, init, addend) : init;
  }

  Pointer locate(KernelBuilder &b, const Matrix &matrix, Index row) const {
    return matrix.getAddress(b, row, columns.first);
  }
  Value finish(KernelBuilder &b, Index row, Pointer from) const {
    Value sums = pass.unit.load(b, columns.type, from);
    if (addend)
      sums = addSums(b, sums, addend);
    if (pass.init && pass.init->variesByRow())
      sums = addSums(b, sums, pass.init->load(b, pass.unit, row, columns));
    return epilogue.apply(b, row, sums);
  }
  void store(KernelBuilder &b, Value elements, Pointer to) const {
    pass.unit.storeStrided(b, elements, to, pass.epilogue.output.nStride,
                           columns.active);
  }

private:
  const EpiloguePass &pass;
  Columns columns;
  ColumnEpilogue epilogue;
  Value addend;
};

} // namespace

/// The stores come last, since no load could be moved ahead of one.
static void finishTile(KernelBuilder &b, const EpiloguePass &pass,
                       ArrayRef<SharedColumns> vectors, Index first,
                       int64_t rows) {
  Values results;
  for (const SharedColumns &vector : vectors)
    for (int64_t i : llvm::seq(rows)) {
      Index row = b.add(first, i);
      results.push_back(
          vector.finish(b, row, vector.locate(b, pass.sums, row)));
    }
  const Value *result = results.begin();
  for (const SharedColumns &vector : vectors)
    for (int64_t i : llvm::seq(rows))
      vector.store(b, *result++,
                   vector.locate(b, pass.epilogue.output, b.add(first, i)));
}

/// With more rows, LLVM would run out of registers for their pointers. So one
/// steps down the sums, and one down the output.
static void finishTallTile(KernelBuilder &b, const EpiloguePass &pass,
                           const SharedColumns &vector, Index first,
                           int64_t rows) {
  const Matrix &output = pass.epilogue.output;
  Stride sumStride(b, pass.sums.mStride), outputStride(b, output.mStride);
  Cursor from(b, vector.locate(b, pass.sums, first), sumStride),
      to(b, vector.locate(b, output, first), outputStride);
  for (int64_t done = 0; done < rows;) {
    Values results;
    for (int64_t i :
         llvm::seq(done, std::min(done + EpiloguePass::mostChains, rows)))
      results.push_back(vector.finish(b, b.add(first, i), from.get(i)));
    for (Value result : results)
      vector.store(b, result, to.get(done++));
  }
}

void EpiloguePass::emit(KernelBuilder &b, const Chunks &rows,
                        Index columns) const {
  VectorType type = unit.getVectorType(sums.base.element);
  auto forEachStrip = [&](const StripOptions &options,
                          function_ref<void(ArrayRef<SharedColumns>)> body) {
    unit.forEachStrip(b, type, columns, options, [&](const Strip &strip) {
      SmallVector<SharedColumns> vectors;
      for (const Columns &each : unit.split(b, type, strip))
        vectors.emplace_back(b, *this, each);
      body(vectors);
    });
  };
  if (rows.total.is(1)) {
    auto chains = unsigned(llvm::bit_floor(uint64_t(rows.size.getConstant())));
    bool isWhole =
        columns.getConstantOr(1) % (chains * type.getNumElements()) == 0;
    return forEachStrip(
        {isWhole ? chains : 1, /*laneWise=*/!isWhole},
        [&](auto vectors) { finishTile(b, *this, vectors, 0, 1); });
  }
  if (goesDown)
    return forEachStrip({}, [&](auto vectors) {
      // So few rows need no loop.
      if (int64_t all = rows.total.getConstantOr(INT32_MAX);
          rows.size.is(mostChains) && all <= 2 * mostChains)
        return finishTallTile(b, *this, vectors.front(), 0, all);
      rows.forEachConstant(b, [&](Index first, int64_t height) {
        finishTile(b, *this, vectors, first, height);
      });
    });
  rows.forEachConstant(b, [&](Index first, int64_t height) {
    forEachStrip({}, [&](auto vectors) {
      if (height > mostChains)
        return finishTallTile(b, *this, vectors.front(), first, height);
      finishTile(b, *this, vectors, first, height);
    });
  });
}
