// What the SME micro-kernels share: groups of vectors, and rows of ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_MATRIXUNIT_H
#define ARMATURE_LIB_KERNELS_SME_MATRIXUNIT_H

#include "armature/Kernels/MicroKernel.h"

namespace armature::sme {

/// The active elements of one, two or four consecutive vectors.
struct GroupMask {
  VectorType type;
  unsigned vectors;
  /// A predicate-as-counter, or else each vector's own lanes.
  Value counter;
  SmallVector<Columns> parts;
};

/// Emits the streaming code of one product.
///
/// A *word* is an element of the sums' size. It holds `kGroup` operands that
/// are neighbours along K, and a *step* of an inner loop takes one word of each
/// row and column. So all element types move through the same code. A *lane* is
/// a word's place in a vector: a row of the left operand, or a column of the
/// right. A *group* is up to four vectors that one instruction takes.
///
/// The kernels use four tiles. Row r of tile t is vector `r * wordBytes + t` of
/// ZA, so one move between vectors and the byte tile serves a row of all four.
class MatrixUnit {
public:
  static constexpr unsigned tiles = 4;
  /// The most words that a vector holds at any length, as 32-bit words.
  static constexpr int64_t maxWords = 64;

  explicit MatrixUnit(const KernelQuery &query);
  MatrixUnit(const Target &target, bool strictFp, Type operand, Type sum);

  const VectorUnit &getVectors() const { return *vectors; }
  bool hasGroups() const { return vectors->getTarget().has("sme2"); }
  int64_t getExpectedWords() const {
    return vectors->getExpectedLanes(sumType);
  }
  /// The words in 128 bits, and so the rows of a tile at the shortest length.
  unsigned getQuadWords() const { return sumType.getNumElements(); }
  /// Whether `k` floats may end within a word. The right operand must then fill
  /// the word with -0.0, or the product would flip a sum of -0.0.
  bool hasSignedPadding(Index k) const {
    return isa<FloatType>(operandType.getElementType()) &&
           k.getConstantOr(1) % kGroup != 0;
  }

  Task getOuterProductTask() const;
  /// The init and the epilogue of a vector of sums, in rows of `n`.
  Work getEndsWork(const Workload &block, int64_t n) const;
  /// That `work`, where the sums have default NaNs; see `GroupEpilogue`.
  static Work withDefaultNaNs(Work work, const Epilogue &epilogue);

  /// Emits `body` in streaming mode, with all of ZA.
  void enter(KernelBuilder &b, function_ref<void()> body);

  /// The first `count` elements of `size` vectors of `type`, or all of them.
  GroupMask getMask(KernelBuilder &b, VectorType type, unsigned size,
                    std::optional<Index> count = std::nullopt) const;
  Values load(KernelBuilder &b, Pointer from, const GroupMask &mask) const;
  void store(KernelBuilder &b, ValueRange group, Pointer to,
             const GroupMask &mask) const;
  /// Interleaves the elements of two or four vectors. `unzip` undoes it, and
  /// needs SME2.
  Values zip(KernelBuilder &b, ValueRange group) const;
  Values unzip(KernelBuilder &b, ValueRange group) const;

  /// Move vectors to and from the vector group of ZA at `slice`.
  void writeGroup(KernelBuilder &b, Index slice, ValueRange group) const;
  Values readGroup(KernelBuilder &b, Index slice, VectorType type,
                   unsigned size) const;
  /// Adds `terms`, times any `factors`, to that group. They are as wide as it.
  void addToGroup(KernelBuilder &b, Index slice, ValueRange terms,
                  ValueRange factors = {}, IntegerAttr lane = {}) const;

  Value getTile(KernelBuilder &b, unsigned number) const;
  /// Moves vectors to and from consecutive vectors of ZA.
  void write(KernelBuilder &b, Index first, ValueRange group) const;
  Values read(KernelBuilder &b, Index first, VectorType type,
              unsigned size) const;
  /// As `load` of bytes and then `write`. A single vector needs no register.
  void loadRow(KernelBuilder &b, Index first, Pointer from,
               const GroupMask &mask) const;

  VectorType operandType, sumType;
  int64_t wordBytes, kGroup;
  /// Valid inside `enter`: the words in a vector, and the handle to ZA.
  Index words;
  Value array;

private:
  std::unique_ptr<VectorUnit> vectors;
};

/// A loop whose index selects slices of ZA. The index is opaque, as a slice's
/// must be, so that it can stay in the register that selects them.
Values forEachSlice(KernelBuilder &b, Index begin, Index end, int64_t step,
                    ValueRange carried, KernelBuilder::LoopBody body);
/// The same from slice 0 on, for a body that carries nothing.
void forEachSlice(KernelBuilder &b, Index end, int64_t step,
                  function_ref<void(Index)> body);

/// Finishes the sums of up to four consecutive vectors of columns.
class GroupEpilogue {
public:
  /// Covers `count` columns from `first`, which fit in `size` vectors.
  ///
  /// Arithmetic in ZA gives only the default NaN, which is positive. If all
  /// sums come from there, the caller sets `hasDefaultNaNs`. A ReLU is then a
  /// maximum of their bits as integers, which is three times as fast; and a
  /// ReLU6 that gives 0 for NaN is one FCLAMP.
  GroupEpilogue(KernelBuilder &b, const MatrixUnit &unit,
                const Epilogue &epilogue, Index first, Index count,
                unsigned size, bool hasDefaultNaNs = false);

  /// `output` is the address of the first column in row `row`.
  void store(KernelBuilder &b, Index row, Pointer output, Values sums) const;

private:
  const MatrixUnit &unit;
  bool hasDefaultNaNs;
  std::vector<ColumnEpilogue> epilogues;
  /// Set if the results can leave in one store.
  std::optional<GroupMask> mask;
  /// How many vectors of narrow results make one that is stored.
  unsigned joined = 1;
};

/// The first values of `count` columns from `first`, in `size` vectors.
Values loadInit(KernelBuilder &b, const MatrixUnit &unit, const Init &init,
                Index row, Index first, Index count, unsigned size);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_MATRIXUNIT_H
