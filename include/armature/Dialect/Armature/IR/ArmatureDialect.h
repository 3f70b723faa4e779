// The `armature` dialect, without its ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_ARMATUREDIALECT_H
#define ARMATURE_DIALECT_ARMATURE_IR_ARMATUREDIALECT_H

#include "armature/Namespace.h"
#include "mlir/IR/Dialect.h"

#include "armature/Dialect/Armature/IR/ArmatureDialect.h.inc"

#endif // ARMATURE_DIALECT_ARMATURE_IR_ARMATUREDIALECT_H
