// Passes 2-D scalable vectors between functions in memory, since no calling
// convention has a place for them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SMETypes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace armature {
#define GEN_PASS_DEF_PASSTILESINMEMORYPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

namespace armature::tiles {

static bool passesTiles(FunctionType type) {
  return llvm::any_of(type.getInputs(), isTiled) ||
         llvm::any_of(type.getResults(), isTiled);
}

/// Both sides of a call must agree on the vector length, even a side that ends
/// up with no op on ZA from which to infer its mode.
static void requireStreamingBody(func::FuncOp function) {
  sme::FunctionState state = sme::getFunctionState(function);
  if (state.statesMode())
    return;
  FunctionType type = function.getFunctionType();
  if (llvm::any_of(
          llvm::concat<const Type>(type.getInputs(), type.getResults()),
          [](Type part) {
            return !isTiled(part) && sme::dependsOnVectorLength(part);
          }))
    state.interface = sme::Mode::Streaming;
  else
    state.locallyStreaming = !function.isExternal();
  sme::setFunctionState(function, state);
}

/// A tile argument becomes a memref in its place; a result, one at the end.
static void rewriteFunction(func::FuncOp function) {
  SmallVector<Type> inputs;
  for (Type type : function.getArgumentTypes())
    inputs.push_back(isTiled(type) ? getMemRefLike(cast<VectorType>(type))
                                   : type);
  function.setType(
      function.getFunctionType().clone(inputs, function.getResultTypes()));
  if (!function.isExternal()) {
    auto b = OpBuilder::atBlockBegin(&function.front());
    for (BlockArgument argument : function.getArguments()) {
      if (!isTiled(argument.getType()))
        continue;
      auto type = cast<VectorType>(argument.getType());
      argument.setType(getMemRefLike(type));
      Value read = readWhole(b, argument.getLoc(), type, argument);
      argument.replaceAllUsesExcept(read, read.getDefiningOp());
    }
  }

  llvm::BitVector moved(function.getNumResults());
  for (auto [number, type] :
       llvm::enumerate(SmallVector<Type>(function.getResultTypes()))) {
    if (!isTiled(type))
      continue;
    moved.set(number);
    (void)function.insertArgument(function.getNumArguments(),
                                  getMemRefLike(cast<VectorType>(type)), {},
                                  function.getLoc());
    function.walk([&, number = number](func::ReturnOp op) {
      OpBuilder b(op);
      writeWhole(b, op.getLoc(), op.getOperand(number),
                 function.getArguments().back());
    });
  }
  function.walk([&](func::ReturnOp op) { op->eraseOperands(moved); });
  (void)function.eraseResults(moved);
}

static void rewriteCall(func::CallOp call, Scratch &scratch) {
  scratch.release();
  IRRewriter b(call);
  Values operands;
  for (Value operand : call.getOperands()) {
    operands.push_back(operand);
    if (!isTiled(operand.getType()))
      continue;
    operands.back() = scratch.take(cast<VectorType>(operand.getType()));
    writeWhole(b, call.getLoc(), operand, operands.back());
  }
  SmallVector<Type> types;
  for (Type type : call.getResultTypes())
    if (isTiled(type))
      operands.push_back(scratch.take(cast<VectorType>(type)));
    else
      types.push_back(type);

  auto direct = func::CallOp::create(b, call.getLoc(), call.getCalleeAttr(),
                                     types, operands);
  direct.setNoInline(call.getNoInline());
  Values results;
  unsigned nextResult = 0, nextMemory = call.getNumOperands();
  for (Type type : call.getResultTypes())
    results.push_back(isTiled(type)
                          ? readWhole(b, call.getLoc(), cast<VectorType>(type),
                                      operands[nextMemory++])
                          : direct.getResult(nextResult++));
  b.replaceOp(call, results);
}

static LogicalResult checkUse(Operation *op, SymbolTableCollection &symbols) {
  auto constant = dyn_cast<func::ConstantOp>(op);
  if (constant && passesTiles(cast<FunctionType>(constant.getType())))
    return op->emitOpError("takes the address of a function that passes "
                           "tiles, which can only be called directly");
  auto call = dyn_cast<func::CallOp>(op);
  if (!call || !passesTiles(call.getCalleeType()))
    return success();
  if (!isa<func::FuncOp>(
          op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()))
    return op->emitOpError(
        "can pass tiles only from the body of a 'func.func'");
  auto callee =
      cast<FunctionOpInterface>(call.resolveCallableInTable(&symbols));
  if (callee.isExternal() && !sme::getFunctionState(callee).statesMode())
    return op->emitOpError(
        "passes a tile to or from a non-streaming function, whose "
        "vector length may differ; mark the callee arm_streaming");
  return success();
}

namespace {
struct PassTilesInMemory
    : armature::impl::PassTilesInMemoryPassBase<PassTilesInMemory> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    WalkResult walk = getOperation().walk(
        [&](Operation *op) -> WalkResult { return checkUse(op, symbols); });
    if (walk.wasInterrupted())
      return signalPassFailure();

    getOperation().walk([](func::FuncOp function) {
      Scratch scratch(function);
      function.walk([&](func::CallOp call) {
        if (!passesTiles(call.getCalleeType()))
          return;
        requireStreamingBody(function);
        rewriteCall(call, scratch);
      });
      if (passesTiles(function.getFunctionType())) {
        requireStreamingBody(function);
        rewriteFunction(function);
      }
    });
  }
};
} // namespace

} // namespace armature::tiles
