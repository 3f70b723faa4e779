// Covers a cache block with register blocks of outer products.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H
#define ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H

#include "RegisterBlock.h"
#include "ZipTransposer.h"

namespace armature::sme {

/// The register blocks of one product, and the work that runs among their outer
/// products.
class TileBlocks {
public:
  /// `transposesLhs` says that `emit` will get an `unpacked` left operand.
  TileBlocks(const MatrixUnit &unit, const KernelQuery &query,
             bool transposesLhs);

  int64_t getScratchBytes() const;
  int64_t getCodeBytes(const Product &whole) const;
  /// The cycles of `emit`, for panels in these layouts.
  double estimateCycles(const Workload &block, Layout lhs, Layout rhs) const;

  void allocateScratch(KernelBuilder &b);
  /// Adds the product of two panels to `acc`. If there is an `unpacked` left
  /// operand, `lhs` is only the room for its strips, which this fills.
  void emit(KernelBuilder &b, Panel lhs, Panel rhs, Accumulation acc,
            const Panel *unpacked) const;

private:
  /// The cycles that a block of `shape` with `rows` rows takes for an epilogue
  /// that runs as ZA drains, and for one that is deferred to a K loop of
  /// `loopCycles`.
  double estimateEnds(const Workload &block, Shape shape, int64_t rows) const;
  double estimateDeferredEnds(const Workload &block, Shape shape,
                              double loopCycles) const;
  /// Emits one register block. Where `zips` holds, it packs the rows below it.
  void emitBlock(KernelBuilder &b, Shape shape, const Panel &lhs,
                 const Panel &rhs, const Accumulation &acc, Index row,
                 Index column, const Panel *unpacked, Value zips) const;

  const MatrixUnit &unit;
  /// Widest first.
  SmallVector<Shape, 3> shapes;
  bool transposesLhs;
  /// Which side work the K loops have; see TileBlocks.cpp.
  bool packsAhead = false, defersEpilogue = false, readsAhead = false;
  /// Set by `allocateScratch`.
  std::optional<ZipTransposer::Scratch> zipScratch;
  Pointer deferredSums;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_TILEBLOCKS_H
