// Syntax and checks that several sme ops share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SME_IR_OPSUPPORT_H
#define ARMATURE_LIB_DIALECT_SME_IR_OPSUPPORT_H

#include "armature/Dialect/SME/IR/SME.h"

namespace armature::sme {

/// The types of one or more like vectors: `vector<[4]xf32>`, or
/// `4 x vector<[4]xf32>`.
ParseResult parseVectorGroup(OpAsmParser &parser, SmallVectorImpl<Type> &types);
void printVectorGroup(OpAsmPrinter &printer, Operation *op, TypeRange types);

/// Checks that `types` are 1, 2 or 4 of the same.
LogicalResult verifyVectorGroup(Operation *op, TypeRange types);

/// Checks that `indices` address a run of consecutive elements.
LogicalResult verifyAddress(Operation *op, MemRefType type, ValueRange indices);

} // namespace armature::sme

#endif // ARMATURE_LIB_DIALECT_SME_IR_OPSUPPORT_H
