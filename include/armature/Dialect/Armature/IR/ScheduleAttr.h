// The schedule of a linalg op that the loop driver emits.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_SCHEDULEATTR_H
#define ARMATURE_DIALECT_ARMATURE_IR_SCHEDULEATTR_H

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"

#define GET_ATTRDEF_CLASSES
#include "armature/Dialect/Armature/IR/ScheduleAttr.h.inc"

namespace armature {

constexpr StringLiteral scheduleAttrName = "armature.schedule";

/// Checks that `op` can have `schedule` as its `armature.schedule`.
LogicalResult verifySchedule(Operation *op, Attribute schedule);

} // namespace armature

#endif // ARMATURE_DIALECT_ARMATURE_IR_SCHEDULEATTR_H
