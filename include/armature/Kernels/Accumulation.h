// How a contraction's accumulators begin, and how they reach the output.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_ACCUMULATION_H
#define ARMATURE_KERNELS_ACCUMULATION_H

#include "armature/Kernels/VectorUnit.h"
#include "armature/Target/CostModel.h"

namespace armature {

/// An operand with an element per row and column. A stride may be 0.
struct Matrix {
  Pointer base;
  Index mStride = 0, nStride = 0;

  bool variesByRow() const { return !mStride.is(0); }
  bool variesByColumn() const { return !nStride.is(0); }
  bool isTransposed() const { return mStride.is(1) && !nStride.is(1); }
  Pointer getAddress(KernelBuilder &b, Index row, Index column) const;
  Matrix slice(KernelBuilder &b, Index row, Index column) const;
};

/// The rows of one register block.
struct RowBlock {
  Index first;
  int64_t height = 1;
  /// How many exist, where the last one may only repeat the one before.
  std::optional<Index> count = std::nullopt;

  /// The product's row for `row`, which may be past the last.
  Index getNumber(KernelBuilder &b, int64_t row) const;
  /// Calls `body` with each row that exists, and its number.
  void forEachRow(KernelBuilder &b,
                  function_ref<void(int64_t, Index)> body) const;
};

/// The first values of the accumulators: one scalar, or a matrix.
struct Init {
  Value scalar;
  Matrix matrix;

  /// Whether all are zero, and not a negative zero.
  bool isZero() const;
  /// Only then can a sum be -0.0.
  bool mayBeNegativeZero() const;
  /// Whether they lie in contiguous rows, in the type `accumulator`.
  bool isPlainLoad(Type accumulator) const {
    return !scalar && matrix.nStride.is(1) &&
           matrix.base.element == accumulator;
  }
  bool variesByRow() const { return !scalar && matrix.variesByRow(); }
  /// What `load` does for a vector of `lanes` sums.
  Work getWork(int64_t lanes) const;
  Value load(KernelBuilder &b, const VectorUnit &unit, Index row,
             const Columns &columns) const;
};

/// What turns complete accumulators into the output.
struct Epilogue {
  /// Takes an accumulator and an element of each extra; null if the
  /// accumulators are stored as they are.
  mlir::Block *body = nullptr;
  SmallVector<Matrix> extras;
  Matrix output;

  /// Whether the accumulators go unchanged to contiguous rows.
  bool isPlainStore() const { return !body && output.nStride.is(1); }
  /// About how many instructions `body` takes per vector.
  unsigned getCost(const VectorUnit &unit) const;
  /// What it does for a vector of `lanes` sums, with its loads and its store.
  Work getWork(const VectorUnit &unit, int64_t lanes) const;
};

/// Finishes the vectors of some columns, row by row. Construction loads the
/// extras that all rows share, so it belongs outside the loop over rows.
class ColumnEpilogue {
public:
  ColumnEpilogue(KernelBuilder &b, const VectorUnit &unit,
                 const Epilogue &epilogue, const Columns &columns);

  /// The output's elements, for a caller that stores them itself.
  Value apply(KernelBuilder &b, Index row, Value accumulators) const;
  void store(KernelBuilder &b, Index row, Value accumulators) const;

private:
  const VectorUnit &unit;
  const Epilogue &epilogue;
  Columns columns;
  /// Null for an extra that varies by row.
  Values shared;
};

/// The init and the epilogue of a block. Where K is split into several blocks,
/// those in between begin and end in a matrix of partial sums.
struct Accumulation {
  Init init;
  Epilogue epilogue;
  /// Whether the start is what the output holds.
  bool initIsOutput = false;
  Matrix partial;
  /// Each an `i1`, or null if it always holds.
  Value isFirst, isLast;

  /// These call `body` with the end that applies: twice, in the arms of a
  /// branch, if only run time can tell.
  Values withInit(KernelBuilder &b,
                  function_ref<Values(const Init &)> body) const;
  void withEpilogue(KernelBuilder &b,
                    function_ref<void(const Epilogue &)> body) const;

  /// The first values of a tile of sums, row after row.
  Values loadSums(KernelBuilder &b, const VectorUnit &unit,
                  const RowBlock &rows, ArrayRef<Columns> vectors) const;
  /// Applies the epilogue to such a tile, and stores it.
  void storeSums(KernelBuilder &b, const VectorUnit &unit, const RowBlock &rows,
                 ArrayRef<Columns> vectors, ValueRange sums) const;
  /// Adds the init to a vector of `totals` in each row, and then stores them
  /// so.
  void finish(KernelBuilder &b, const VectorUnit &unit, const RowBlock &rows,
              const Columns &columns, ValueRange totals) const;

  /// Those that exist of the init, the extras, the output and the partial sums.
  SmallVector<Matrix *> listMatrices();
  Accumulation slice(KernelBuilder &b, Index row, Index column) const;
};

} // namespace armature

#endif // ARMATURE_KERNELS_ACCUMULATION_H
