// Calls into the C library, and binds `vector.print` to it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "llvm/ADT/StringSwitch.h"

using namespace armature;

Value CLibrary::call(ImplicitLocOpBuilder &b, StringRef name, Type result,
                     ValueRange arguments, std::optional<size_t> fixedCount) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : b.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(
          arguments.take_front(fixedCount.value_or(arguments.size()))
              .getTypes()),
      fixedCount.has_value());
  auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (!function) {
    OpBuilder detached(b.getContext());
    function = LLVM::LLVMFuncOp::create(detached, b.getLoc(), name, type);
    symbols.insert(function);
  }
  if (function.getFunctionType() == type)
    return LLVM::CallOp::create(b, function, arguments).getResult();
  SmallVector<Value> operands = {LLVM::AddressOfOp::create(b, function)};
  llvm::append_range(operands, arguments);
  return LLVM::CallOp::create(b, type, operands).getResult();
}

Value CLibrary::getString(ImplicitLocOpBuilder &b, StringRef text) {
  LLVM::GlobalOp &global = strings[text];
  if (!global) {
    OpBuilder detached(b.getContext());
    global = LLVM::GlobalOp::create(
        detached, b.getLoc(),
        LLVM::LLVMArrayType::get(b.getI8Type(), text.size() + 1),
        /*isConstant=*/true, LLVM::Linkage::Private, "text",
        b.getStringAttr(text.str() + '\0'));
    symbols.insert(global);
  }
  return LLVM::AddressOfOp::create(b, global);
}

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
