// Refuses a module whose object would be useless, or would link wrongly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Linkable.h"

#include "armature/Dialect/CLibrary.h"
#include "armature/Input/Limits.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace armature;

/// A failed export leaves an empty file, which is a valid module.
static LogicalResult checkNotEmpty(ModuleOp source) {
  if (!source.getOps<LLVM::GlobalOp>().empty() ||
      llvm::any_of(source.getOps<FunctionOpInterface>(),
                   [](auto function) { return !function.isExternal(); }))
    return success();
  Location loc = source.getLoc();
  // The parser puts a module that the file does not spell out on line 0.
  if (auto place = dyn_cast<FileLineColLoc>(loc); place && !place.getLine())
    loc = FileLineColLoc::get(place.getFilename(), 1, 1);
  return emitError(loc, "the program is empty: it defines no public function "
                        "or global");
}

static uint64_t getBytes(Type type, const DataLayout &layout) {
  if (auto array = dyn_cast<LLVM::LLVMArrayType>(type))
    return llvm::SaturatingMultiply(array.getNumElements(),
                                    getBytes(array.getElementType(), layout));
  return layout.getTypeSize(type).getKnownMinValue();
}

static LogicalResult checkDataSize(ModuleOp source) {
  DataLayout layout(source);
  uint64_t total = 0;
  for (auto global : source.getOps<LLVM::GlobalOp>()) {
    if (!global.getValueOrNull() && !global.getInitializerBlock())
      continue;
    total = llvm::SaturatingAdd(total, getBytes(global.getType(), layout));
    if (total > limits::maxDataBytes)
      return emitError(global.getLoc())
             << "with this global the object has " << total
             << " bytes of data; the limit is " << limits::maxDataBytes
             << ", as its code reaches only 4 GiB. Pass large data as an "
                "argument";
  }
  return success();
}

LogicalResult armature::checkLinkable(ModuleOp source) {
  for (Operation &symbol : source.getOps())
    if (symbol.hasAttr(hidesLibraryAttrName))
      return reportHiddenLibrary(&symbol);
  return success(succeeded(checkNotEmpty(source)) &&
                 succeeded(checkDataSize(source)));
}

LogicalResult armature::checkRuntimeCalls(ModuleOp source,
                                          const llvm::Module &module,
                                          llvm::TargetMachine &machine) {
  SmallVector<StringRef> suspects;
  for (const llvm::GlobalValue &value : module.global_values())
    if (!value.isDeclaration() && isLibraryName(value.getName()))
      suspects.push_back(value.getName());
  if (suspects.empty())
    return success();

  // Only the code generator knows what it calls. With the program's own symbols
  // out of the way, those are the undefined ones.
  std::unique_ptr<llvm::Module> copy = llvm::CloneModule(module);
  for (StringRef name : suspects)
    copy->getNamedValue(name)->setName(name + ".own");
  SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr,
                              llvm::CodeGenFileType::ObjectFile);
  passes.run(*copy);
  auto object = llvm::expectedToOptional(
      llvm::object::ObjectFile::createObjectFile({bytes, ""}));
  if (!object)
    return success();
  for (const llvm::object::SymbolRef &symbol : (*object)->symbols()) {
    StringRef name = llvm::expectedToOptional(symbol.getName()).value_or("");
    if ((*object)->isMachO())
      name.consume_front("_");
    if (Operation *own = llvm::is_contained(suspects, name)
                             ? source.lookupSymbol(name)
                             : nullptr)
      return reportHiddenLibrary(own);
  }
  return success();
}
