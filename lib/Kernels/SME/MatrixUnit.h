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
  SmallVector<ActiveLanes, 4> lanes;
};

/// Emits the streaming code of one product.
///
/// A *word* is an element of the accumulator's size. It holds `group` operands
/// from consecutive depths, and a *step* of an inner loop consumes one word of
/// each row and column. So all element types move through the same code.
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
  int64_t getExpectedWords() const;
  /// Whether a run of `depth` floats may end within a word. One operand must
  /// then fill the word with -0.0, or the product would flip a sum of -0.0.
  bool hasSignedPadding(Index depth) const {
    return isa<FloatType>(operandType.getElementType()) &&
           depth.getConstantOr(1) % group != 0;
  }

  /// Emits `body` in streaming mode, with all of ZA.
  void enter(KernelBuilder &b, function_ref<void()> body);

  /// Emits `body` twice, and lets the vector length choose. In the *tuned*
  /// copy, for the length that the CPU is built with, `words` is a constant, so
  /// that loops over a tile unroll. The copy for all other lengths should be
  /// short.
  void forEachLength(KernelBuilder &b, function_ref<void()> body);
  bool isTuned() const { return words.isConstant(); }
  /// The elements of `type` in `count` vectors, in terms of vscale even where
  /// tuned: only such a distance is an access's immediate offset.
  Index getDistance(KernelBuilder &b, VectorType type, int64_t count) const;

  /// The first `count` lanes of a vector of `type`.
  ActiveLanes getFirstLanes(KernelBuilder &b, VectorType type,
                            Index count) const;
  /// The first `count` elements of `size` vectors of `type`, or all of them.
  GroupMask getMask(KernelBuilder &b, VectorType type, unsigned size,
                    std::optional<Index> count = std::nullopt) const;
  Values load(KernelBuilder &b, Pointer from, const GroupMask &mask) const;
  void store(KernelBuilder &b, ValueRange group, Pointer to,
             const GroupMask &mask) const;
  /// Interleaves the elements of two or four vectors.
  Values zip(KernelBuilder &b, ValueRange group) const;

  Value getTile(KernelBuilder &b, unsigned number) const;
  /// Moves vectors to and from consecutive vectors of ZA.
  void write(KernelBuilder &b, Index first, ValueRange group) const;
  Values read(KernelBuilder &b, Index first, VectorType type,
              unsigned size) const;

  /// As `load` and then `write`, or `read` and then `store`. A single vector
  /// needs no register in between.
  void loadRow(KernelBuilder &b, Index first, Pointer from,
               const GroupMask &mask) const;
  void storeRow(KernelBuilder &b, Index first, Pointer to,
                const GroupMask &mask) const;
  /// The mask for those two, of `count` elements of `type`.
  GroupMask getRowMask(KernelBuilder &b, VectorType type, unsigned size,
                       Index count) const;

  VectorType operandType, sumType;
  int64_t wordBytes, group;
  /// Valid inside `enter`: the words in a vector, and the handle to ZA.
  Index words;
  Value array;

private:
  /// Whether `count` elements are known to fill `size` vectors of `type`.
  bool fills(Index count, VectorType type, unsigned size) const;

  std::unique_ptr<VectorUnit> vectors;
};

/// Finishes the sums of up to four consecutive vectors of columns.
class GroupEpilogue {
public:
  /// Covers `count` columns from `first`, which fit in `size` vectors.
  GroupEpilogue(KernelBuilder &b, const MatrixUnit &unit,
                const Epilogue &epilogue, Index first, Index count,
                unsigned size);

  /// `output` is the address of the first column in row `row`.
  void store(KernelBuilder &b, Index row, Pointer output, Values sums) const;

private:
  const MatrixUnit &unit;
  SmallVector<ColumnEpilogue, 4> finishers;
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
