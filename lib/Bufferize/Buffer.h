// The buffers of a function that may be given a place of the compiler's choice.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_BUFFER_H
#define ARMATURE_LIB_BUFFERIZE_BUFFER_H

#include "Arena.h"
#include "armature/Target/Target.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include <deque>

namespace armature {

/// What every buffer has, and what a caller promises of the workspace.
constexpr uint64_t minAlignment = 16;

/// No memory is as large as this, and sums of such sizes do not wrap.
constexpr uint64_t beyondAnyMemory = uint64_t(1) << 48;

/// Whether `function` is an entry in which RAM counts for more than the last
/// few cycles.
bool savesMemory(func::FuncOp function);

/// For each argument and result of an entry's signature: the argument that
/// holds it if that lies in the workspace, and whether it is an input. There
/// are none unless the entry is planned for the least memory.
SmallVector<std::pair<BlockArgument, bool>>
findWorkspaceTensors(func::FuncOp entry);

/// Records that `output` may share memory with an `input` that begins `lead` or
/// more bytes after it. Each is an allocation or a tensor in the workspace.
void allowOverlap(Value output, Value input, int64_t lead);

/// A `memref.alloc` or `alloca`, or else a tensor in the workspace. Its `bytes`
/// count all its copies, and are only an estimate if it is not bounded.
struct Buffer : ArenaBuffer {
  Operation *allocation = nullptr;
  LocationAttr location;
  /// The innermost op around all its uses that is, or will become, a function.
  Operation *scope = nullptr;
  SmallVector<Operation *> deallocs;
  /// The loops' arguments that may still hold the buffer of an earlier trip
  /// when it is allocated again.
  SmallVector<Value> carriers;
  bool isBounded = true;
  /// Whether a dry run of the entry finds the very size that it will have.
  bool isForeseen = true;

  bool isOnStack() const { return isa<memref::AllocaOp>(allocation); }
  /// Small buffers stay apart, so that LLVM can keep them in registers.
  bool isSmall() const { return isBounded && bytes <= 256; }
  /// With a copy for each carrier and one more, there is always a free one.
  unsigned countCopies() const { return carriers.size() + 1; }
  MemRefType getType() const {
    return cast<MemRefType>(allocation->getResult(0).getType());
  }

  /// A vector that straddles two lines costs two accesses. Small buffers are
  /// not worth the padding.
  void alignToCacheLine(const Target &target);

  /// Replaces the allocation with `memory`, or with a view of its bytes from
  /// `offset`.
  void replace(Value memory, Value offset = nullptr);
};

void eraseDeallocs(ArrayRef<Buffer *> group);
/// The alignment of a block of memory that holds them all.
uint64_t getAlignment(ArrayRef<Buffer *> group);
uint64_t layOutBuffers(ArrayRef<Buffer *> group, unsigned retries = 0);

class FunctionBuffers {
public:
  /// Finds the buffers of bounded size that stay within their block. If
  /// `isEntry`, also finds the temporaries that have no bound, and those that
  /// loops and branches yield.
  FunctionBuffers(func::FuncOp function, bool isEntry);

  /// Adds a buffer of bytes that is live for just as long as `op` runs.
  Buffer &addAround(Operation *op, uint64_t bytes, uint64_t alignment);

  /// Removes from `group` each buffer that shares a deallocation with memory
  /// that stays on the heap, which is all that is not in `group`.
  void keepDeallocsWhole(SmallVectorImpl<Buffer *> &group) const;

  std::deque<Buffer> all;
  /// One for each of `findWorkspaceTensors`.
  std::deque<std::optional<Buffer>> tensors;
  /// What the allocas that must stay as they are take.
  uint64_t fixedBytes = 0;

private:
  Buffer measureTensor(BlockArgument argument, bool isInput);
  void readOverlaps();
  bool addLocal(Operation *allocation, Buffer buffer);
  void addYielded(Operation *allocation, Buffer buffer);
  Buffer &add(Operation *allocation, Operation *anchor, Buffer buffer);

  func::FuncOp function;
  /// Ops are numbered as they are entered and left. A buffer that stays in its
  /// block is live for one span of those numbers, even inside a loop.
  DenseMap<Operation *, std::pair<size_t, size_t>> spans;
};

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_BUFFER_H
