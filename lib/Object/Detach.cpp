// Leaves a lowered module that stock tools can read, and compile correctly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backend.h"
#include "armature/Conversion/Passes.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Dialect/Builtin/BuiltinToLLVMIRTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMIRToLLVMTranslation.h"
#include "mlir/Target/LLVMIR/Dialect/LLVMIR/LLVMToLLVMIRTranslation.h"

namespace armature {
#define GEN_PASS_DEF_DETACHPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
struct Detach : armature::impl::DetachPassBase<Detach> {
  void getDependentDialects(DialectRegistry &registry) const override {
    DetachPassBase::getDependentDialects(registry);
    registry.insert<DLTIDialect>();
    registerBuiltinDialectTranslation(registry);
    registerLLVMDialectTranslation(registry);
    registerLLVMDialectImport(registry);
  }

  void runOnOperation() override {
    ModuleOp module = getOperation();
    OwningOpRef<ModuleOp> optimized = optimizeForStockTools(module);
    if (!optimized)
      return signalPassFailure();
    module.getBodyRegion().takeBody(optimized->getBodyRegion());
    module->setDiscardableAttrs((*optimized)->getDiscardableAttrDictionary());
  }
};
} // namespace
