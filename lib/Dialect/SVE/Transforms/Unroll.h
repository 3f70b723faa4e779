// The rewrites of vector ops into ops on rows, by family.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_UNROLL_H
#define ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_UNROLL_H

#include "RowBuilder.h"

namespace armature::sve {

using VectorTest = function_ref<bool(VectorType)>;

/// Whether an operand or result with one scalable dimension passes `test`.
bool hasVector(Operation *op, VectorTest test);

/// Rewrites the ops that have a wanted vector and are not yet ops on rows.
/// Casts join the new ops to the old types.
void unrollOps(Operation *root, VectorTest isWanted);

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
