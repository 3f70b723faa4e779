// Armature's own lowerings of TOSA ops, by family.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_INPUT_TOSA_LOWERING_H
#define ARMATURE_LIB_INPUT_TOSA_LOWERING_H

#include "armature/Kernels/Builder.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace armature {

/// Builds the replacement of one TOSA op, in front of it.
class TosaBuilder : public KernelBuilder {
public:
  using KernelBuilder::KernelBuilder;

  SmallVector<Index> getShape(Value tensor);
  SmallVector<OpFoldResult> fold(ArrayRef<Index> sizes);
  Value empty(ArrayRef<Index> shape, Type element);
  Value fill(ArrayRef<Index> shape, Value scalar);
  /// The element of a tensor that has only one, such as a zero point.
  Value getOnlyElement(Value tensor);
  Value integer(int64_t number, Type type);
  /// Converts an integer, an index or a float to an integer or a float.
  Value convert(Value number, Type type, bool isUnsigned = false);
  /// Clips an i32 to the range of `type`, and narrows it.
  Value saturate(Value word, Type type, bool isUnsigned = false);

  /// See `armature::generate`. `element` builds with this builder.
  Value generate(ArrayRef<Index> shape, Type type,
                 function_ref<Value(ValueRange)> element,
                 ValueRange inputs = {});

  /// Replaces `op` with a tensor whose type may say more or less of its shape.
  void replace(Operation *op, Value result);
};

/// A maximum or minimum of floats, in one of TOSA's NaN modes.
struct Extremum {
  Extremum(bool isMaximum, tosa::NanPropagationMode mode)
      : isMaximum(isMaximum),
        ignoresNaN(mode == tosa::NanPropagationMode::IGNORE) {}

  /// The value that any other replaces.
  Value getStart(TosaBuilder &b, FloatType type) const;
  Value combine(TosaBuilder &b, Value x, Value y) const;

  bool isMaximum, ignoresNaN;
};

/// Each gives the op's result, or null if upstream lowers this form rightly.
Value lowerTosa(TosaBuilder &b, tosa::ArgMaxOp op);
Value lowerTosa(TosaBuilder &b, tosa::AvgPool2dOp op);
Value lowerTosa(TosaBuilder &b, tosa::MaxPool2dOp op);
Value lowerTosa(TosaBuilder &b, tosa::ReduceMaxOp op);
Value lowerTosa(TosaBuilder &b, tosa::ReduceMinOp op);
Value lowerTosa(TosaBuilder &b, tosa::RescaleOp op);
Value lowerTosa(TosaBuilder &b, tosa::ResizeOp op);

/// Computes the shapes under `root`. One that is constant becomes a
/// `tosa.const_shape`, and the users of any other become `tensor` ops.
LogicalResult resolveTosaShapes(Operation *root);

} // namespace armature

#endif // ARMATURE_LIB_INPUT_TOSA_LOWERING_H
