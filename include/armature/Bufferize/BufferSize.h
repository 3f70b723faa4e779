// Sizes of buffers in bytes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_BUFFERSIZE_H
#define ARMATURE_BUFFERIZE_BUFFERSIZE_H

#include "armature/Dialect/ElementBytes.h"
#include "mlir/IR/Builders.h"

namespace armature {

/// An upper bound on the bytes that a `memref.alloc` or `alloca` takes.
std::optional<uint64_t> getMaxBytes(Operation *allocation);

/// The bytes of a memref if each of its dynamic sizes were 1.
uint64_t getStaticBytes(MemRefType type, Operation *op);

/// A constant that `size` cannot exceed, if there is one of a useful size. What
/// comes from data is also bounded by the assertions and slices before `at`.
std::optional<uint64_t> getUpperBound(Value size, Operation *at = nullptr);

/// Builds arithmetic on counts of bytes, which stop at the largest `size_t`
/// where they would wrap. They are integers of the target's width, since
/// `index` folds as if it had 64 bits.
class ByteCounter {
public:
  /// `op` is any op in the module.
  ByteCounter(ImplicitLocOpBuilder &b, Operation *op);

  Type getType() const { return type; }
  Value get(uint64_t bytes);
  Value add(Value lhs, Value rhs);
  /// `bytes` times each of `sizes`, which are indices.
  Value multiply(uint64_t bytes, ValueRange sizes);
  /// Whether one object may be that large: at most the largest `ptrdiff_t`.
  Value isValid(Value bytes);

private:
  ImplicitLocOpBuilder &b;
  IntegerType type;
};

} // namespace armature

#endif // ARMATURE_BUFFERIZE_BUFFERSIZE_H
