// How SME2 combines the taps of windows, two or four vectors at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_GROUPARITHMETIC_H
#define ARMATURE_LIB_KERNELS_WINDOW_GROUPARITHMETIC_H

#include "../SME/MatrixUnit.h"
#include "WindowKernel.h"

namespace armature::sme {

/// Loads `count` elements that are `stride` apart, into `size` vectors with the
/// lanes of `type`.
Values loadGroup(KernelBuilder &b, const MatrixUnit &unit, VectorType type,
                 unsigned size, Pointer from, Index stride, Index count);

/// Computes blocks of a few rows, by one group of vectors of inputs. The depth
/// is static and short, and rows share the inputs that they have in common
/// along it. Columns are contiguous, unless all of them share an element.
class GroupArithmetic {
public:
  /// Null if SME2 has no instruction for the query's product.
  static std::unique_ptr<GroupArithmetic> create(const MatrixUnit &unit,
                                                 const KernelQuery &query);
  virtual ~GroupArithmetic() = default;

  /// The most rows of a block, at any vector length.
  virtual int64_t getMostRows() const = 0;
  virtual unsigned getMostVectors() const { return 4; }

  /// Fills registers with the offsets within blocks of `rows` rows, so it
  /// belongs outside the loops over them.
  void prepare(KernelBuilder &b, const Product &product, int64_t rows);
  /// Computes as many of the columns of `block` as a group holds.
  virtual void emit(KernelBuilder &b, const Product &block) const = 0;

  /// The vectors of a group.
  unsigned vectors = 4;
  /// Whether it pays to test which groups of sums have no column to finish.
  bool skipsEmptySums = false;

protected:
  explicit GroupArithmetic(const MatrixUnit &unit) : unit(unit) {}

  /// Takes the first input and weight of a run, and the carried values.
  using RunBody = function_ref<Values(Pointer, Pointer, ValueRange)>;
  /// Visits the runs from `first` on.
  static Values forEachRun(KernelBuilder &b, const Product &block,
                           int64_t first, ValueRange carried, RunBody body);
  /// The group of `init` at `row` from `column` on, of `size` vectors.
  Values loadInitGroup(KernelBuilder &b, const Product &block, int64_t row,
                       Index column, unsigned size) const;
  /// Finishes and stores a group of `row`, from `column` on.
  void storeGroup(KernelBuilder &b, const Product &block, int64_t row,
                  Index column, Values sums) const;

  /// A group of inputs, and the taps of the block that it is.
  struct Input {
    Index offset;
    SmallVector<TapUse> uses;
  };

  const MatrixUnit &unit;
  SmallVector<Input> inputs;
  SmallVector<Index> weightOffsets;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_WINDOW_GROUPARITHMETIC_H
