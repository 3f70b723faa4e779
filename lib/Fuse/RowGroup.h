// Finds chains of generics that can run a few rows at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_ROWGROUP_H
#define ARMATURE_LIB_FUSE_ROWGROUP_H

#include "Generics.h"

#include "llvm/ADT/MapVector.h"

namespace armature {

/// Generics in which no row needs another row.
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

/// Whether `op` can be cut along `rowLoops`, into parts that share no result.
bool canTileRows(linalg::GenericOp op, ArrayRef<unsigned> rowLoops);

/// Two ops index one tensor by `from` and `to`. Gives the loops of the second
/// that run along the same dimensions as `loops` of the first.
std::optional<SmallVector<unsigned>> matchLoops(AffineMap from, AffineMap to,
                                                ArrayRef<unsigned> loops);
/// The loops of the producer of `use` that match `loops` of its owner.
std::optional<SmallVector<unsigned>> getProducerLoops(OpOperand &use,
                                                      ArrayRef<unsigned> loops);

/// `last`, and the ops before it that have its rows. The search goes on only
/// past those for which `takesProducers` holds.
RowGroup growRowGroup(linalg::GenericOp last, ArrayRef<unsigned> rowLoops,
                      function_ref<bool(linalg::GenericOp)> takesProducers);

/// The largest group that ends at `last` and goes over its rows twice, if there
/// is one.
std::optional<RowGroup> findRowGroup(linalg::GenericOp last);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_ROWGROUP_H
