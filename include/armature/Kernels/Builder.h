// Index arithmetic, pointers and control flow for the emitters.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_BUILDER_H
#define ARMATURE_KERNELS_BUILDER_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Builders.h"

namespace armature {

/// An `index` that is known at compile time or at run time.
class Index {
public:
  Index(int64_t constant = 0) : constant(constant) {}
  Index(int constant) : constant(constant) {}
  Index(unsigned constant) : constant(constant) {}
  Index(Value value);
  Index(OpFoldResult value);

  bool isConstant() const { return !value; }
  bool is(int64_t number) const { return isConstant() && constant == number; }
  int64_t getConstant() const {
    assert(isConstant());
    return constant;
  }
  /// The constant, or `fallback` where it is known only at run time.
  int64_t getConstantOr(int64_t fallback) const {
    return isConstant() ? constant : fallback;
  }

  /// Whether the two are the same constant or the same value.
  bool operator==(Index other) const {
    return value == other.value && constant == other.constant;
  }
  /// Whether this is known to be `a * b`.
  bool isProductOf(Index a, Index b) const;

private:
  friend class KernelBuilder;
  Value value;
  int64_t constant = 0;
};

/// A place in memory, and the type of the elements there.
struct Pointer {
  Value address;
  Type element;
};

using Values = SmallVector<Value>;

/// Builds kernels. Whatever is known at compile time is folded, branches and
/// loops included, so one emitter serves static and dynamic shapes.
class KernelBuilder : public ImplicitLocOpBuilder {
public:
  /// Inserts before `op`, at its location.
  explicit KernelBuilder(Operation *op)
      : ImplicitLocOpBuilder(op->getLoc(), op) {}
  using ImplicitLocOpBuilder::ImplicitLocOpBuilder;

  Value get(Index index);
  Value zero(Type type);
  /// The low bits of `number`, as an integer of `type` or in each of its lanes.
  Value integer(Type type, int64_t number);
  /// The sum, product or extreme of two scalars or vectors.
  Value combine(vector::CombiningKind kind, Value lhs, Value rhs);
  Value callIntrinsic(const Twine &name, Type type, ValueRange operands);

  Index add(Index a, Index b);
  Index sub(Index a, Index b);
  Index mul(Index a, Index b);
  Index min(Index a, Index b);
  Index max(Index a, Index b);
  /// These five take a non-negative `a` and a positive `b`.
  Index div(Index a, Index b);
  Index rem(Index a, Index b);
  Index ceilDiv(Index a, Index b);
  Index roundDown(Index a, Index b);
  Index roundUp(Index a, Index b);

  /// Signed comparisons, which give an `i1`.
  Value less(Index a, Index b);
  Value lessOrEqual(Index a, Index b);
  Value equal(Index a, Index b);
  Value both(Value a, Value b);
  Index select(Value condition, Index a, Index b);

  /// Hides a value's origin, so that LLVM cannot fold or rederive it.
  Index opaque(Index index);
  Pointer opaque(Pointer pointer);

  Index getSize(Value memref, int64_t dimension);
  /// The distance in elements between neighbours along each dimension.
  SmallVector<Index> getStrides(Value memref);
  /// The first element of a strided memref.
  Pointer getPointer(Value memref);
  Pointer advance(Pointer pointer, Index elements);
  /// The elements at `pointer`, as a `memref<?xT>` to load from and store to.
  Value view(Pointer pointer);
  Value load(Pointer from);
  void store(Value element, Pointer to);

  /// Scratch memory on the stack.
  Value allocateBuffer(Type element, ArrayRef<int64_t> shape);
  Pointer allocate(Type element, int64_t count) {
    return getPointer(allocateBuffer(element, count));
  }

  using LoopBody = function_ref<Values(Index, ValueRange)>;

  /// A loop over [begin, end) that LLVM neither unrolls nor vectorises. The
  /// body takes the index and the carried values, and returns the next ones.
  Values loop(Index begin, Index end, Index step, ValueRange carried,
              LoopBody body);
  void loop(Index begin, Index end, Index step, function_ref<void(Index)> body);

  /// Runs the body `trips` times, which may be zero, counting down in a
  /// register of its own. For inner loops that step their pointers themselves.
  Values repeat(Index trips, ValueRange carried,
                function_ref<Values(ValueRange)> body);

  Values ifElse(Value condition, function_ref<Values()> thenBody,
                function_ref<Values()> elseBody);
  void ifThen(Value condition, function_ref<void()> thenBody,
              function_ref<void()> elseBody = nullptr);
  /// What `body` gives if `condition` holds, and otherwise `old`.
  Values updateIf(Value condition, ValueRange old,
                  function_ref<Values()> body) {
    return ifElse(condition, body, [&] { return Values(old); });
  }

private:
  template <typename Op>
  Index emitBinary(Index a, Index b);
  Value compare(arith::CmpIPredicate predicate, Index a, Index b);
};

/// The bytes that an integer or float takes in memory.
inline int64_t getByteSize(Type element) {
  return llvm::divideCeil(element.getIntOrFloatBitWidth(), 8);
}

/// Marks a loop as one whose shape LLVM must keep.
void keepLoopShape(Operation *loop);

} // namespace armature

#endif // ARMATURE_KERNELS_BUILDER_H
