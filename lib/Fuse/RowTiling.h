// Puts a group of generics in loops over blocks of its rows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_ROWTILING_H
#define ARMATURE_LIB_FUSE_ROWTILING_H

#include "RowGroup.h"

namespace armature {

/// The length taken for a row of unknown length.
constexpr int64_t kAssumedRowLength = 1024;

/// A block of at most `most` of `total` rows. If it can, it divides them
/// equally, which keeps every size static.
int64_t chooseEqualBlock(int64_t total, int64_t most);

/// Replaces `group` by loops whose trips take `sizes` along its row loops, and
/// whose temporaries are that size. Returns the ops in the loops, in the order
/// of the group's.
FailureOr<SmallVector<linalg::GenericOp>> tileRows(RewriterBase &rewriter,
                                                   const RowGroup &group,
                                                   ArrayRef<int64_t> sizes);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_ROWTILING_H
