// Finds whether ZA and ZT0 hold anything that is read after a call.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_TRANSFORMS_STORAGELIVENESS_H
#define ARMATURE_LIB_DIALECT_SME_TRANSFORMS_STORAGELIVENESS_H

#include "armature/Dialect/SME/Transforms/Needs.h"

namespace armature::sme {

/// The storage that is live after each call of `function`, which must not share
/// any with its caller. The calls must have been prepared.
DenseMap<Operation *, StorageUse>
findStorageLiveAfterCalls(FunctionOpInterface function);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_TRANSFORMS_STORAGELIVENESS_H
