// Ops that widen from, or narrow into, the even (bottom) or odd (top) lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_RESIZEOPS_H
#define ARMATURE_DIALECT_MVE_IR_RESIZEOPS_H

#include "armature/Dialect/MVE/IR/MVEBase.h"

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/ResizeOps.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_RESIZEOPS_H
