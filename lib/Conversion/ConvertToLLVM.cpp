// Converts a whole module to the LLVM dialect in one step.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Conversion/Passes.h"
#include "armature/Conversion/StoredElements.h"
#include "armature/Conversion/ToLLVM.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Input/Signature.h"
#include "mlir/Conversion/ArithToLLVM/ArithToLLVM.h"
#include "mlir/Conversion/ComplexToLLVM/ComplexToLLVM.h"
#include "mlir/Conversion/ControlFlowToLLVM/ControlFlowToLLVM.h"
#include "mlir/Conversion/FuncToLLVM/ConvertFuncToLLVM.h"
#include "mlir/Conversion/IndexToLLVM/IndexToLLVM.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Conversion/MathToLLVM/MathToLLVM.h"
#include "mlir/Conversion/MemRefToLLVM/MemRefToLLVM.h"
#include "mlir/Conversion/UBToLLVM/UBToLLVM.h"
#include "mlir/Conversion/VectorToLLVM/ConvertVectorToLLVM.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Transforms/DialectConversion.h"

namespace armature {
#define GEN_PASS_DEF_CONVERTTOLLVMPASS
#include "armature/Conversion/Passes.h.inc"

static void setVScaleRange(LLVM::LLVMFuncOp function, const Target &target) {
  sme::FunctionState state = sme::getFunctionState(function);
  unsigned bits = target.sveVectorBits;
  if (state.interface == sme::Mode::Streaming)
    bits = target.streamingVectorBits;
  else if (state.statesMode() && bits != target.streamingVectorBits)
    bits = 0;
  Builder builder(function);
  function.setVscaleRangeAttr(builder.getAttr<LLVM::VScaleRangeAttr>(
      builder.getI32IntegerAttr(bits ? bits / 128 : 1),
      builder.getI32IntegerAttr(bits ? bits / 128 : 16)));
}

static void setAttributes(LLVM::LLVMFuncOp function, const Target &target,
                          bool wasConverted) {
  if (!target.isMProfile() && !function.getVscaleRange())
    setVScaleRange(function, target);
  // Unwind tables would need a personality routine, or SME's support library.
  if (wasConverted ? !function.getPersonality()
                   : function.getName().starts_with(cInterfacePrefix))
    function.setNoUnwind(true);
  if (wasConverted && !function.isPublic() &&
      function.getLinkage() == LLVM::Linkage::External)
    function.setLinkage(LLVM::Linkage::Internal);
}

namespace {
struct ConvertToLLVM : impl::ConvertToLLVMPassBase<ConvertToLLVM> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Target> target = getTarget(module);
    if (failed(target) || failed(checkSMEIsLowerable(module)))
      return signalPassFailure();

    LowerToLLVMOptions options(&getContext());
    options.overrideIndexBitwidth(target->getIndexBitwidth());
    options.useGenericFunctions = true;
    LLVMTypeConverter converter(&getContext(), options);
    // Memory spaces that have a name and no number are all the CPU's one.
    converter.addTypeAttributeConversion([](BaseMemRefType, Attribute space) {
      return isa<IntegerAttr>(space)
                 ? space
                 : Builder(space.getContext()).getI64IntegerAttr(0);
    });
    if (failed(createPlainSignatures(module, converter)))
      return signalPassFailure();
    extendNarrowIntegers(module);
    inlineUnusualResources(module);
    SmallVector<Variable> variables = findVariables(module);
    DenseMap<StringAttr, StringAttr> owners = findOwners(module);
    DenseSet<StringAttr> converted, neverInlined;
    for (auto function : module.getOps<func::FuncOp>()) {
      converted.insert(function.getNameAttr());
      // Upstream's conversion drops this.
      if (function.getNoInline())
        neverInlined.insert(function.getNameAttr());
    }

    RewritePatternSet patterns(&getContext());
    populateIntrinsicsToLLVMPatterns(converter, patterns);
    populateMVEToLLVMPatterns(converter, patterns);
    populatePointersToLLVMPatterns(converter, patterns);
    populateSMEToLLVMPatterns(converter, patterns);
    populateSVEToLLVMPatterns(converter, patterns);

    populateResultPatterns(converter, patterns);
    populateAssertPatterns(converter, patterns);
    arith::populateCeilFloorDivExpandOpsPatterns(patterns);
    arith::populateArithToLLVMConversionPatterns(converter, patterns);
    populateComplexToLLVMConversionPatterns(
        converter, patterns, complex::ComplexRangeFlags::improved);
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
      return signalPassFailure();

    extendIndirectArguments(module);
    ignoreSpareBits(module);
    resolveFailures(module, *target);
    bindPrinting(module);
    flattenGlobals(module);
    if (target->isMProfile())
      nameConstants(module, owners);
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (function.isExternal())
        continue;
      setAttributes(function, *target,
                    converted.contains(function.getNameAttr()));
      if (neverInlined.contains(function.getNameAttr()) &&
          !function.getAlwaysInline())
        function.setNoInline(true);
    }
    addEntryVariants(module, *target);
    addInstances(module, variables, *target);
  }
};
} // namespace
} // namespace armature
