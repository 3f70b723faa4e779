// Generates the thunks through which a guest calls entries.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CodeGen.h"

#include "armature/Errors.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Target/TargetMachine.h"

#include <mutex>

using namespace armature;
using namespace armature::run;

namespace {
class ThunkBuilder {
public:
  explicit ThunkBuilder(llvm::Module &module)
      : module(module), builder(module.getContext()),
        pointer(builder.getPtrTy()),
        size(builder.getIntPtrTy(module.getDataLayout())) {}

  llvm::Constant *build(const Entry &entry, Thunk kind) {
    bool isSized = !entry.sizeSymbol.empty();
    if (kind == Thunk::Entry)
      return build(isSized ? entry.sizedSymbol : entry.symbol,
                   getCalleeType(entry),
                   llvm::is_contained(entry.smeKeywords, "__arm_streaming"));
    if (!isSized)
      return llvm::ConstantPointerNull::get(builder.getPtrTy());
    SmallVector<llvm::Type *> types;
    for (const Parameter &argument : entry.arguments)
      if (argument.isSizeArgument)
        llvm::append_range(
            types, llvm::drop_begin(getPlainTypes(argument),
                                    argument.kind == Parameter::Kind::Tensor));
    return build(entry.sizeSymbol, llvm::FunctionType::get(size, types, false),
                 /*isStreaming=*/false);
  }

private:
  llvm::Function *build(StringRef symbol, llvm::FunctionType *type,
                        bool isStreaming) {
    llvm::Function *thunk = llvm::Function::Create(
        llvm::FunctionType::get(builder.getVoidTy(), pointer, false),
        llvm::GlobalValue::InternalLinkage, "__armature_thunk", module);
    thunk->setDoesNotThrow();
    builder.SetInsertPoint(
        llvm::BasicBlock::Create(module.getContext(), "", thunk));

    unsigned slot = 0;
    auto nextSlot = [&] {
      return builder.CreateConstGEP1_32(builder.getInt8Ty(), thunk->getArg(0),
                                        slotBytes * slot++);
    };
    SmallVector<llvm::Value *> arguments;
    for (llvm::Type *parameter : type->params())
      arguments.push_back(builder.CreateLoad(parameter, nextSlot()));

    llvm::FunctionCallee callee = module.getOrInsertFunction(symbol, type);
    if (isStreaming)
      cast<llvm::Function>(callee.getCallee())
          ->addFnAttr("aarch64_pstate_sm_enabled");
    llvm::Value *result = builder.CreateCall(callee, arguments);

    if (auto *fields = dyn_cast<llvm::StructType>(result->getType()))
      for (unsigned i = 0; i < fields->getNumElements(); ++i)
        builder.CreateStore(builder.CreateExtractValue(result, i), nextSlot());
    else if (!result->getType()->isVoidTy())
      builder.CreateStore(result, nextSlot());
    builder.CreateRetVoid();
    return thunk;
  }

  llvm::Type *getScalarType(const ElementType &element) {
    if (element.name == "bf16")
      return builder.getBFloatTy();
    // Narrow integers go in a whole register, extended as C would have them.
    if (element.kind != ElementType::Kind::Float)
      return builder.getIntNTy(element.bits <= 32 ? 32 : 64);
    return element.bits == 16   ? builder.getHalfTy()
           : element.bits == 32 ? builder.getFloatTy()
                                : builder.getDoubleTy();
  }

  SmallVector<llvm::Type *> expand(ArrayRef<Parameter> parameters) {
    SmallVector<llvm::Type *> types;
    for (const Parameter &parameter : parameters) {
      if (parameter.kind == Parameter::Kind::Scalar) {
        types.push_back(getScalarType(parameter.element));
        continue;
      }
      types.append(2, pointer);
      types.append(1 + 2 * parameter.shape.size(), size);
    }
    return types;
  }

  SmallVector<llvm::Type *> getPlainTypes(const Parameter &argument) {
    SmallVector<llvm::Type *> types = {argument.kind == Parameter::Kind::Scalar
                                           ? getScalarType(argument.element)
                                           : pointer};
    if (argument.kind == Parameter::Kind::Tensor)
      types.append(llvm::count(argument.shape, Parameter::dynamic), size);
    return types;
  }

  llvm::FunctionType *getCalleeType(const Entry &entry) {
    if (entry.convention == Convention::MLIR) {
      SmallVector<llvm::Type *> results = expand(entry.results);
      // Many results come back through memory, where their widths matter.
      unsigned field = 0;
      for (const Parameter &result : entry.results) {
        if (result.kind == Parameter::Kind::Scalar &&
            results[field]->isIntegerTy())
          results[field] = builder.getIntNTy(result.element.bits);
        field += expand(result).size();
      }
      llvm::Type *result =
          results.empty() ? builder.getVoidTy()
          : results.size() == 1
              ? results.front()
              : llvm::StructType::get(module.getContext(), results);
      return llvm::FunctionType::get(result, expand(entry.arguments), false);
    }

    SmallVector<llvm::Type *> types;
    for (const Parameter &argument : entry.arguments)
      types.append(getPlainTypes(argument));
    for (const Parameter &result : entry.results) {
      if (result.statePartner)
        continue;
      types.push_back(pointer);
      if (result.kind == Parameter::Kind::Tensor && result.hasDynamicShape())
        types.append({size, pointer});
    }
    types.push_back(pointer);
    if (!entry.sizeSymbol.empty())
      types.push_back(size);
    return llvm::FunctionType::get(builder.getInt32Ty(), types, false);
  }

  llvm::Module &module;
  llvm::IRBuilder<> builder;
  llvm::Type *pointer;
  llvm::Type *size;
};
} // namespace

llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
run::createMachine(const Platform &platform) {
  static std::once_flag hostRegistered;
  initializeLLVMTargets();
  std::call_once(hostRegistered, [] {
    llvm::InitializeNativeTarget();
    llvm::InitializeNativeTargetAsmPrinter();
  });
  std::string error;
  const llvm::Target *target =
      llvm::TargetRegistry::lookupTarget(platform.triple, error);
  if (!target)
    return llvm::createStringError(error);
  return std::unique_ptr<llvm::TargetMachine>(target->createTargetMachine(
      platform.triple, platform.cpu, platform.llvmFeatures, {},
      llvm::Reloc::Static, std::nullopt, llvm::CodeGenOptLevel::Less));
}

std::string run::compileModule(llvm::TargetMachine &machine,
                               llvm::Module &module) {
  SmallString<0> object;
  llvm::raw_svector_ostream stream(object);
  llvm::legacy::PassManager passes;
  machine.addPassesToEmitFile(passes, stream, nullptr,
                              llvm::CodeGenFileType::ObjectFile);
  passes.run(module);
  return object.str().str();
}

llvm::Expected<std::string> run::compileThunks(const Platform &platform,
                                               ArrayRef<Entry> entries) {
  auto machine = createMachine(platform);
  if (!machine)
    return machine.takeError();
  llvm::LLVMContext context;
  llvm::Module module("thunks", context);
  module.setTargetTriple(platform.triple);
  module.setDataLayout((*machine)->createDataLayout());

  ThunkBuilder builder(module);
  SmallVector<llvm::Constant *> thunks;
  for (const Entry &entry : entries)
    for (Thunk kind : {Thunk::Entry, Thunk::SizeFunction})
      thunks.push_back(builder.build(entry, kind));
  auto *type =
      llvm::ArrayType::get(llvm::PointerType::get(context, 0), thunks.size());
  module.getOrInsertGlobal("__armature_thunks", type)
      ->setInitializer(llvm::ConstantArray::get(type, thunks));
  return compileModule(**machine, module);
}
