// Builds vectors that have one scalable dimension out of rows: one-dimensional
// vectors along that dimension, which LLVM can hold in registers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_ROWBUILDER_H
#define ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_ROWBUILDER_H

#include "armature/Namespace.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/Builders.h"
#include "llvm/ADT/DenseMap.h"

namespace armature::sve {

/// `type` if it is a vector with exactly one scalable dimension, else null.
VectorType asScalable(Type type);
unsigned getScalableDim(VectorType type);
/// The size of the scalable dimension when vscale is 1.
int64_t getBaseLanes(VectorType type);

/// Whether SVE loads, stores and computes on such elements.
bool isPlainElement(Type element);
/// Whether LLVM can hold a scalable vector of such elements at all.
bool isScalableElement(Type element);
/// Whether the last dimension is scalable, and LLVM can join, split and
/// interleave rows of such elements.
bool hasShufflableRows(VectorType type);

/// The type of a row. Its lane count is padded to a power of two; elements that
/// LLVM cannot scale get a fixed row, long enough for any vector length. Lanes
/// past the real ones hold anything.
VectorType getRowType(VectorType type);
/// The type that holds all rows: the fixed dimensions, then the row's.
VectorType getPackedType(VectorType type);

/// A position in a vector. A null entry at the scalable dimension stands for
/// all of its lanes, and so selects a row and not an element.
using Position = SmallVector<Value, 4>;
/// Gives the row or element at a position. An element stands for its splat.
using Generator = function_ref<Value(const Position &)>;

class RowBuilder : public ImplicitLocOpBuilder {
public:
  explicit RowBuilder(MLIRContext *context)
      : ImplicitLocOpBuilder(UnknownLoc::get(context), context) {}

  /// Prepares to build a replacement in front of `op`.
  void startAt(Operation *op);

  /// While set, `generate` and its kin loop over lanes and deal in elements.
  bool byLane = false;

  /// The row or element of `source`, which may be any vector or a scalar.
  Value at(Value source, ArrayRef<Value> position);
  /// Builds a value of `type`, which may be any vector or a scalar.
  Value generate(Type type, Generator generator);
  /// Calls `visit` for every position, as `generate` would.
  void forEach(VectorType type, function_ref<void(const Position &)> visit);
  /// The positions of all rows, or of a fixed vector's elements, in order.
  SmallVector<Position> getPositions(VectorType type);

  SmallVector<Value> getRows(Value source);
  Value fromRows(VectorType type, ArrayRef<Value> rows);
  Value castTo(Type type, Value value);

  /// Loops over the lanes of `type`, carrying `initial` through `body`.
  using LaneBody = function_ref<SmallVector<Value>(Value lane, ValueRange)>;
  ValueRange forLanes(VectorType type, ValueRange initial, LaneBody body);
  Value getSize(VectorType type, unsigned dim);
  /// A row mask of the first `count` lanes.
  Value getLeadingLanes(VectorType type, Value count);
  /// `mask`, which may be null for all lanes, without the padding lanes.
  Value dropPadding(VectorType type, Value mask);

  // These fold, and take rows and elements in any mix.
  Value index(int64_t value);
  Value zero(Type type);
  Value spread(Value value, Type like);
  Value select(Value condition, Value ifTrue, Value ifFalse);
  Value compare(arith::CmpIPredicate predicate, Value lhs, Value rhs);
  /// The conjunction of conditions, where null stands for true.
  Value both(Value lhs, Value rhs);
  template <typename Op, typename... Rest>
  Value binary(Value lhs, Value rhs, Rest... rest) {
    lhs = spread(lhs, rhs.getType());
    return createOrFold<Op>(lhs, spread(rhs, lhs.getType()), rest...);
  }

  Value linearize(ArrayRef<Value> position, ArrayRef<Value> sizes);
  /// Replaces one lane of a row.
  Value withLane(Value row, Value lane, Value element);

private:
  Value getRow(Value source, int64_t number);

  /// The rows of the vectors built here, which spares folding them back out.
  DenseMap<Value, SmallVector<Value>> builtRows;
};

} // namespace armature::sve

#endif // ARMATURE_LIB_DIALECT_SVE_TRANSFORMS_ROWBUILDER_H
