// A linalg op on memrefs, reduced to loops and strided accesses.
//
// A sum over the last dimension of a dense 2x3x8 array has two loops: a
// parallel one of 6, which was two, and a reduction loop of 8. The input's
// strides along them are 8 and 1, and the output's 1 and 0.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_SELECT_LOOPS_LOOPNEST_H
#define ARMATURE_LIB_SELECT_LOOPS_LOOPNEST_H

#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {

struct NestLoop {
  Index size;
  /// The accumulators stay in place along it, so its order may matter.
  bool isReduction = false;
  /// The op's dimensions that have merged into it, the innermost first.
  SmallVector<unsigned, 2> dimensions;
  /// Its only dimension, if the body reads that one's index.
  std::optional<unsigned> indexDimension;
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
  int64_t getBytes() const { return getByteSize(base.element); }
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
  /// How many of the op's elements make one here, and how many of its rows.
  unsigned joinedElements = 1, joinedRows = 1;

  ArrayRef<Access> getOutputs() const {
    return ArrayRef(operands).drop_front(numInputs);
  }
  /// The parallel or the reduction loops, but for those in `except`.
  SmallVector<unsigned> getLoops(bool reduction,
                                 ArrayRef<unsigned> except = {}) const;
  bool hasReduction() const { return !getLoops(/*reduction=*/true).empty(); }
  /// The longest loop along which all of `accesses` are contiguous.
  std::optional<unsigned> findContiguous(ArrayRef<Access> accesses) const;
  NestPosition getOrigin() const { return NestPosition(loops.size()); }
  /// What `linalg.index` gives for each dimension at `position`.
  SmallVector<Index> getIndices(ArrayRef<Index> position) const;

  void eraseLoop(unsigned loop);
  /// Keeps only `size` indices of `loop`, from `first` on.
  void narrowLoop(KernelBuilder &b, unsigned loop, Index first, Index size);

  using Body = function_ref<Values(const NestPosition &, ValueRange)>;
  /// Emits the loops `which`, outermost first, that start from `position`.
  Values emitLoops(KernelBuilder &b, ArrayRef<unsigned> which,
                   const NestPosition &position, ValueRange carried,
                   Body body) const;
  /// The same, for loops that carry nothing.
  void forEach(KernelBuilder &b, ArrayRef<unsigned> which,
               const NestPosition &position,
               function_ref<void(const NestPosition &)> body) const;

  /// Scalar code for one element. These load and store the accumulators at
  /// `position`, and run `body` on them there.
  Values loadAccumulators(KernelBuilder &b, const NestPosition &position) const;
  void storeAccumulators(KernelBuilder &b, const NestPosition &position,
                         ValueRange accumulators) const;
  Values runScalarBody(KernelBuilder &b, Block &body,
                       const NestPosition &position,
                       ValueRange accumulators) const;
};

/// Why `op` cannot be described as a nest whose parallel loops may run in any
/// order, or an empty string.
StringRef findNestObstacle(linalg::LinalgOp op);

/// Emits the sizes, strides and pointers of `op`. Operands take the element
/// types of the arguments of `body`. With `unitInnerStrides`, each memref's
/// last stride is taken to be 1 unless its type says otherwise.
LoopNest buildLoopNest(KernelBuilder &b, linalg::LinalgOp op, Block &body,
                       bool unitInnerStrides);

/// Whether `operand` is a memref whose type leaves its last stride open; and
/// whether all such strides of `op` are 1, as an `i1`.
bool hasOpenInnerStride(Value operand);
Value hasUnitInnerStrides(KernelBuilder &b, Operation *op);

/// `nest` with only its source and its target, as integers, if `op` is a copy.
std::optional<LoopNest> findCopy(linalg::LinalgOp op, const LoopNest &nest);

/// Takes each short run that stays contiguous in a copy as one element: the
/// transpose of 64x64 pairs of bytes becomes that of 64x64 halfwords.
std::optional<LoopNest> joinElements(KernelBuilder &b, linalg::LinalgOp op,
                                     LoopNest copy);

/// Takes short rows that lie end to end as one, where only a per-column operand
/// kept the loops from merging. Adding a bias to 1000x3 pixels becomes adding
/// four copies of it to 250x12. The emitter makes the copies.
std::optional<LoopNest> joinRows(KernelBuilder &b, LoopNest nest);

} // namespace armature

#endif // ARMATURE_LIB_SELECT_LOOPS_LOOPNEST_H
