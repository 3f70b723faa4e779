// The whole sve dialect, for the generated reference and bindings.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVE_TD
#define ARMATURE_DIALECT_SVE_IR_SVE_TD

include "armature/Dialect/SVE/IR/ArithOps.td"
include "armature/Dialect/SVE/IR/MemoryOps.td"
include "armature/Dialect/SVE/IR/MultiplyOps.td"
include "armature/Dialect/SVE/IR/PredicateOps.td"
include "armature/Dialect/SVE/IR/ShuffleOps.td"

#endif // ARMATURE_DIALECT_SVE_IR_SVE_TD
