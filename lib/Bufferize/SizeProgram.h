// The code that computes, before any work, how much memory a call will need.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_SIZEPROGRAM_H
#define ARMATURE_LIB_BUFFERIZE_SIZEPROGRAM_H

#include "Buffer.h"
#include "SizeSlice.h"

namespace armature {

/// Buffers of dynamic size that take turns in one place.
using Slot = SmallVector<Buffer *>;

/// A dry run of an entry, which finds the largest size that each dynamic buffer
/// reaches. Where data decides a branch, it takes both sides.
class SizeProgram {
public:
  /// Follows those of `group` that have no bound.
  SizeProgram(func::FuncOp entry, ArrayRef<Buffer *> group);

  /// Whether the entry's sizes and scalars are enough to bound `buffer`.
  bool knows(const Buffer &buffer) const { return known.contains(&buffer); }
  bool hasDynamicArguments() const;

  /// Makes the program compute the size of each slot, as a multiple of
  /// `alignment`, and their total with `fixedBytes`.
  void finish(ArrayRef<Slot> slots, uint64_t fixedBytes, uint64_t alignment);

  /// Exports the finished program as a function that returns the total.
  void addSizeFunction();
  /// Copies it to the builder's place. Returns the total and the slots' sizes.
  std::pair<Value, SmallVector<Value>> inlineInEntry(ImplicitLocOpBuilder &b);

private:
  void simplify();
  void removeUnknowns();

  func::FuncOp entry;
  SmallVector<SizeArgument> arguments;
  SmallVector<Buffer *> dynamic;
  DenseSet<const Buffer *> known;
  OwningOpRef<func::FuncOp> program;
};

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_SIZEPROGRAM_H
