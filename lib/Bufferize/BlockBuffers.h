// The buffers that a block of an entry has to itself, before kernels are
// chosen.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_BLOCKBUFFERS_H
#define ARMATURE_LIB_BUFFERIZE_BLOCKBUFFERS_H

#include "Buffer.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/ADT/MapVector.h"

namespace armature {

/// A temporary of static shape, or a tensor that the caller puts in the
/// workspace.
struct OwnBuffer {
  Value value;
  int64_t bytes;
  /// The first and last steps at which it is live. An input is live before all
  /// steps, and an output after them.
  int64_t first, last;
};

class BlockBuffers {
public:
  explicit BlockBuffers(Block &block);

  /// Null if `base` is not the block's own.
  OwnBuffer *lookUp(Value base) {
    auto *found = own.find(base);
    return found == own.end() ? nullptr : &found->second;
  }

  /// The ops that do more than allocate, free and view buffers.
  SmallVector<Operation *> steps;
  llvm::MapVector<Value, OwnBuffer> own;
};

/// A memref that an op reads or writes.
struct ArrayAccess {
  OpOperand *operand;
  /// The buffer that it is a view of, and the offset there if that is static.
  Value base;
  std::optional<int64_t> offset;
  ArrayRef<int64_t> shape;
  SmallVector<int64_t> strides;
  SmallVector<LinearIndex> indices;
  bool isWritten;
};

/// A contraction or a linalg op whose sizes, strides and buffers are all known.
struct StaticOp {
  static std::optional<StaticOp> match(Operation *op);

  Operation *op;
  SmallVector<int64_t> sizes;
  SmallVector<ArrayAccess, 0> accesses;
  /// The buffers that its body loads from.
  SmallVector<Value> tables;
};

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_BLOCKBUFFERS_H
