// The kernels that run on any vector unit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_PORTABLE_PORTABLEKERNELS_H
#define ARMATURE_LIB_KERNELS_PORTABLE_PORTABLEKERNELS_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

std::unique_ptr<MicroKernel> createPortableKernel(const KernelQuery &query);
/// These decode weights as they multiply a row: codes that are contiguous along
/// N, and along K.
std::unique_ptr<MicroKernel> createDecodingRowKernel(const KernelQuery &query);
std::unique_ptr<MicroKernel> createDecodingDotKernel(const KernelQuery &query);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_PORTABLE_PORTABLEKERNELS_H
