// The implementations of VectorUnit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_VECTORUNITS_H
#define ARMATURE_LIB_KERNELS_SUPPORT_VECTORUNITS_H

#include "armature/Kernels/VectorUnit.h"

namespace armature {

std::unique_ptr<VectorUnit> createSVEUnit(const Target &target, bool strictFp,
                                          bool streaming);
std::unique_ptr<VectorUnit> createNeonUnit(const Target &target, bool strictFp);
std::unique_ptr<VectorUnit> createMVEUnit(const Target &target, bool strictFp);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_VECTORUNITS_H
