// Calls into the C library from the LLVM dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_CLIBRARY_H
#define ARMATURE_DIALECT_CLIBRARY_H

#include "armature/Namespace.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

/// Whether generated code might call a function of this name in the C library
/// or the compiler's runtime.
bool isLibraryName(StringRef name);

/// On a symbol of the program that has the name of a library function which
/// generated code calls. No object is made of such a module.
constexpr StringLiteral hidesLibraryAttrName = "armature.hides_library";
LogicalResult reportHiddenLibrary(Operation *symbol);

/// The program may have declared the library's functions in its own way.
class CLibrary {
public:
  explicit CLibrary(ModuleOp module) : symbols(module) {}

  /// A variadic function has `fixedCount` fixed arguments.
  Value call(ImplicitLocOpBuilder &b, StringRef name, Type result,
             ValueRange arguments,
             std::optional<size_t> fixedCount = std::nullopt);
  Value getString(ImplicitLocOpBuilder &b, StringRef text);

  SymbolTable symbols;

private:
  llvm::StringMap<LLVM::GlobalOp> strings;
};

} // namespace armature

#endif // ARMATURE_DIALECT_CLIBRARY_H
