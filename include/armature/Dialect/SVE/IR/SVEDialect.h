// The `sve` dialect, without its ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVEDIALECT_H
#define ARMATURE_DIALECT_SVE_IR_SVEDIALECT_H

#include "armature/Namespace.h"
#include "mlir/IR/Dialect.h"

#include "armature/Dialect/SVE/IR/SVEDialect.h.inc"

#endif // ARMATURE_DIALECT_SVE_IR_SVEDIALECT_H
