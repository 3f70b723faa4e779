// All ops of the `mve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MVE_H
#define ARMATURE_DIALECT_MVE_IR_MVE_H

#include "armature/Dialect/MVE/IR/ArithOps.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Dialect/MVE/IR/MemoryOps.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"
#include "armature/Dialect/MVE/IR/ResizeOps.h"

#endif // ARMATURE_DIALECT_MVE_IR_MVE_H
