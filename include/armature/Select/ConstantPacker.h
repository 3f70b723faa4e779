// Packs a contraction's constant operands at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_CONSTANTPACKER_H
#define ARMATURE_SELECT_CONSTANTPACKER_H

#include "armature/Input/TableReads.h"
#include "armature/Kernels/Copies.h"
#include "armature/Select/Nest.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace armature {

/// Reads a module's constants, and adds their packed forms to it.
class ConstantPacker {
public:
  explicit ConstantPacker(ModuleOp module)
      : symbols(module), tables(module, &symbols) {}

  /// Whether `pack` takes the operand.
  bool canPack(const Batches &batches, Side side);

  /// Whether the right operand, which it takes, is bytes of four signed bits.
  bool fitsNibbles(const Batches &batches);

  /// A new constant that holds the operand in `layout`. Each `mergedOuterK`
  /// steps of its outer K become one. If the operand is one matrix, the gathers
  /// from it read that constant too.
  Value pack(KernelBuilder &b, const Batches &batches, Side side,
             PackedLayout layout, int64_t mergedOuterK);

  /// Makes `batches` read the operand from what `pack` gave.
  static void usePacked(Batches &batches, Side side, Pointer packed,
                        PackedLayout layout, int64_t mergedOuterK);

  /// The bytes of the constant that `buffer` views, or none.
  ArrayRef<char> getBytes(Value buffer);

private:
  memref::GetGlobalOp getGlobal(KernelBuilder &b, DenseElementsAttr elements);

  void redirectGathers(const Batches &batches, Side side,
                       memref::GetGlobalOp packed, PackedLayout layout);

  SymbolTable symbols;
  TableReads tables;
  DenseMap<Attribute, memref::GlobalOp> packed;
};

} // namespace armature

#endif // ARMATURE_SELECT_CONSTANTPACKER_H
