// Extends integers of under 32 bits where they leave for C. The AAPCS32, and
// Apple's variant of the AAPCS64, let the receiver rely on the whole word.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

using namespace armature;

/// `attrs`, which may be null, with the extension that the header's type for
/// `type` has, unless the program has chosen one.
static DictionaryAttr addExtension(DictionaryAttr attrs, Type type) {
  StringRef sign = LLVM::LLVMDialect::getSExtAttrName();
  StringRef zero = LLVM::LLVMDialect::getZExtAttrName();
  NamedAttrList list(attrs);
  if (type.isInteger() && type.getIntOrFloatBitWidth() < 32 &&
      !list.get(sign) && !list.get(zero))
    list.set(type.isUnsignedInteger() || type.isInteger(1) ? zero : sign,
             UnitAttr::get(type.getContext()));
  return list.getDictionary(type.getContext());
}

void armature::extendNarrowIntegers(ModuleOp module) {
  for (auto function : module.getOps<func::FuncOp>()) {
    if (function.isExternal()) {
      for (auto [i, type] : llvm::enumerate(function.getArgumentTypes()))
        function.setArgAttrs(i, addExtension(function.getArgAttrDict(i), type));
    } else if (function.getNumResults() == 1 &&
               !function->hasAttr(workspaceAttrName)) {
      // The recorded type still has its signedness.
      ArrayRef<Type> recorded = getSignature(function).type.getResults();
      if (recorded.size() == 1 && function.getResultTypes()[0].isInteger())
        function.setResultAttrs(
            0, addExtension(function.getResultAttrDict(0), recorded[0]));
    }
  }
}

void armature::extendIndirectArguments(ModuleOp module) {
  module.walk([](LLVM::CallOp call) {
    if (call.getCallee() || call.getArgAttrs())
      return;
    call.setArgAttrsAttr(ArrayAttr::get(
        call.getContext(), llvm::map_to_vector(call.getArgOperands(),
                                               [](Value value) -> Attribute {
                                                 return addExtension(
                                                     {}, value.getType());
                                               })));
  });
}
