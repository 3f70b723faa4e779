// What the generated op definitions and their verifiers have in common.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_DIALECT_SVE_IR_OPSUPPORT_H
#define ARMATURE_LIB_DIALECT_SVE_IR_OPSUPPORT_H

#include "armature/Dialect/SVE/IR/SVEBase.h"

namespace armature::sve {

inline unsigned getElementBits(Value vector) {
  return getElementTypeOrSelf(vector).getIntOrFloatBitWidth();
}

/// Whether the elements are f16, f32 or f64.
inline bool isIEEE(Value vector) {
  return isa<Float16Type, Float32Type, Float64Type>(
      getElementTypeOrSelf(vector));
}

/// Checks that a group has at least one vector, and only one type.
LogicalResult verifyGroup(Operation *op, TypeRange group);

/// The syntax `4 x vector<[4]xf32>` for the types of a group of vectors.
ParseResult parseGroup(OpAsmParser &parser, SmallVectorImpl<Type> &types);
void printGroup(OpAsmPrinter &printer, Operation *, TypeRange types);

/// One group's syntax, for operands and results alike.
inline ParseResult parseSameGroups(OpAsmParser &parser,
                                   SmallVectorImpl<Type> &operands,
                                   SmallVectorImpl<Type> &results) {
  if (parseGroup(parser, operands))
    return failure();
  results = operands;
  return success();
}

inline void printSameGroups(OpAsmPrinter &printer, Operation *op,
                            TypeRange operands, TypeRange) {
  printGroup(printer, op, operands);
}

} // namespace armature::sve

#endif // ARMATURE_LIB_DIALECT_SVE_IR_OPSUPPORT_H
