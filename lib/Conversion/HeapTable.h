// Tracks what an entry has allocated, so that a failure can free it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_CONVERSION_HEAPTABLE_H
#define ARMATURE_LIB_CONVERSION_HEAPTABLE_H

#include "armature/Dialect/CLibrary.h"

namespace armature {

/// The heap blocks that a plain C entry holds, in a table on its stack.
class HeapTable {
public:
  HeapTable(LLVM::LLVMFuncOp function, size_t allocations, CLibrary &library);
  /// Puts `next` in the first slot that holds `previous`.
  void replace(ImplicitLocOpBuilder &b, Value previous, Value next);
  /// Frees every block, and moves `b` to the block that follows.
  void freeAll(ImplicitLocOpBuilder &b);

private:
  /// Fills the empty end of `b`'s block with a loop over the slots of a table,
  /// until `body` returns true.
  void forEachSlot(ImplicitLocOpBuilder &b, Value table,
                   function_ref<Value(Value)> body);

  CLibrary &library;
  int64_t size;
  Value slots;
  LLVM::LLVMFuncOp replacer;
};

} // namespace armature

#endif // ARMATURE_LIB_CONVERSION_HEAPTABLE_H
