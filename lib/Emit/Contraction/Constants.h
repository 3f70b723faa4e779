// Packs a contraction's constant operands at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_CONTRACTION_CONSTANTS_H
#define ARMATURE_LIB_EMIT_CONTRACTION_CONSTANTS_H

#include "Nest.h"
#include "armature/Kernels/Copies.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace armature {

/// Reads a module's constants, and adds their packed forms to it.
class ConstantPacker {
public:
  explicit ConstantPacker(ModuleOp module) : symbols(module) {}

  /// Whether `pack` takes the operand.
  bool canPack(const Batches &batches, Side side);

  /// Replaces the operand by a constant in `layout`. Each `runsPerGroup` of its
  /// runs become one.
  void pack(KernelBuilder &b, Batches &batches, Side side, PackedLayout layout,
            int64_t runsPerGroup);

private:
  /// The bytes of the constant that `buffer` views, or none.
  ArrayRef<char> getBytes(Value buffer);
  Value getGlobal(KernelBuilder &b, DenseElementsAttr elements);

  SymbolTable symbols;
  DenseMap<Attribute, memref::GlobalOp> packed;
};

} // namespace armature

#endif // ARMATURE_LIB_EMIT_CONTRACTION_CONSTANTS_H
