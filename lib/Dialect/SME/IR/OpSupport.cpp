// Syntax and checks that several sme ops share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpSupport.h"

using namespace armature;

static bool isGroupSize(size_t count) {
  return count == 1 || count == 2 || count == 4;
}

ParseResult sme::parseVectorGroup(OpAsmParser &parser,
                                  SmallVectorImpl<Type> &types) {
  SMLoc loc = parser.getCurrentLocation();
  unsigned count = 1;
  OptionalParseResult counted = parser.parseOptionalInteger(count);
  if (counted.has_value() && (failed(*counted) || parser.parseKeyword("x")))
    return failure();
  if (!isGroupSize(count))
    return parser.emitError(loc, "expected 1, 2 or 4 vectors");
  VectorType type;
  if (parser.parseType(type))
    return failure();
  types.assign(count, type);
  return success();
}

void sme::printVectorGroup(OpAsmPrinter &printer, Operation *op,
                           TypeRange types) {
  if (types.size() > 1)
    printer << types.size() << " x ";
  printer << types.front();
}

LogicalResult sme::verifyVectorGroup(Operation *op, TypeRange types) {
  if (!isGroupSize(types.size()))
    return op->emitOpError("takes 1, 2 or 4 vectors, not ") << types.size();
  if (!llvm::all_equal(types))
    return op->emitOpError("needs vectors of one type");
  return success();
}

LogicalResult sme::verifyAddress(Operation *op, MemRefType type,
                                 ValueRange indices) {
  if (type.getRank() != static_cast<int64_t>(indices.size()))
    return op->emitOpError("needs ")
           << type.getRank() << " indices, not " << indices.size();
  if (!type.isLastDimUnitStride())
    return op->emitOpError("needs a memref whose last dimension has stride 1");
  return success();
}
