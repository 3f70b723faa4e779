// The `sme` dialect, without its ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMEDIALECT_H
#define ARMATURE_DIALECT_SME_IR_SMEDIALECT_H

#include "armature/Namespace.h"
#include "mlir/IR/Dialect.h"

#include "armature/Dialect/SME/IR/SMEDialect.h.inc"

#endif // ARMATURE_DIALECT_SME_IR_SMEDIALECT_H
