// Splits a product into the blocks that a micro-kernel takes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_CONTRACTION_CACHEBLOCKS_H
#define ARMATURE_LIB_EMIT_CONTRACTION_CACHEBLOCKS_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

/// The loops over a product's blocks. Scratch memory stays within a fixed
/// budget, whatever the sizes.
class CacheBlocks {
public:
  /// `whole` has the element types in which `kernel` takes the operands.
  CacheBlocks(KernelBuilder &b, MicroKernel &kernel, const Product &whole,
              const Packings &packings, int64_t scratchBytes);

  /// How many runs of the right operand become one, if it is packed.
  int64_t getRunsPerGroup() const;

  /// Allocates the scratch memory that `emit` uses.
  void allocate(KernelBuilder &b);
  /// Emits the loops for one batch. Constant operands are packed by now.
  void emit(KernelBuilder &b, const Product &batch) const;

private:
  /// Returns false if the blocks need a buffer of partial sums after all.
  bool chooseBlocks(KernelBuilder &b, int64_t scratchBytes);
  void chooseDepth(KernelBuilder &b, int64_t limit, int64_t unit);
  void emitDepthBlocks(KernelBuilder &b, const Product &part) const;
  void emitRowBlocks(KernelBuilder &b, Product block) const;
  bool mergesRuns() const;
  bool splitsDepth() const { return !step.outerK.is(0) || !step.k.is(0); }

  MicroKernel &kernel;
  Product whole;
  Packings packings;
  /// The size of a block along each axis, or 0 where there is only one.
  Position step;

  struct Scratch {
    int64_t elements = 0;
    Pointer memory;
  };
  Scratch lhsCopy, rhsCopy, partialSums;
  /// Set if the right operand is decoded as it is copied.
  std::unique_ptr<Decoder> decoder;
  /// Partial sums wait in scratch if the output cannot hold them.
  bool buffersPartialSums = false;
  Index partialRows;
  int64_t partialColumns = 0;
};

} // namespace armature

#endif // ARMATURE_LIB_EMIT_CONTRACTION_CACHEBLOCKS_H
