// Lets a caller keep a model's variables in memory of its own, as many times as
// it likes. The globals remain, as the instance that the plain entries use.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "GlobalArguments.h"
#include "Runtime.h"
#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

SmallVector<Variable> armature::findVariables(ModuleOp module) {
  SmallVector<Variable> variables;
  for (auto global : module.getOps<memref::GlobalOp>()) {
    if (!global->removeAttr(variableAttrName))
      continue;
    uint64_t element =
        getElementBytes(global.getType().getElementType(), global);
    variables.push_back(
        {global.getSymNameAttr(), getStaticBytes(global.getType(), global),
         std::max<uint64_t>({workspaceAlignment, llvm::PowerOf2Ceil(element),
                             global.getAlignment().value_or(1)})});
  }
  return variables;
}

/// Starts an exported function that takes and returns nothing.
static LLVM::LLVMFuncOp beginProcedure(ImplicitLocOpBuilder &b,
                                       SymbolTable &symbols,
                                       const Twine &name) {
  b.clearInsertionPoint();
  auto function = LLVM::LLVMFuncOp::create(
      b, name.str(),
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(), {}));
  function.setNoUnwind(true);
  function->setAttr(companionAttrName, b.getUnitAttr());
  symbols.insert(function);
  b.setInsertionPointToStart(function.addEntryBlock(b));
  b.setInsertionPoint(LLVM::ReturnOp::create(b, ValueRange()));
  return function;
}

static void reset(ImplicitLocOpBuilder &b, SymbolTable &symbols,
                  LLVM::GlobalOp global, Value bytes) {
  Value address = LLVM::AddressOfOp::create(b, global);
  Attribute initial = global.getValueOrNull();
  if (!initial || matchPattern(initial, m_Zero()) ||
      matchPattern(initial, m_PosZeroFloat())) {
    LLVM::MemsetOp::create(b, address,
                           LLVM::ConstantOp::create(b, b.getI8Type(), 0), bytes,
                           /*isVolatile=*/false);
    return;
  }
  LLVM::GlobalOp copy = global.clone();
  copy.setSymName((global.getSymName() + ".initial").str());
  copy.setConstant(true);
  copy.setLinkage(LLVM::Linkage::Private);
  symbols.insert(copy);
  LLVM::MemcpyOp::create(b, address, LLVM::AddressOfOp::create(b, copy), bytes,
                         /*isVolatile=*/false);
}

void armature::addInstances(ModuleOp module, ArrayRef<Variable> variables,
                            const Target &target) {
  if (variables.empty())
    return;
  SymbolTable symbols(module);
  SmallVector<LLVM::GlobalOp> globals;
  SmallVector<uint64_t> offsets;
  uint64_t bytes = 0, alignment = 1;
  for (const Variable &variable : variables) {
    globals.push_back(symbols.lookup<LLVM::GlobalOp>(variable.name));
    bytes = offsets.emplace_back(llvm::alignTo(bytes, variable.alignment)) +
            variable.bytes;
    alignment = std::max(alignment, variable.alignment);
  }
  GlobalArguments survey(module, symbols, globals);
  auto entries =
      llvm::filter_to_vector(module.getOps<LLVM::LLVMFuncOp>(), [&](auto each) {
        return isEntry(each) && each->hasAttr(workspaceAttrName) &&
               survey.isReachedBy(each);
      });
  if (entries.empty() || !survey.isPossible())
    return;

  ImplicitLocOpBuilder b(UnknownLoc::get(module.getContext()),
                         module.getContext());
  LLVM::LLVMFuncOp resetAll =
      beginProcedure(b, symbols, entries.front().getName() + ".reset");
  resetAll.setLinkage(LLVM::Linkage::Internal);
  Type size = b.getIntegerType(target.getIndexBitwidth());
  for (auto [global, variable] : llvm::zip(globals, variables))
    reset(b, symbols, global,
          LLVM::ConstantOp::create(b, size, variable.bytes));
  // Several models may share a prefix, so the names are those of the entries.
  SmallVector<std::pair<StringAttr, StringAttr>> names;
  for (LLVM::LLVMFuncOp entry : entries) {
    names.emplace_back(
        entry.getNameAttr(),
        beginProcedure(b, symbols, entry.getName() + "_reset").getNameAttr());
    LLVM::CallOp::create(b, resetAll, ValueRange());
  }

  GlobalArguments arguments(module, symbols, globals);
  arguments.apply();
  auto addVariant = [&](StringAttr name, StringRef suffix) {
    LLVM::LLVMFuncOp variant =
        arguments.addVariant(symbols.lookup<LLVM::LLVMFuncOp>(name),
                             name.getValue() + suffix, offsets);
    variant->setAttr(companionAttrName, b.getUnitAttr());
    return variant.getNameAttr();
  };
  for (auto [name, resetName] : names) {
    Operation *entry = symbols.lookup(name);
    NamedAttrList fields(
        {{"bytes", b.getI64IntegerAttr(llvm::alignTo(bytes, alignment))},
         {"alignment", b.getI64IntegerAttr(alignment)},
         {"entry", addVariant(name, "_with_state")},
         {"reset", addVariant(resetName, "_state")},
         {"built_in_reset", resetName}});
    if (auto sized =
            entry->getAttrOfType<FlatSymbolRefAttr>(sizedEntryAttrName))
      fields.set("sized_entry", addVariant(sized.getAttr(), "_with_state"));
    entry->setAttr(instancesAttrName, fields.getDictionary(b.getContext()));
  }
}
