// Runs LLVM's optimiser and code generator in process.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Compile.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Target/TargetMachine.h"

using namespace armature;

static std::unique_ptr<llvm::TargetMachine>
createTargetMachine(const Target &target) {
  initializeLLVMTargets();
  std::string error;
  llvm::TargetOptions options;
  options.FunctionSections = options.DataSections = target.isMProfile();
  return std::unique_ptr<llvm::TargetMachine>(
      llvm::TargetRegistry::lookupTarget(target.getTriple(), error)
          ->createTargetMachine(
              target.getTriple(), target.cpu, target.getLLVMFeatures(), options,
              target.isMProfile() ? llvm::Reloc::Static : llvm::Reloc::PIC_,
              std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

static void optimize(llvm::Module &module, llvm::TargetMachine &machine) {
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(&machine);
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2)
      .run(module, modules);
}

FailureOr<std::string> armature::emitOutput(ModuleOp module, OutputKind kind) {
  SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (kind == OutputKind::MLIR) {
    module.print(stream);
    return std::string(bytes);
  }

  FailureOr<Target> target = getTarget(module);
  if (failed(target))
    return failure();
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated =
      translateModuleToLLVMIR(module, context, "armature");
  if (!translated)
    return failure();
  std::unique_ptr<llvm::TargetMachine> machine = createTargetMachine(*target);
  translated->setTargetTriple(machine->getTargetTriple());
  translated->setDataLayout(machine->createDataLayout());
  optimize(*translated, *machine);
  if (kind == OutputKind::LLVMIR) {
    translated->print(stream, nullptr);
    return std::string(bytes);
  }

  llvm::legacy::PassManager passes;
  machine->addPassesToEmitFile(passes, stream, nullptr,
                               kind == OutputKind::Object
                                   ? llvm::CodeGenFileType::ObjectFile
                                   : llvm::CodeGenFileType::AssemblyFile);
  passes.run(*translated);
  return std::string(bytes);
}
