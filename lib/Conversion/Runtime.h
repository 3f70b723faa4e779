// The steps of `armature-convert-to-llvm` that make a module stand on its own,
// with plain C entries and no MLIR runtime.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_CONVERSION_RUNTIME_H
#define ARMATURE_LIB_CONVERSION_RUNTIME_H

#include "armature/Conversion/EntryStatus.h"
#include "armature/Target/Target.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/BuiltinOps.h"

namespace armature {

/// On an entry that hands memory to others, who may keep or free it. A failure
/// must then free nothing.
constexpr StringLiteral sharesHeapAttrName = "armature.shares_heap";

/// On an entry, during the conversion: the positions in its plain signature of
/// the arguments that its size function takes.
constexpr StringLiteral sizeArgumentsAttrName = "armature.size_arguments";

/// Gives each entry and its size function their plain C signatures. Comes
/// before the conversion.
LogicalResult createPlainSignatures(ModuleOp module,
                                    const LLVMTypeConverter &converter);

/// Lets each entry take a null workspace, and adds its sized variant. Comes
/// after the conversion.
void addEntryVariants(ModuleOp module, const Target &target);

/// Starts a function after `model`, with its linkage and SME interface, and
/// moves the builder in.
LLVM::LLVMFuncOp beginWrapper(ImplicitLocOpBuilder &b, SymbolTable &symbols,
                              LLVM::LLVMFuncOp model, const Twine &name,
                              LLVM::LLVMFunctionType type);

struct Variable {
  StringAttr name;
  uint64_t bytes, alignment;
};
/// The globals that the program writes. Comes before the conversion.
SmallVector<Variable> findVariables(ModuleOp module);
/// Gives each entry that reaches them variants that take an instance, and
/// functions that reset one. Comes after `addEntryVariants`.
void addInstances(ModuleOp module, ArrayRef<Variable> variables,
                  const Target &target);

/// The layer that owns each constant. Comes before the conversion.
DenseMap<StringAttr, StringAttr> findOwners(ModuleOp module);
/// Names each private constant for its owner, or else for the first function
/// that uses it. Its section then has that name too.
void nameConstants(ModuleOp module,
                   const DenseMap<StringAttr, StringAttr> &owners);

/// Moves the descriptor of an entry's unranked result to the heap.
void populateResultPatterns(const LLVMTypeConverter &converter,
                            RewritePatternSet &patterns);

/// Marks the narrow integers that functions return, or pass to a declaration,
/// as extended. Comes before the conversion.
void extendNarrowIntegers(ModuleOp module);
/// The same for indirect calls, after the conversion.
void extendIndirectArguments(ModuleOp module);

/// Converts `cf.assert` to a branch to a block that resolveFailures completes.
void populateAssertPatterns(const LLVMTypeConverter &converter,
                            RewritePatternSet &patterns);

/// Binds allocation to `malloc` and `free`. A failed allocation or assertion
/// makes a plain C entry free its memory and return a status; elsewhere it
/// traps.
void resolveFailures(ModuleOp module, const Target &target);

/// Replaces the calls that `vector.print` becomes with calls to `printf`.
void bindPrinting(ModuleOp module);

/// Gives globals one dimension and the target's `index`.
void flattenGlobals(ModuleOp module);

} // namespace armature

#endif // ARMATURE_LIB_CONVERSION_RUNTIME_H
