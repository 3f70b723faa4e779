// Joins short rows that lie end to end into rows that fill whole vectors.
//
// Only a per-column operand, such as the bias of a three-channel image, keeps
// such rows from merging into one loop. A few copies of it, end to end, serve
// as many rows at once.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_JOINEDROWS_H
#define ARMATURE_LIB_EMIT_LOOPS_JOINEDROWS_H

#include "LoopNest.h"

namespace armature {

class JoinedRows {
public:
  /// Succeeds if `nest` is a loop over many rows around a loop over few
  /// columns.
  static std::optional<JoinedRows> find(KernelBuilder &b, const LoopNest &nest);

  /// The nest over joined rows. Its per-column operands are still the short
  /// ones, so it can be scheduled but not emitted.
  const LoopNest &getOutline() const { return joined; }
  /// Emits the copies, and returns the nest that reads them.
  LoopNest emitCopies(KernelBuilder &b) const;
  /// The nest over the rows that are left over.
  LoopNest getRest(KernelBuilder &b) const;

private:
  JoinedRows(const LoopNest &nest, int64_t factor)
      : original(nest), joined(nest), factor(factor) {}

  LoopNest original, joined;
  int64_t factor;
};

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_JOINEDROWS_H
