// What the lowerings of `vector` ops share, on every target.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_VECTORUTILS_H
#define ARMATURE_DIALECT_VECTORUTILS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature {

/// `like`, a scalar or shaped type, with elements of type `element`.
Type withElement(Type like, Type element);

/// The scalar that changes no other under `kind`, not even the sign of a zero.
TypedAttr getNeutral(vector::CombiningKind kind, Type type);

/// Gives a factor the elements of its sum, as `vector.contract` does: integers
/// extend by their sign.
Value extendFactor(ImplicitLocOpBuilder &b, Value factor, Type element);

/// The dimension that each result of a projected permutation names.
template <typename T>
SmallVector<T> getDims(AffineMap map) {
  return llvm::map_to_vector(llvm::seq(map.getNumResults()), [&](unsigned i) {
    return static_cast<T>(map.getDimPosition(i));
  });
}

} // namespace armature

#endif // ARMATURE_DIALECT_VECTORUTILS_H
