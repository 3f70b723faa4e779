// Builds the calls of custom ops' C functions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CustomCalls.h"

#include "armature/Bufferize/Passes.h"
#include "armature/Dialect/CLibrary.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;

static Value getAddress(ImplicitLocOpBuilder &b, Value buffer, Type size) {
  Value address = arith::IndexCastOp::create(
      b, size, memref::ExtractAlignedPointerAsIndexOp::create(b, buffer));
  return LLVM::IntToPtrOp::create(b, b.getType<LLVM::LLVMPointerType>(),
                                  address);
}

static void defineAdapter(func::FuncOp adapter, LLVM::LLVMFuncOp callee,
                          StringRef attributes, CLibrary &library) {
  auto b = ImplicitLocOpBuilder::atBlockBegin(adapter.getLoc(),
                                              adapter.addEntryBlock());
  Type size = callee.getArgumentTypes().back();
  SmallVector<Value> operands;
  for (Value buffer : adapter.getArguments()) {
    int64_t rank = cast<MemRefType>(buffer.getType()).getRank();
    Value shape =
        memref::AllocaOp::create(b, MemRefType::get({rank}, b.getIndexType()));
    for (int64_t dim : llvm::seq(rank))
      memref::StoreOp::create(
          b, b.createOrFold<memref::DimOp>(buffer, dim), shape,
          arith::ConstantIndexOp::create(b, dim).getResult());
    operands.append({getAddress(b, buffer, size), getAddress(b, shape, size)});
  }
  operands.append({library.getString(b, attributes),
                   LLVM::ConstantOp::create(b, size, attributes.size())});
  func::ReturnOp::create(b,
                         LLVM::CallOp::create(b, callee, operands).getResult());
}

static void expand(func::CallOp call, ArrayAttr note, CLibrary &library) {
  auto getBufferType = [](Value tensor) {
    auto type = cast<RankedTensorType>(tensor.getType());
    return MemRefType::get(type.getShape(), type.getElementType());
  };
  ImplicitLocOpBuilder b(call.getLoc(), call);
  SmallVector<Value> buffers;
  for (Value input : call.getOperands())
    buffers.push_back(bufferization::ToBufferOp::create(
        b, getBufferType(input), input, /*read_only=*/true));
  for (Value result : call.getResults()) {
    auto output = memref::AllocOp::create(b, getBufferType(result));
    output->setAttr(temporaryAttrName, b.getUnitAttr());
    buffers.push_back(output);
  }
  // Inlining may have left several calls of one adapter.
  auto adapter = library.symbols.lookup<func::FuncOp>(call.getCallee());
  if (adapter.isExternal()) {
    adapter.setFunctionType(
        b.getFunctionType(ValueRange(buffers).getTypes(), b.getI32Type()));
    defineAdapter(adapter,
                  library.symbols.lookup<LLVM::LLVMFuncOp>(
                      cast<FlatSymbolRefAttr>(note[0]).getAttr()),
                  cast<StringAttr>(note[1]), library);
  }
  Value status = func::CallOp::create(b, adapter, buffers).getResult(0);
  Value succeeded =
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, status,
                            arith::ConstantIntOp::create(b, 0, 32));
  cf::AssertOp::create(b, succeeded, "a custom op has failed")
      ->setAttr(customOpAttrName, b.getUnitAttr());
  for (auto [result, output] :
       llvm::zip(call.getResults(),
                 ArrayRef(buffers).take_back(call.getNumResults())))
    result.replaceAllUsesWith(bufferization::ToTensorOp::create(
        b, result.getType(), output, /*restrict=*/true, /*writable=*/true));
  call.erase();
}

void armature::expandCustomCalls(ModuleOp module) {
  CLibrary library(module);
  module.walk([&](func::CallOp call) {
    if (auto note = call->getAttrOfType<ArrayAttr>(customOpAttrName))
      expand(call, note, library);
  });
}
