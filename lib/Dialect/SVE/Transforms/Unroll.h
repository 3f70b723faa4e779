// The rewrites of vector ops into ops on rows, by family.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_UNROLL_H
#define ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_UNROLL_H

#include "RowBuilder.h"

namespace armature::sve {

/// The values that replace an op's results, or nothing if it is of another
/// family. `mask` is that of an enclosing `vector.mask`, or null.
using Replacement = std::optional<SmallVector<Value>>;

inline Replacement replaceWith(Value result) {
  return SmallVector<Value>{result};
}

Replacement unrollLanewise(RowBuilder &b, Operation *op);
Replacement unrollShuffle(RowBuilder &b, Operation *op);
Replacement unrollAccess(RowBuilder &b, Operation *op, Value mask);
Replacement unrollReduction(RowBuilder &b, Operation *op, Value mask);

} // namespace armature::sve

#endif // ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_UNROLL_H
