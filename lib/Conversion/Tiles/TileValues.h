// The state of a function while its 2-D scalable vectors are cut into tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_TILES_TILEVALUES_H
#define ARMATURE_CONVERSION_TILES_TILEVALUES_H

#include "Boxes.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature::tiles {

/// The tiles of each vector that is stored in ZA. Any other is deferred: its
/// lines are computed from its op's operands wherever they are needed.
using StoredValues = DenseMap<Value, Values>;

/// Whether a LineReader can compute the lines of the results of `op`.
bool isDeferrable(Operation *op);

/// Computes lines, each once. It must not outlive the block that it builds in.
class LineReader {
public:
  LineReader(KernelBuilder &b, const StoredValues &stored)
      : b(b), stored(stored) {}

  Value read(Value value, const Line &line);
  Value read(const View &view, const Line &line);
  Value readExtract(vector::ExtractOp op, const Line &line);
  /// Clones `op` with each vector operand and result cut down to `line`.
  Operation *cloneOnLine(Operation *op, const Line &line);

private:
  Value compute(Value value, const Line &line);
  Value readUntiled(Value value, const Line &line);
  Value readInsert(vector::InsertOp op, const Line &line);
  Value readInsertSlice(vector::InsertStridedSliceOp op, const Line &line);

  KernelBuilder &b;
  const StoredValues &stored;
  DenseMap<Value, SmallVector<std::pair<Line, Value>, 1>> known;
};

using LineFunction = function_ref<Value(const Line &)>;

/// Makes the tiles of a `type` from its lines along the last scalable
/// dimension.
Values buildTiles(KernelBuilder &b, VectorType type, LineFunction getLine);
/// Makes a scalar, or a vector with at most one scalable dimension.
Value buildUntiled(KernelBuilder &b, Type type, LineFunction getLine);
/// The tiles of `value`, which are computed here if it is deferred.
Values getTiles(KernelBuilder &b, const StoredValues &stored, Value value);
/// A tile that has `scalar` in every element that `grid` uses.
Value fillTile(KernelBuilder &b, const TileGrid &grid, Value scalar);

void expandRareOps(FunctionOpInterface function);

/// Rewrites all other loads, stores and reshapes of 2-D scalable vectors as
/// transfers that have no `vector.mask` around them and do not broadcast.
void normalizeTransfers(FunctionOpInterface function);

/// Stack memory through which the ops of one function pass vectors in turn.
class Scratch {
public:
  explicit Scratch(FunctionOpInterface function) : function(function) {}
  /// A memref in the shape of `type`, other than those taken since `release`.
  Value take(VectorType type);
  void release() { taken.clear(); }

private:
  FunctionOpInterface function;
  DenseMap<Type, Values> memrefs;
  DenseMap<Type, size_t> taken;
};

MemRefType getMemRefLike(VectorType type);
Values getDynamicSizes(KernelBuilder &b, VectorType type);
/// These access all of the dimensions of `memref` that follow the `leading`.
Value readWhole(OpBuilder &b, Location loc, VectorType type, Value memref,
                ValueRange leading = {});
void writeWhole(OpBuilder &b, Location loc, Value vector, Value memref,
                ValueRange leading = {});

Values convertRead(KernelBuilder &b, const StoredValues &stored,
                   vector::TransferReadOp op);
void convertWrite(KernelBuilder &b, const StoredValues &stored,
                  vector::TransferWriteOp op);

/// Converts an outer product, a contraction or a multi-reduction under `mask`,
/// which may be null. Gives the result's tiles, or the result if it has none.
Values convertReduction(KernelBuilder &b, const StoredValues &stored,
                        Operation *op, Value mask);

void updateInPlace(FunctionOpInterface function);

} // namespace armature::tiles

#endif // ARMATURE_CONVERSION_TILES_TILEVALUES_H
