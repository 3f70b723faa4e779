// Binds `vector.print` to `printf`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Dialect/CLibrary.h"
#include "llvm/ADT/StringSwitch.h"

using namespace armature;

/// The format with which MLIR's runtime function of that name prints.
static StringRef getFormat(StringRef name) {
  return StringSwitch<StringRef>(name)
      .Case("printI64", "%lld")
      .Case("printU64", "%llu")
      .Cases({"printF16", "printBF16", "printF32", "printF64"}, "%g")
      .Case("printString", "%s")
      .Case("printOpen", "( ")
      .Case("printClose", " )")
      .Case("printComma", ", ")
      .Case("printNewline", "\n")
      .Default("");
}

void armature::bindPrinting(ModuleOp module) {
  CLibrary library(module);
  module.walk([&](LLVM::CallOp call) {
    StringRef name = call.getCallee().value_or("");
    StringRef format = getFormat(name);
    if (format.empty() ||
        !library.symbols.lookup<LLVM::LLVMFuncOp>(name).isExternal() ||
        call.getResult() || call.getArgOperands().size() != format.count('%'))
      return;
    ImplicitLocOpBuilder b(call.getLoc(), call);
    SmallVector<Value> arguments = {library.getString(b, format)};
    for (Value value : call.getArgOperands()) {
      if (format == "%g" && value.getType().isInteger(16))
        value = LLVM::BitcastOp::create(
            b, name == "printF16" ? b.getF16Type() : b.getBF16Type(), value);
      if (format == "%g" && !value.getType().isF64())
        value = LLVM::FPExtOp::create(b, b.getF64Type(), value);
      arguments.push_back(value);
    }
    library.call(b, "printf", b.getI32Type(), arguments, /*fixedCount=*/1);
    call.erase();
  });
}
