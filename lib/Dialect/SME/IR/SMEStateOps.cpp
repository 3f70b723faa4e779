// The streaming region, the streaming length, and the steps of the ZA ABI.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/MapVector.h"

#define GET_OP_CLASSES
#include "armature/Dialect/SME/IR/SMEStateOps.cpp.inc"

using namespace armature;
using namespace armature::sme;

void SMEDialect::registerStateOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/SME/IR/SMEStateOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// StreamingOp
//===----------------------------------------------------------------------===//

/// Replaces uses of values from outside `region` with new arguments of it, and
/// appends those values to `captures`. The region need not be in an op yet.
static void capture(Region &region, SmallVectorImpl<Value> &captures,
                    bool copyConstants) {
  llvm::MapVector<Value, SmallVector<OpOperand *>> outside;
  // Region::isAncestor needs every region to have its op.
  auto isInside = [&](Value value) {
    Region *owner = value.getParentRegion();
    while (owner && owner != &region)
      owner = owner->getParentOp() ? owner->getParentRegion() : nullptr;
    return owner != nullptr;
  };
  region.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (!isInside(operand.get()))
        outside[operand.get()].push_back(&operand);
  });

  for (auto &[value, uses] : outside) {
    Value inner;
    if (copyConstants && matchPattern(value, m_Constant())) {
      region.front().push_front(value.getDefiningOp()->clone());
      inner = region.front().front().getResult(0);
    } else {
      inner = region.addArgument(value.getType(), value.getLoc());
      captures.push_back(value);
    }
    for (OpOperand *use : uses)
      use->set(inner);
  }
}

void StreamingOp::build(OpBuilder &builder, OperationState &state,
                        function_ref<void(OpBuilder &, Location)> fill) {
  OpBuilder::InsertionGuard guard(builder);
  // The body is filled in place, where its ops can find their module's target.
  Block *block = builder.getInsertionBlock();
  OperationState scaffold(state.location, getOperationName());
  scaffold.addRegion();
  Operation *holder = Operation::create(scaffold);
  if (block)
    block->getOperations().insert(builder.getInsertionPoint(), holder);
  Block *body = builder.createBlock(&holder->getRegion(0));
  builder.setInsertionPoint(YieldOp::create(builder, state.location));
  fill(builder, state.location);

  capture(*body->getParent(), state.operands, /*copyConstants=*/true);
  state.addRegion()->takeBody(holder->getRegion(0));
  holder->erase();
}

void StreamingOp::isolate() {
  SmallVector<Value> added;
  capture(getRegion(), added, /*copyConstants=*/true);
  getCapturesMutable().append(added);
}

ParseResult StreamingOp::parse(OpAsmParser &parser, OperationState &state) {
  Region &region = *state.addRegion();
  if (parser.parseOptionalArrowTypeList(state.types) ||
      parser.parseRegion(region) ||
      parser.parseOptionalAttrDict(state.attributes))
    return failure();
  ensureTerminator(region, parser.getBuilder(), state.location);
  capture(region, state.operands, /*copyConstants=*/false);
  return success();
}

void StreamingOp::print(OpAsmPrinter &printer) {
  printer.printOptionalArrowTypeList(getResultTypes());
  printer << ' ';
  printer.shadowRegionArgs(getRegion(), getCaptures());
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/getNumResults() > 0);
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult StreamingOp::verifyRegions() {
  for (Type type : llvm::concat<Type>(llvm::to_vector(getOperandTypes()),
                                      llvm::to_vector(getResultTypes())))
    if (dependsOnVectorLength(type))
      return emitOpError("cannot take in or give out a value of type ")
             << type
             << ", since the vector length may change with streaming mode";
  return success();
}

OperandRange StreamingOp::getEntrySuccessorOperands(RegionSuccessor) {
  return getCaptures();
}

void StreamingOp::getSuccessorRegions(
    RegionBranchPoint point, SmallVectorImpl<RegionSuccessor> &successors) {
  if (point.isParent())
    successors.emplace_back(&getRegion(), getRegion().getArguments());
  else
    successors.emplace_back(getOperation(), getResults());
}

//===----------------------------------------------------------------------===//
// StreamingLengthOp
//===----------------------------------------------------------------------===//

OpFoldResult StreamingLengthOp::fold(FoldAdaptor) {
  std::optional<Target> target = findTarget(*this);
  if (!target || target->streamingVectorBits == 0 || !target->has("sme"))
    return {};
  return IntegerAttr::get(getType(),
                          target->streamingVectorBits /
                              getElementType().getIntOrFloatBitWidth());
}

void StreamingLengthOp::inferResultRanges(ArrayRef<ConstantIntRanges>,
                                          SetIntRangeFn setResultRange) {
  unsigned bits = getElementType().getIntOrFloatBitWidth();
  unsigned width = ConstantIntRanges::getStorageBitwidth(getType());
  setResultRange(getResult(),
                 ConstantIntRanges::fromUnsigned(APInt(width, 128 / bits),
                                                 APInt(width, 2048 / bits)));
}
