// Chooses and prices the blocks that a product is cut into.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_CACHEBLOCKS_H
#define ARMATURE_SELECT_CACHEBLOCKS_H

#include "armature/Kernels/Copies.h"

namespace armature {

/// A product's sizes, as numbers.
struct Extents {
  int64_t m, n, outerK, k;
};

/// How one kernel's product is cut up, and what follows from that. The loops
/// are:
///
///     for each block of M, of N and of K:
///       copy the block of the right operand
///       for each `lhsRows` rows:
///         copy them, and multiply
///
/// So a block of the right operand stays in L2 while the rows pass it, and the
/// rows of a block of M stay in the last cache while all of N passes them.
class CacheBlocks {
public:
  /// `stored` is the product as it lies in memory, and `whole` as the kernel
  /// takes it. All three must outlive this.
  CacheBlocks(const MicroKernel &kernel, const Product &stored,
              const Product &whole);

  /// Takes the fastest blocks whose scratch fits, or else the smallest.
  void choose(int64_t scratchBytes);
  /// Takes the nearest to these that the kernel can.
  void force(BlockSizes blocks, int64_t rows);

  /// The kernel's, and a copy of each operand that changes type.
  Packings packings;
  /// The kernel's, with the units of packed and encoded operands.
  Blocking blocking;
  /// 0 where the product is not cut.
  BlockSizes sizes;
  int64_t lhsRows = 0;

  int countLoops() const {
    return !!sizes.m + !!sizes.n + !!sizes.k + !!lhsRows;
  }
  /// The steps of the loops over the outer K and over K; 0 for no loop.
  std::pair<int64_t, int64_t> getKSteps(int64_t outerK, int64_t k) const;
  /// The most that one multiplication covers.
  BlockSizes getLargest() const;
  /// The elements of an operand's copy; 0 if it has none.
  int64_t getCopyElements(Side side) const;
  /// The rows and columns of the buffer of partial sums, if there is one.
  std::optional<std::array<int64_t, 2>> getPartialSums() const;
  /// Whether copies make one K of a block's outer and inner K.
  bool mergesOuterK() const;
  /// How many steps of the outer K become one in packed weights.
  int64_t getMergedOuterK() const;

  int64_t getScratchBytes() const;
  double estimateCycles(const Extents &extents, double batches = 1) const;

private:
  void set(BlockSizes blocks, int64_t rows);
  double estimateMisses(const Extents &extents, double kBlocks) const;
  double estimateTraffic(const Extents &extents, double batches) const;
  /// The distance between the elements that a line of an operand's copy takes.
  Index getCopyStride(Side side) const;
  /// The cycles to copy a block with so many rows or columns.
  double estimateCopy(Side side, int64_t lanes, int64_t outerK,
                      int64_t k) const;

  const MicroKernel &kernel;
  const Product &stored, &whole;
  /// For each vector of sums, and for each vector that is copied.
  Work init, epilogue, lhsCopy, rhsCopy;
};

/// It cannot if it is narrower, or if the epilogue still has to read it.
bool outputHoldsPartialSums(const Product &product);

} // namespace armature

#endif // ARMATURE_SELECT_CACHEBLOCKS_H
