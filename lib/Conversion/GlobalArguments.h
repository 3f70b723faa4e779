// Lets a caller choose where some of a module's globals lie.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_CONVERSION_GLOBALARGUMENTS_H
#define ARMATURE_LIB_CONVERSION_GLOBALARGUMENTS_H

#include "armature/Namespace.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/BitVector.h"

namespace armature {

/// Passes the addresses of some globals down from the functions that an object
/// exports, as last arguments.
class GlobalArguments {
public:
  GlobalArguments(ModuleOp module, SymbolTable &symbols,
                  ArrayRef<LLVM::GlobalOp> globals);

  /// False if a global, or a function that reaches one, is named in a way that
  /// no argument can follow, as by a pointer to that function.
  bool isPossible() const { return !isLost; }
  bool isReachedBy(LLVM::LLVMFuncOp function) const {
    return reached.lookup(function.getNameAttr()).any();
  }

  /// Rewrites the module. Each exported function keeps its prototype, and
  /// passes the globals' own addresses to a new one that has its body.
  void apply();

  /// After that, exports a variant of `function` with one more argument. Each
  /// global is found at its offset from that pointer.
  LLVM::LLVMFuncOp addVariant(LLVM::LLVMFuncOp function, const Twine &name,
                              ArrayRef<uint64_t> offsets);

private:
  void addArguments(LLVM::LLVMFuncOp function, const llvm::BitVector &own);
  /// Ends the builder's function with a call of the body of `name`.
  void callBody(ImplicitLocOpBuilder &b, StringAttr name, ValueRange arguments,
                function_ref<Value(unsigned)> getAddress);

  ModuleOp module;
  SymbolTable &symbols;
  SmallVector<LLVM::GlobalOp> globals;
  DenseMap<StringAttr, unsigned> numbers;
  /// By the name that each function had at first.
  DenseMap<StringAttr, llvm::BitVector> reached;
  DenseMap<StringAttr, LLVM::LLVMFuncOp> bodies;
  bool isLost = false;
};

} // namespace armature

#endif // ARMATURE_LIB_CONVERSION_GLOBALARGUMENTS_H
