// A linalg op on memrefs, reduced to loops and strided accesses.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_EMIT_LOOPS_LOOPNEST_H
#define ARMATURE_LIB_EMIT_LOOPS_LOOPNEST_H

#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

struct NestLoop {
  Index size;
  /// The accumulators stay in place along it, so its order may matter.
  bool isReduction = false;
  /// The op's dimension that it counts, if the body reads its index.
  std::optional<unsigned> dimension;
  /// The size, or else a guess that is within any known bound; at least 1.
  int64_t expectedSize = 1;
};

/// An index for each loop of a nest.
using NestPosition = SmallVector<Index>;

/// An operand, which is the body's argument of the same number.
struct Access {
  /// Set instead of `base` for an operand that is no memref.
  Value scalar;
  Pointer base;
  /// In elements, for each loop.
  SmallVector<Index> strides;
  bool isRead = false;
  bool isOutput = false;
  /// An output that stays in place along every reduction loop.
  bool isAccumulator = false;
  /// Set for an accumulator that is wider in the body than in memory.
  Type wideSum;

  bool movesAlong(unsigned loop) const { return !strides[loop].is(0); }
  Pointer locate(KernelBuilder &b, ArrayRef<Index> position) const;
  /// Convert an accumulator's elements to the body's type, and back.
  Value widen(KernelBuilder &b, Value stored) const;
  Value round(KernelBuilder &b, Value sum) const;
};

struct LoopNest {
  /// In the op's order, without loops of one trip, and with loops merged where
  /// every operand is contiguous across them.
  SmallVector<NestLoop> loops;
  SmallVector<Access> operands;
  unsigned numInputs = 0;
  /// The op's own number of loops.
  unsigned rank = 0;

  ArrayRef<Access> getOutputs() const {
    return ArrayRef(operands).drop_front(numInputs);
  }
  /// The parallel or the reduction loops, but for those in `except`.
  SmallVector<unsigned> getLoops(bool reduction,
                                 ArrayRef<unsigned> except = {}) const;
  /// What `linalg.index` gives for each dimension at `position`.
  SmallVector<Index> getIndices(ArrayRef<Index> position) const;

  using Body = function_ref<Values(const NestPosition &, ValueRange)>;
  /// Emits the loops `which`, outermost first, that start from `position`.
  Values emitLoops(KernelBuilder &b, ArrayRef<unsigned> which,
                   const NestPosition &position, ValueRange carried,
                   Body body) const;
};

/// Whether strides and an offset describe the accesses through `map`.
bool isLinear(AffineMap map);

/// Why `op` cannot be described as a nest whose parallel loops may run in any
/// order, or an empty string.
StringRef findNestObstacle(linalg::LinalgOp op);

/// Emits the sizes, strides and pointers of `op`. Operands take the element
/// types of the arguments of `body`. With `unitInnerStrides`, each memref's
/// last stride is taken to be 1 unless its type says otherwise.
LoopNest buildLoopNest(KernelBuilder &b, linalg::LinalgOp op, Block &body,
                       bool unitInnerStrides);

/// Whether the last strides that the types leave open are all 1: an `i1`.
Value hasUnitInnerStrides(KernelBuilder &b, linalg::LinalgOp op);

} // namespace armature

#endif // ARMATURE_LIB_EMIT_LOOPS_LOOPNEST_H
