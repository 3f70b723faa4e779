// Marks on the ops with which the input stage guards a program.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_GUARDS_H
#define ARMATURE_INPUT_GUARDS_H

#include "armature/Namespace.h"

namespace armature {

/// On an `armature.opaque`: it hides an index only until bufferization.
constexpr StringLiteral hiddenIndexAttrName = "armature.hidden_index";
/// On a `cf.assert`: the compiler added it to check an op's sizes, so it may
/// run as early as those are known.
constexpr StringLiteral sizesAgreeAttrName = "armature.sizes_agree";

} // namespace armature

#endif // ARMATURE_INPUT_GUARDS_H
