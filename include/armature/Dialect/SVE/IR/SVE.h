// The sve dialect, with all of its ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVE_H
#define ARMATURE_DIALECT_SVE_IR_SVE_H

#include "armature/Dialect/SVE/IR/ArithOps.h"
#include "armature/Dialect/SVE/IR/GroupOps.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Dialect/SVE/IR/MultiplyOps.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"

#endif // ARMATURE_DIALECT_SVE_IR_SVE_H
