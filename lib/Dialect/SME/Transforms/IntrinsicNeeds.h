// What Arm's LLVM intrinsics need, for programs that call them directly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_TRANSFORMS_INTRINSICNEEDS_H
#define ARMATURE_LIB_DIALECT_SME_TRANSFORMS_INTRINSICNEEDS_H

#include "armature/Dialect/SME/Transforms/Needs.h"

namespace armature::sme {

SmallVector<Need, 2> getIntrinsicNeeds(StringRef name, TypeRange arguments);

StorageUse getIntrinsicStorageUse(StringRef name);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_TRANSFORMS_INTRINSICNEEDS_H
