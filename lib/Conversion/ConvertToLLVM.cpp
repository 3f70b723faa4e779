// Converts a whole module to the LLVM dialect in one step.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/Passes.h"
#include "armature/Conversion/ToLLVM.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/DialectConversion.h"

namespace armature {
#define GEN_PASS_DEF_CONVERTTOLLVMPASS
#include "armature/Conversion/Passes.h.inc"

namespace {
struct ConvertToLLVM : impl::ConvertToLLVMPassBase<ConvertToLLVM> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Target> target = getTarget(module);
    if (failed(target) || failed(checkSMEIsLowerable(module)))
      return signalPassFailure();

    LowerToLLVMOptions options(&getContext());
    options.overrideIndexBitwidth(target->getIndexBitwidth());
    LLVMTypeConverter converter(&getContext(), options);
    RewritePatternSet patterns(&getContext());
    populateIntrinsicsToLLVMPatterns(converter, patterns);
    populateMVEToLLVMPatterns(converter, patterns);
    populatePointersToLLVMPatterns(converter, patterns);
    populateSMEToLLVMPatterns(converter, patterns);
    populateSVEToLLVMPatterns(converter, patterns);

    arith::populateArithToLLVMConversionPatterns(converter, patterns);
    cf::populateControlFlowToLLVMConversionPatterns(converter, patterns);
    index::populateIndexToLLVMConversionPatterns(converter, patterns);
    ub::populateUBToLLVMConversionPatterns(converter, patterns);
    populateFinalizeMemRefToLLVMConversionPatterns(converter, patterns);
    populateFuncToLLVMConversionPatterns(converter, patterns);
    populateMathToLLVMConversionPatterns(converter, patterns);
    populateVectorToLLVMConversionPatterns(converter, patterns);

    LLVMConversionTarget legal(getContext());
    legal.addLegalOp<ModuleOp>();
    if (failed(applyFullConversion(module, legal, std::move(patterns))))
      signalPassFailure();
  }
};
} // namespace
} // namespace armature
