// Finds the gathers from constant tables, so that they can read the copy that a
// product has laid out for itself. A tied embedding is then stored once.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_TABLEREADS_H
#define ARMATURE_INPUT_TABLEREADS_H

#include "armature/Kernels/Builder.h"
#include "mlir/IR/SymbolTable.h"

namespace armature {

/// The `tensor.extract` and `memref.load` ops that read a constant.
class TableReads {
public:
  /// Without `symbols`, it leaves out the reads of globals.
  explicit TableReads(Operation *root, SymbolTable *symbols = nullptr);

  /// Gives the element at a row-major position of the table.
  using Reader = function_ref<Value(KernelBuilder &, Index)>;

  /// Replaces each read of a table that holds `bytes`, as elements of
  /// `element`.
  void redirect(ArrayRef<char> bytes, Type element, Reader read) const;

  /// Stores two to a byte the large tables whose bytes fit four bits, and that
  /// nothing else reads.
  void pairSmallCodes() const;

private:
  struct Table {
    Value value;
    ArrayRef<char> bytes;
  };
  SmallVector<Table> tables;
};

/// The row-major position of `indices` in `shape`, and the reverse.
Index linearize(KernelBuilder &b, ArrayRef<Index> indices,
                ArrayRef<int64_t> shape);
SmallVector<Index> delinearize(KernelBuilder &b, Index position,
                               ArrayRef<int64_t> shape);

/// The low half of `byte` if `half` is 0, and the high one if it is 1.
Value extractNibble(KernelBuilder &b, Value byte, Index half, bool isSigned);

} // namespace armature

#endif // ARMATURE_INPUT_TABLEREADS_H
