// Attention, as a group of generics whose rows are its queries.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_ATTENTION_H
#define ARMATURE_LIB_FUSE_ATTENTION_H

#include "RowGroup.h"

namespace armature {

struct Attention : RowGroup {
  /// The product of queries and keys, and that of weights and values.
  linalg::GenericOp scores, mix;
  /// The loop over the keys, in each op that has one.
  DenseMap<Operation *, unsigned> keyLoops;

  bool movesAlongKeys(OpOperand &operand) const {
    auto loop = keyLoops.find(operand.getOwner());
    return loop != keyLoops.end() && getLoopsOf(operand).test(loop->second);
  }
  /// It may be dynamic.
  int64_t countKeys() const {
    return linalg::GenericOp(mix).getStaticLoopRanges()[keyLoops.at(mix)];
  }
};

/// If a mask can hide keys from the softmax, works out how many keys each row
/// needs. Returns that tensor, as a new last input of the op that masks; or
/// null.
OpOperand *addVisibleCounts(RewriterBase &rewriter, const Attention &attention);

/// The most keys that any row of a block needs, from its slice of those
/// `counts`.
Value findMostVisible(ImplicitLocOpBuilder &b, Value counts, Value keys);

/// Makes `op` take only the first `count` trips of `loop`.
void shortenLoop(RewriterBase &rewriter, linalg::GenericOp op, unsigned loop,
                 Value count);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_ATTENTION_H
