// Questions about linalg ops on tensors that the fusion passes share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_FUSE_GENERICS_H
#define ARMATURE_LIB_FUSE_GENERICS_H

#include "armature/Dialect/LinalgUtils.h"
#include "llvm/ADT/SmallBitVector.h"

namespace armature {

/// Whether `op` works on tensors alone and may be run later than it stands.
bool isMovable(linalg::GenericOp op);

/// The loops of `op` that may run more than once.
llvm::SmallBitVector getRepeatingLoops(linalg::LinalgOp op);

/// The repeating loops along which `operand` changes.
llvm::SmallBitVector getLoopsOf(OpOperand &operand);

/// Whether its owner visits each element of `operand` exactly once.
bool isVisitedOnce(OpOperand &operand);

/// Whether `op` only widens integers for a reduction, as before a mean. Fused
/// with what comes before it, it would have the wide ones stored.
bool widensForReduction(linalg::LinalgOp op);

/// Whether a scalar op costs many times what an addition does.
bool isExpensive(Operation *op);

/// The input that `value`, an argument of a generic's body, stands for; or
/// null.
OpOperand *getInputOf(Value value);

/// The scalar op that computes the elements of `tensor`, before any rounding to
/// its type; or null.
Operation *getYieldingOp(Value tensor);

/// The constant that fills `tensor`, or null.
TypedAttr getSplatValue(Value tensor);
Value createFill(ImplicitLocOpBuilder &b, TypedAttr value, Value destination);

/// The dimensions of the operand `full` that the operand `reduced` of the same
/// op moves along.
SmallVector<int64_t> getKeptDimensions(OpOperand &full, OpOperand &reduced);

/// If `result` only reduces `source`, with an op that `isCombiner` accepts and
/// from a constant that `isStart` accepts, the dimensions of `source` that
/// remain.
std::optional<SmallVector<int64_t>>
matchReduction(Value result, Value source,
               function_ref<bool(Operation *)> isCombiner,
               function_ref<bool(TypedAttr)> isStart);
/// The same, for a sum of floats from zero.
std::optional<SmallVector<int64_t>> matchSum(Value result, Value source);

/// Makes `op` write `output` over the tensor that it reads as `input`. The two
/// must have the same type and order.
void overwriteInput(OpOperand &input, OpOperand &output);

/// The part of a generic's body that computes one value.
struct BodySlice {
  BodySlice(linalg::GenericOp op, Value value);

  /// The loops whose indices it uses, itself or to read its operands.
  llvm::SmallBitVector getLoops() const;
  /// Computes the value in a generic that has only `loops`, and whose first
  /// `arguments` stand for the operands.
  Value clone(OpBuilder &b, ValueRange arguments,
              const llvm::SmallBitVector &loops) const;

  /// Computes the value in a generic of its own, over `loops`, before `op`.
  Value outline(RewriterBase &rewriter,
                const llvm::SmallBitVector &loops) const;

  mutable linalg::GenericOp op;
  Value value;
  SmallVector<OpOperand *> operands;
  SmallVector<Operation *> ops;
};

/// Moves expensive work that does not depend on all of the loops of `op` into
/// smaller generics ahead of it.
void hoistBroadcastWork(RewriterBase &rewriter, linalg::GenericOp op);

/// The two operands of an op that computes exp(input - max(input)).
struct ShiftedExp {
  OpOperand *input, *max;
};
std::optional<ShiftedExp> matchShiftedExp(Value exponentials);

/// If `op` is a step of a softmax, makes it cheaper; see Softmax.cpp.
void simplifySoftmax(linalg::GenericOp op);

/// If `op` sums the squares of a variance in f64, does that in f32.
void narrowVariance(linalg::GenericOp op);

} // namespace armature

#endif // ARMATURE_LIB_FUSE_GENERICS_H
