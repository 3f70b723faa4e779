// The list of all kernels.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/MicroKernel.h"

using namespace armature;

SmallVector<Kernel> armature::getKernels() {
  SmallVector<Kernel> kernels;
  for (auto getFamily : {getSMEKernels, getAArch64Kernels, getMVEKernels,
                         getWindowKernels, getPortableKernels})
    llvm::append_range(kernels, getFamily());
  return kernels;
}
