// Finds chains of generics that can run a few rows at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_ROWGROUP_H
#define ARMATURE_LIB_FUSE_ROWGROUP_H

#include "Generics.h"

#include "llvm/ADT/MapVector.h"

namespace armature {

/// Generics, with a reduction among them, in which no row needs another row.
struct RowGroup {
  /// The ops in program order, each with its loops that select the row. Those
  /// correspond by position from op to op, outermost first.
  llvm::MapVector<Operation *, SmallVector<unsigned>> ops;

  linalg::GenericOp getLast() const {
    return cast<linalg::GenericOp>(ops.back().first);
  }
  bool defines(Value value) const {
    return ops.contains(value.getDefiningOp());
  }
  bool isUsedOutside(Value value) const {
    return llvm::any_of(value.getUsers(),
                        [&](Operation *user) { return !ops.contains(user); });
  }
};

/// The largest group that ends at `last`, if there is one.
std::optional<RowGroup> findRowGroup(linalg::GenericOp last);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_ROWGROUP_H
