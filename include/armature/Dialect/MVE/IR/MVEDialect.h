// The `mve` dialect, without its ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MVEDIALECT_H
#define ARMATURE_DIALECT_MVE_IR_MVEDIALECT_H

#include "armature/Namespace.h"
#include "mlir/IR/Dialect.h"

#include "armature/Dialect/MVE/IR/MVEDialect.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_MVEDIALECT_H
