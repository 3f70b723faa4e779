// Syntax, verifiers and folds of tail predicates and the tail-predicated loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/LoopOps.h"

#include "armature/Dialect/MVE/IR/HardwareLoop.h"

using namespace armature;
using namespace armature::mve;

#define GET_OP_CLASSES
#include "armature/Dialect/MVE/IR/LoopOps.cpp.inc"

void MVEDialect::registerLoopOps() {
  addOperations<
#define GET_OP_LIST
#include "armature/Dialect/MVE/IR/LoopOps.cpp.inc"
      >();
}

OpFoldResult VctpOp::fold(FoldAdaptor adaptor) {
  auto count = dyn_cast_or_null<IntegerAttr>(adaptor.getCount());
  if (!count)
    return {};
  uint64_t active = count.getValue().zextOrTrunc(32).getZExtValue();
  SmallVector<bool> lanes;
  for (uint64_t lane : llvm::seq<uint64_t>(getType().getNumElements()))
    lanes.push_back(lane < active);
  return DenseElementsAttr::get(getType(), lanes);
}

void LoopOp::build(OpBuilder &builder, OperationState &state, Value count,
                   unsigned lanes, ValueRange inits) {
  state.addOperands(count);
  state.addOperands(inits);
  state.addTypes(inits.getTypes());
  Block &body = state.addRegion()->emplaceBlock();
  body.addArgument(builder.getIndexType(), state.location);
  body.addArgument(VectorType::get(lanes, builder.getI1Type()), state.location);
  for (Value init : inits)
    body.addArgument(init.getType(), state.location);
}

void LoopOp::getAsmBlockArgumentNames(Region &region,
                                      OpAsmSetValueNameFn setName) {
  for (auto [argument, name] :
       llvm::zip(region.getArguments(), std::array{"offset", "mask"}))
    setName(argument, name);
}

ParseResult LoopOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  SmallVector<OpAsmParser::Argument> arguments(2);
  SmallVector<OpAsmParser::UnresolvedOperand> inits;
  OpAsmParser::UnresolvedOperand count;
  arguments[0].type = builder.getIndexType();
  if (parser.parseLParen() || parser.parseArgument(arguments[0]) ||
      parser.parseComma() || parser.parseArgument(arguments[1]) ||
      parser.parseRParen() || parser.parseKeyword("over") ||
      parser.parseOperand(count) || parser.parseColonType(arguments[1].type) ||
      parser.resolveOperand(count, builder.getIndexType(), state.operands))
    return failure();

  SMLoc initsLoc = parser.getCurrentLocation();
  if (succeeded(parser.parseOptionalKeyword("iter_args")) &&
      (parser.parseAssignmentList(arguments, inits) ||
       parser.parseArrowTypeList(state.types) ||
       parser.resolveOperands(inits, state.types, initsLoc, state.operands)))
    return failure();
  for (auto [argument, type] :
       llvm::zip_equal(llvm::drop_begin(arguments, 2), state.types))
    argument.type = type;

  Region *region = state.addRegion();
  if (parser.parseRegion(*region, arguments))
    return failure();
  ensureTerminator(*region, builder, state.location);
  return parser.parseOptionalAttrDict(state.attributes);
}

void LoopOp::print(OpAsmPrinter &printer) {
  printer << " (" << getOffset() << ", " << getMask() << ") over " << getCount()
          << " : " << getMask().getType();
  if (!getInits().empty()) {
    printer << " iter_args(";
    llvm::interleaveComma(
        llvm::zip(getCarried(), getInits()), printer, [&](auto pair) {
          printer << std::get<0>(pair) << " = " << std::get<1>(pair);
        });
    printer << ") -> (" << getResultTypes() << ")";
  }
  printer << ' ';
  printer.printRegion(getRegion(), /*printEntryBlockArgs=*/false,
                      /*printBlockTerminators=*/!getInits().empty());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

static bool isLoopMaskType(Type type) {
  return llvm::any_of(std::array{4, 8, 16}, [&](int64_t lanes) {
    return type ==
           VectorType::get(lanes, IntegerType::get(type.getContext(), 1));
  });
}

LogicalResult LoopOp::verifyRegions() {
  if (getBody()->getNumArguments() < 2 || !getOffset().getType().isIndex() ||
      !isLoopMaskType(getMask().getType()))
    return emitOpError(
        "needs an index and a mask of 4, 8 or 16 lanes as block arguments");
  TypeRange types = getResultTypes();
  if (getInits().getTypes() != types ||
      ValueRange(getCarried()).getTypes() != types ||
      getBody()->getTerminator()->getOperandTypes() != types)
    return emitOpError("needs the same types in its initial values, carried "
                       "values, yield and results");

  std::optional<Obstacle> obstacle = findObstacle(*getBody(), getMask());
  if (!obstacle)
    return success();
  InFlightDiagnostic error = obstacle->op->emitOpError(obstacle->reason)
                             << ", which a tail-predicated loop cannot do";
  error.attachNote(getLoc()) << "the loop is here";
  return error;
}
