// Interfaces through which passes learn an op's hardware.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TARGET_INTERFACES_H
#define ARMATURE_TARGET_INTERFACES_H

#include "armature/Target/Requirement.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/IR/OpDefinition.h"

namespace armature {

/// One form of a hardware op.
struct Variant {
  Requirement requirement;
  /// The intrinsic's name without overload suffixes, or empty.
  StringRef intrinsic;
};

/// Collects an intrinsic's arguments. Values passed in are the op's own
/// operands, before type conversion.
class IntrinsicCall {
public:
  virtual ~IntrinsicCall() = default;

  virtual void add(ValueRange operands) = 0;
  /// Adds an integer or index operand, resized to `width` bits with its sign.
  virtual void addInteger(Value operand, unsigned width) = 0;
  virtual void addImmediate(int64_t value, unsigned width = 32) = 0;
  /// Adds the pointer to `memref[indices]`.
  virtual void addAddress(Value memref, ValueRange indices) = 0;
  /// Adds `mask`, or if that is null, an all-true mask shaped like `lanes`.
  virtual void addMask(Value mask, VectorType lanes) = 0;

  /// For other arguments: build LLVM dialect ops on converted operands, and add
  /// their result with `addLowered`.
  virtual OpBuilder &getBuilder() = 0;
  virtual Value getLowered(Value operand) = 0;
  virtual void addLowered(Value argument) = 0;
};

namespace detail {
LogicalResult verifyHasVariant(Operation *op);
} // namespace detail

} // namespace armature

#include "armature/Target/Interfaces.h.inc"

#endif // ARMATURE_TARGET_INTERFACES_H
