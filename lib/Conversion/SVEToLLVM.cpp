// Lowers the sve type, and the sve ops that take more than one intrinsic call.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/ToLLVM.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;

namespace {
struct LowerVScale : ConvertOpToLLVMPattern<sve::VScaleOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(sve::VScaleOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Value count = LLVM::vscale::create(rewriter, loc, getIndexType());
    if (op.getFactor() != 1)
      count = LLVM::MulOp::create(
          rewriter, loc, count,
          createIndexAttrConstant(rewriter, loc, getIndexType(),
                                  op.getSignedFactor()));
    rewriter.replaceOp(op, count);
    return success();
  }
};

/// The intrinsic takes and gives a whole predicate register.
struct LowerSelectPredicate : ConvertOpToLLVMPattern<sve::SelectPredicateOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(sve::SelectPredicateOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Type whole = sve::getMaskType(sve::getRegisterType(rewriter.getI8Type()));
    Value source =
        rewriter.createOrFold<sve::CastPredicateOp>(loc, whole, op.getSource());
    Value lane = LLVM::TruncOp::create(rewriter, loc, rewriter.getI32Type(),
                                       adaptor.getLane());
    auto call = LLVM::CallIntrinsicOp::create(
        rewriter, loc, whole,
        rewriter.getStringAttr(op.getVariant()->intrinsic),
        ValueRange{source, adaptor.getSelector(), lane});
    rewriter.replaceOpWithNewOp<sve::CastPredicateOp>(op, op.getType(),
                                                      call.getResult(0));
    return success();
  }
};
} // namespace

void armature::populateSVEToLLVMPatterns(LLVMTypeConverter &converter,
                                         RewritePatternSet &patterns) {
  converter.addConversion([](sve::CountType type) {
    return LLVM::LLVMTargetExtType::get(type.getContext(), "aarch64.svcount",
                                        {}, {});
  });
  patterns.add<LowerSelectPredicate, LowerVScale>(converter);
}
