// Verifies handles, and ops on tiles and their slices.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OpSupport.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/Builders.h"

using namespace armature;
using namespace armature::sme;

using OptionalOperand = std::optional<OpAsmParser::UnresolvedOperand>;

/// The types of a slice move's optional operands follow from its vectors', so
/// these directives have no text.
static ParseResult parseMask(OpAsmParser &, ArrayRef<Type> vectors,
                             const OptionalOperand &mask, Type &maskType) {
  if (mask)
    maskType = getMaskType(vectors.front());
  return success();
}

static ParseResult parseMaskAndPassthru(OpAsmParser &parser,
                                        ArrayRef<Type> vectors,
                                        const OptionalOperand &mask,
                                        Type &maskType, Type &passthruType) {
  if (mask)
    passthruType = vectors.front();
  return parseMask(parser, vectors, mask, maskType);
}

template <typename... Args>
static void printMask(Args &&...) {}
template <typename... Args>
static void printMaskAndPassthru(Args &&...) {}

/// LD1Q and ST1Q take a mask with one lane for each 128 bits.
static void addMemoryMask(IntrinsicCall &call, Location loc, Value mask,
                          TileType tile) {
  if (tile.getElementBits() < 128)
    return call.addMask(mask, tile.getSliceType());
  OpBuilder &builder = call.getBuilder();
  auto getType = [&](int64_t lanes) {
    return VectorType::get({lanes}, builder.getI1Type(), {true});
  };
  if (!mask)
    return call.addMask(mask, getType(1));
  auto convert = [&](StringRef direction, int64_t lanes, Value value) {
    auto name = builder.getStringAttr("llvm.aarch64.sve.convert." + direction +
                                      ".svbool");
    return LLVM::CallIntrinsicOp::create(builder, loc, getType(lanes), name,
                                         value)
        .getResult(0);
  };
  call.addLowered(convert("from", 1, convert("to", 16, call.getLowered(mask))));
}

#define GET_OP_CLASSES
#include "armature/Dialect/SME/IR/SMETileOps.cpp.inc"

void SMEDialect::registerTileOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SME/IR/SMETileOps.cpp.inc"
      >();
}

static LogicalResult verifyTileNumber(Operation *op, TileType type,
                                      uint32_t number) {
  if (number < type.getTileCount())
    return success();
  return op->emitOpError("names tile ")
         << static_cast<int32_t>(number) << ", but tiles of "
         << type.getElementType() << " go from 0 to "
         << type.getTileCount() - 1;
}

LogicalResult AllocTileOp::verify() {
  return verifyTileNumber(*this, getType(), getNumber().value_or(0));
}

LogicalResult TileViewOp::verify() {
  return verifyTileNumber(*this, getType(), getNumber());
}

LogicalResult ZeroOp::verify() {
  if (getHandles().empty())
    return emitOpError("needs at least one handle");
  return success();
}

template <typename Op>
static LogicalResult verifySliceMemoryOp(Op op) {
  MemRefType type = op.getBase().getType();
  if (!llvm::is_contained({1U, 2U, 4U}, op.getCount()))
    return op.emitOpError("takes 1, 2 or 4 slices, not ") << op.getCount();
  if (op.getCount() > 1 && type.getRank() < 2)
    return op.emitOpError("needs a memref with rows for several slices");
  return verifyAddress(op, type, op.getIndices());
}

LogicalResult LoadSliceOp::verify() { return verifySliceMemoryOp(*this); }
LogicalResult StoreSliceOp::verify() { return verifySliceMemoryOp(*this); }

template <typename Op>
static LogicalResult verifySliceMove(Op op) {
  if (failed(verifyVectorGroup(op, op.getVectors().getTypes())))
    return failure();
  TileType tile = op.getTile().getType();
  if (op.getVectorType() != tile.getSliceType())
    return op.emitOpError("needs vectors of type ") << tile.getSliceType();

  auto count = static_cast<int64_t>(op.getVectors().size());
  if (op.getMask() && count > 1)
    return op.emitOpError("takes a mask only with one vector");
  if (op.getMask() && op.getMask().getType() != getMaskType(op.getVectorType()))
    return op.emitOpError("needs a mask with a lane for each element");
  return success();
}

LogicalResult ReadSlicesOp::verify() {
  if (failed(verifySliceMove(*this)))
    return failure();
  if (getMask() && !getPassthru())
    return emitOpError("needs a passthru with its mask");
  if (getPassthru() &&
      (!getMask() || getPassthru().getType() != getVectorType()))
    return emitOpError(
        "takes a passthru only with a mask, and of the result's type");
  return success();
}

LogicalResult WriteSlicesOp::verify() { return verifySliceMove(*this); }
