// Chooses the micro-kernels for a product.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_CONTRACTION_KERNELS_H
#define ARMATURE_LIB_EMIT_CONTRACTION_KERNELS_H

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Kernels/MicroKernel.h"

namespace armature {

struct KernelChoice {
  std::unique_ptr<MicroKernel> kernel;
  /// The product, in the element types that the kernel takes.
  Product product;
  Packings packings;
  /// When to use this one rather than those after it; null for the last.
  Value condition;
};

/// The kernels to emit for `product`: more than one if its sizes decide at run
/// time. Fails if `op` names a kernel that cannot compute it.
FailureOr<SmallVector<KernelChoice, 1>> chooseKernels(KernelBuilder &b,
                                                      ContractionOp op,
                                                      const Target &target,
                                                      const Product &product);

/// As createDecodingKernel, for codes that are contiguous in depth.
std::unique_ptr<MicroKernel> createDecodingDotKernel(const KernelQuery &query);

/// Every target's kernels, the fastest hardware first.
MicroKernels listKernels(const KernelQuery &query);

/// Kernels that multiply and add short stretches of the depth in f16, and total
/// them in f32; or none, where that would not pay.
MicroKernels listStretchKernels(const KernelQuery &query);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_CONTRACTION_KERNELS_H
