// Decides who writes a function's ZA ABI: Armature or LLVM, never both.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_TRANSFORMS_ZAOWNER_H
#define ARMATURE_LIB_DIALECT_SME_TRANSFORMS_ZAOWNER_H

#include "armature/Dialect/SME/IR/FunctionState.h"

namespace armature::sme {

/// Marks a call whose `arm_*` attributes are those of its callee. A function
/// pass may not look at other functions.
constexpr StringLiteral preparedCallAttrName = "sme.prepared";

/// Whether `function` has an ABI that Armature has yet to expand.
bool awaitsExpansion(FunctionOpInterface function);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_TRANSFORMS_ZAOWNER_H
