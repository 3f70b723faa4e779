// All ops of the sme dialect, for the tools that document them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMEOPS_TD
#define ARMATURE_DIALECT_SME_IR_SMEOPS_TD

include "armature/Dialect/SME/IR/SMEArrayOps.td"
include "armature/Dialect/SME/IR/SMEStateOps.td"
include "armature/Dialect/SME/IR/SMETileOps.td"

#endif // ARMATURE_DIALECT_SME_IR_SMEOPS_TD
