// Leaves a lowered module with nothing that stock tools cannot read.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

namespace armature {
#define GEN_PASS_DEF_DETACHPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
struct Detach : armature::impl::DetachPassBase<Detach> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return signalPassFailure();

    module->setAttr(LLVM::LLVMDialect::getTargetTripleAttrName(),
                    StringAttr::get(&getContext(), target->triple));
    auto features =
        LLVM::TargetFeaturesAttr::get(&getContext(), target->getLLVMFeatures());
    for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
      if (function.isExternal())
        continue;
      function.setTargetCpu(target->cpu);
      if (!function.getTargetFeatures())
        function.setTargetFeaturesAttr(features);
    }

    module.walk([](Operation *op) {
      for (NamedAttribute attribute :
           llvm::to_vector(op->getDiscardableAttrs()))
        if (attribute.getName().strref().starts_with("armature."))
          op->removeDiscardableAttr(attribute.getName());
    });
  }
};
} // namespace
