// The target and options of a compilation, as passes read them from the IR.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_H
#define ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_H

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"
#include "armature/Target/Target.h"
#include "mlir/IR/BuiltinOps.h"

#define GET_ATTRDEF_CLASSES
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h.inc"

namespace armature {

constexpr StringLiteral targetAttrName = "armature.target";
constexpr StringLiteral optionsAttrName = "armature.options";
constexpr StringLiteral planAttrName = "armature.plan";

struct Options {
  /// Keep the order and each rounding of floating-point operations.
  bool strictFp = false;
  /// Say how each structured op and loop was compiled.
  bool remarks = false;
  /// The most stack that the compiler's own temporaries take, in bytes. 0 asks
  /// for the target's default, which getOptions fills in.
  uint64_t stackLimit = 0;
  /// Allow algorithms that assume finite values and round differently in f32.
  bool fastFp = false;
  /// Results that are written over arguments, as "ARGUMENT:RESULT,...".
  std::string state = {};
  /// Values for the dynamic dimensions of arguments, as "N=1,8".
  std::string sizes = {};
  /// Plan for the least RAM, and not for the least time.
  bool optimizeMemory = false;
};

/// Stores the target and options on `module`, with the matching data layout.
LogicalResult setTarget(ModuleOp module, const TargetRequest &request,
                        const Options &options);

/// The target of the module that is or holds `op`, if it has one.
std::optional<Target> findTarget(Operation *op);

/// As findTarget, but reports a missing target as an error.
FailureOr<Target> getTarget(Operation *op);

Options getOptions(Operation *op);

/// Emits a remark at `op` if its module asks for remarks.
void remark(Operation *op, const Twine &message);

} // namespace armature

#endif // ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_H
