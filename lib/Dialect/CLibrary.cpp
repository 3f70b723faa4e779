// Calls into the C library from the LLVM dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/CLibrary.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/RuntimeLibcalls.h"

using namespace armature;

bool armature::isLibraryName(StringRef name) {
  // A module may bring its own SME support routines.
  if (name.starts_with("__arm_"))
    return false;
  static const llvm::TargetLibraryInfoImpl library(
      llvm::Triple("aarch64-linux-gnu"));
  llvm::LibFunc known;
  return name == "dprintf" || library.getLibFunc(name, known) ||
         !llvm::RTLIB::RuntimeLibcallsInfo::lookupLibcallImplName(name).empty();
}

LogicalResult armature::reportHiddenLibrary(Operation *symbol) {
  return emitError(symbol->getLoc())
         << "the compiled code calls the library function "
         << SymbolTable::getSymbolName(symbol)
         << ", which this symbol would replace; rename it, or define it as "
            "private";
}

Value CLibrary::call(ImplicitLocOpBuilder &b, StringRef name, Type result,
                     ValueRange arguments, std::optional<size_t> fixedCount) {
  auto type = LLVM::LLVMFunctionType::get(
      result ? result : b.getType<LLVM::LLVMVoidType>(),
      llvm::to_vector(
          arguments.take_front(fixedCount.value_or(arguments.size()))
              .getTypes()),
      fixedCount.has_value());
  auto function = symbols.lookup<LLVM::LLVMFuncOp>(name);
  if (Operation *own = symbols.lookup(name);
      own && !(function && function.isExternal()))
    own->setAttr(hidesLibraryAttrName, b.getUnitAttr());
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
