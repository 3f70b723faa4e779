// Gives the entries of functions on tensors their plain C signatures.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Input/Signature.h"
#include "mlir/Conversion/LLVMCommon/MemRefBuilder.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;

/// Adds a pointer and the dynamic sizes to `block`, and describes them.
static Value addBareBuffer(ImplicitLocOpBuilder &b, Block &block,
                           MemRefType type,
                           const LLVMTypeConverter &converter) {
  Location loc = b.getLoc();
  Value pointer = block.addArgument(b.getType<LLVM::LLVMPointerType>(), loc);
  Type index = converter.getIndexType();
  auto descriptor =
      MemRefDescriptor::poison(b, loc, converter.convertType(type));
  descriptor.setAllocatedPtr(b, loc, pointer);
  descriptor.setAlignedPtr(b, loc, pointer);
  descriptor.setConstantOffset(b, loc, 0);
  auto sizes = llvm::map_to_vector(type.getShape(), [&](int64_t size) -> Value {
    if (ShapedType::isDynamic(size))
      return block.addArgument(index, loc);
    return LLVM::ConstantOp::create(b, index, size);
  });
  Value stride = LLVM::ConstantOp::create(b, index, 1);
  for (unsigned dim = type.getRank(); dim--;) {
    descriptor.setSize(b, loc, dim, sizes[dim]);
    descriptor.setStride(b, loc, dim, stride);
    stride = LLVM::MulOp::create(b, stride, sizes[dim]);
  }
  return descriptor;
}

/// Passes each bare memref as a pointer and sizes, and any other as a pointer
/// to its descriptor.
static LogicalResult convertArguments(func::FuncOp function,
                                      const LLVMTypeConverter &converter) {
  Block &block = function.front();
  auto b = ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &block);
  unsigned count = block.getNumArguments();
  SmallVector<unsigned> exclusive;
  for (unsigned i = 0; i < count; ++i) {
    Value old = block.getArgument(i), argument;
    Type lowered = converter.convertType(old.getType());
    if (!lowered)
      return function.emitError() << "a value of type " << old.getType()
                                  << " cannot be passed to or from C";
    auto buffer = dyn_cast<MemRefType>(old.getType());
    if (buffer && function.getArgAttr(i, bareAttrName)) {
      exclusive.push_back(block.getNumArguments() - count);
      argument = addBareBuffer(b, block, buffer, converter);
    } else if (isa<BaseMemRefType>(old.getType())) {
      argument = LLVM::LoadOp::create(
          b, lowered,
          block.addArgument(b.getType<LLVM::LLVMPointerType>(), b.getLoc()));
    } else {
      old.replaceAllUsesWith(block.addArgument(old.getType(), b.getLoc()));
      continue;
    }
    old.replaceAllUsesWith(
        UnrealizedConversionCastOp::create(b, old.getType(), argument)
            .getResult(0));
  }
  block.eraseArguments(0, count);
  function.removeArgAttrsAttr();
  function.setFunctionType(
      b.getFunctionType(block.getArgumentTypes(), function.getResultTypes()));
  if (function->hasAttr(workspaceOffsetsAttrName))
    return success();
  // Inputs may overlap each other, as they are never written.
  for (unsigned i : exclusive)
    function.setArgAttr(i, LLVM::LLVMDialect::getNoAliasAttrName(),
                        b.getUnitAttr());
  return success();
}

/// Where in the plain signature the arguments of the size function will be.
static SmallVector<int32_t> findSizeArguments(func::FuncOp entry) {
  SmallVector<int32_t> positions;
  int32_t next = 0;
  for (Type type : getSignature(entry).type.getInputs()) {
    // A tensor's sizes follow its data.
    auto tensor = dyn_cast<RankedTensorType>(type);
    int32_t first = next + (tensor ? 1 : 0);
    next += 1 + (tensor ? tensor.getNumDynamicDims() : 0);
    if (isSizeArgument(type))
      llvm::append_range(positions, llvm::seq(first, next));
  }
  return positions;
}

static LogicalResult createPlainSignature(func::FuncOp function,
                                          const LLVMTypeConverter &converter) {
  ImplicitLocOpBuilder b(function.getLoc(), function.getContext());
  function->setAttr(sizeArgumentsAttrName,
                    b.getDenseI32ArrayAttr(findSizeArguments(function)));
  if (failed(convertArguments(function, converter)))
    return failure();
  function.setFunctionType(
      b.getFunctionType(function.getArgumentTypes(), b.getI32Type()));
  unsigned workspace = function.getNumArguments() - 1 -
                       function->hasAttr(dynamicWorkspaceAttrName);
  function.setArgAttr(workspace, LLVM::LLVMDialect::getAlignAttrName(),
                      b.getI64IntegerAttr(workspaceAlignment));

  for (auto alloc : function.getOps<memref::AllocOp>())
    if (alloc->hasAttr(explicitAttrName) &&
        llvm::none_of(alloc->getUsers(), llvm::IsaPred<memref::DeallocOp>))
      function->setAttr(sharesHeapAttrName, b.getUnitAttr());

  for (auto exit : function.getOps<func::ReturnOp>()) {
    b.setInsertionPoint(exit);
    exit.getOperandsMutable().assign(LLVM::ConstantOp::create(
        b, b.getI32Type(), static_cast<int64_t>(EntryStatus::Success)));
  }
  return success();
}

LogicalResult
armature::createPlainSignatures(ModuleOp module,
                                const LLVMTypeConverter &converter) {
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal())
      continue;
    if (function->hasAttr(workspaceAttrName) &&
        failed(createPlainSignature(function, converter)))
      return failure();
    if (function->hasAttr(companionAttrName) &&
        failed(convertArguments(function, converter)))
      return failure();
  }
  return success();
}

namespace {
struct StoreUnrankedResult : ConvertOpToLLVMPattern<memref::StoreOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(memref::StoreOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    auto type = dyn_cast<UnrankedMemRefType>(op.getValue().getType());
    if (!type || !op->hasAttr(outlivesAttrName))
      return failure();
    Value lasting =
        copyUnrankedDescriptor(rewriter, op.getLoc(), type, adaptor.getValue(),
                               /*toDynamic=*/true);
    if (!lasting)
      return failure();
    Value address =
        getStridedElementPtr(rewriter, op.getLoc(), op.getMemRefType(),
                             adaptor.getMemref(), adaptor.getIndices());
    rewriter.replaceOpWithNewOp<LLVM::StoreOp>(op, lasting, address);
    return success();
  }
};
} // namespace

void armature::populateResultPatterns(const LLVMTypeConverter &converter,
                                      RewritePatternSet &patterns) {
  patterns.add<StoreUnrankedResult>(converter, /*benefit=*/2);
}
