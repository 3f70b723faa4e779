// Lowers the `armature` dialect's pointer ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/ToLLVM.h"
#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;

namespace {
struct LowerAddress : ConvertOpToLLVMPattern<AddressOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(AddressOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Value pointer =
        getStridedElementPtr(rewriter, op.getLoc(), op.getBase().getType(),
                             adaptor.getBase(), adaptor.getIndices());
    if (pointer.getType() != op.getType())
      pointer = LLVM::AddrSpaceCastOp::create(rewriter, op.getLoc(),
                                              op.getType(), pointer);
    rewriter.replaceOp(op, pointer);
    return success();
  }
};

struct LowerView : ConvertOpToLLVMPattern<ViewOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(ViewOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    auto view = MemRefDescriptor::poison(
        rewriter, loc, getTypeConverter()->convertType(op.getType()));
    view.setAllocatedPtr(rewriter, loc, adaptor.getPointer());
    view.setAlignedPtr(rewriter, loc, adaptor.getPointer());
    view.setConstantOffset(rewriter, loc, 0);
    view.setConstantSize(rewriter, loc, 0,
                         llvm::maxIntN(getIndexType().getIntOrFloatBitWidth()));
    view.setConstantStride(rewriter, loc, 0, 1);
    rewriter.replaceOp(op, Value(view));
    return success();
  }
};

/// Empty inline assembly is the one way to hide a value from all of LLVM's
/// passes. It is used where they would otherwise undo a kernel's addressing, or
/// encode a constant wrongly.
struct LowerOpaque : ConvertOpToLLVMPattern<OpaqueOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(OpaqueOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Value value = adaptor.getValue();
    rewriter.replaceOpWithNewOp<LLVM::InlineAsmOp>(
        op, value.getType(), value, /*asm_string=*/"", /*constraints=*/"=r,0",
        /*has_side_effects=*/false, /*is_align_stack=*/false,
        LLVM::TailCallKind::None, LLVM::AsmDialectAttr(), ArrayAttr());
    return success();
  }
};
} // namespace

void armature::populatePointersToLLVMPatterns(
    const LLVMTypeConverter &converter, RewritePatternSet &patterns) {
  patterns.add<LowerAddress, LowerOpaque, LowerView>(converter);
}
