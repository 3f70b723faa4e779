// Lowers handles to ZA. The ops that use one put its tile's number in their
// intrinsic, so the constant that it becomes only records the choice.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/ToLLVM.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;

namespace {
template <typename Op>
struct LowerHandle : ConvertOpToLLVMPattern<Op> {
  using ConvertOpToLLVMPattern<Op>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::ConstantOp>(
        op, rewriter.getI32Type(), sme::getTileNumber(op).value_or(0));
    return success();
  }
};
} // namespace

LogicalResult armature::checkSMEIsLowerable(Operation *root) {
  WalkResult result = root->walk([](HardwareOpInterface op) -> WalkResult {
    for (Value operand : op->getOperands())
      if (sme::isHandle(operand.getType()) && !sme::getFootprint(operand))
        return op->emitOpError("uses a tile that has no number; run "
                               "--armature-state first");
    return WalkResult::advance();
  });
  return failure(result.wasInterrupted());
}

void armature::populateSMEToLLVMPatterns(LLVMTypeConverter &converter,
                                         RewritePatternSet &patterns) {
  converter.addConversion([](Type type) -> std::optional<Type> {
    if (!sme::isHandle(type))
      return std::nullopt;
    return IntegerType::get(type.getContext(), 32);
  });
  patterns.add<LowerHandle<sme::AllocArrayOp>, LowerHandle<sme::AllocTileOp>,
               LowerHandle<sme::GetArrayOp>, LowerHandle<sme::TileViewOp>>(
      converter);
}
