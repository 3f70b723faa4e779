// Packs a contraction's constant operands at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_CONSTANTPACKER_H
#define ARMATURE_SELECT_CONSTANTPACKER_H

#include "armature/Kernels/Copies.h"
#include "armature/Select/Nest.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace armature {

/// Reads a module's constants, and adds their packed forms to it.
class ConstantPacker {
public:
  explicit ConstantPacker(ModuleOp module) : symbols(module) {}

  /// Whether `pack` takes the operand.
  bool canPack(const Batches &batches, Side side);

  /// A new constant that holds the operand in `layout`. Each `mergedOuterK`
  /// steps of its outer K become one.
  Value pack(KernelBuilder &b, const Batches &batches, Side side,
             PackedLayout layout, int64_t mergedOuterK);
  /// Makes `batches` read the operand from what `pack` gave.
  static void usePacked(Batches &batches, Side side, Pointer packed,
                        PackedLayout layout, int64_t mergedOuterK);

private:
  /// The bytes of the constant that `buffer` views, or none.
  ArrayRef<char> getBytes(Value buffer);
  Value getGlobal(KernelBuilder &b, DenseElementsAttr elements);

  SymbolTable symbols;
  DenseMap<Attribute, memref::GlobalOp> packed;
};

} // namespace armature

#endif // ARMATURE_SELECT_CONSTANTPACKER_H
