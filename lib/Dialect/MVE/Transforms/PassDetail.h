// The generated base classes of the `mve` passes need these dialects.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_PASSDETAIL_H
#define ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_PASSDETAIL_H

#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/MVE/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/BuiltinOps.h"

#endif // ARMATURE_LIB_DIALECT_MVE_TRANSFORMS_PASSDETAIL_H
