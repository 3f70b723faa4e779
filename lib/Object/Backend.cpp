// Runs LLVM's optimiser and code generator in process.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CrowdedLoops.h"
#include "Fixups.h"
#include "Footprint.h"
#include "Guard.h"
#include "HardwareLoopCheck.h"
#include "LineTables.h"
#include "LongVectors.h"
#include "SMEAddressing.h"
#include "armature/Object/Compile.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/CodeGen/Passes.h"
#include "llvm/IR/DiagnosticHandler.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Verifier.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Target/TargetMachine.h"

using namespace armature;
using llvm::raw_pwrite_stream;

/// Reports one of LLVM's errors at `culprit`, or else at the function that the
/// message names.
static void reportError(ModuleOp module, StringRef message,
                        StringRef culprit = "") {
  StringRef clue = culprit.empty() ? message : culprit;
  Location loc = module.getLoc();
  size_t longest = 0;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    size_t length =
        clue.contains(function.getName()) ? function.getName().size() + 1 : 1;
    if (!function.isExternal() && length > longest) {
      loc = function.getLoc();
      longest = length;
    }
  }
  emitError(loc) << "LLVM cannot compile this function for the target: "
                 << message.split('\n').first;
}

namespace {
struct DiagnosticForwarder : llvm::DiagnosticHandler {
  explicit DiagnosticForwarder(ModuleOp module) : module(module) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &info) override {
    if (const auto *remark =
            dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&info)) {
      if (isAnalysisRemarkEnabled(remark->getPassName()))
        footprint->record(*remark);
    } else if (info.getSeverity() == llvm::DS_Error) {
      std::string message;
      llvm::raw_string_ostream stream(message);
      llvm::DiagnosticPrinterRawOStream printer(stream);
      info.print(printer);
      reportError(module, message);
    }
    return true;
  }
  bool isAnalysisRemarkEnabled(StringRef pass) const override {
    return footprint && Footprint::wantsRemarksOf(pass);
  }
  bool isAnyRemarkEnabled() const override { return footprint; }

  ModuleOp module;
  Footprint *footprint = nullptr;
};

/// The code generator's passes, with ours among them.
class CodeGenPasses : public llvm::legacy::PassManager {
public:
  CodeGenPasses(ModuleOp source, const Target &target)
      : source(source), target(target) {}

  void add(llvm::Pass *pass) override {
    bool endsSelection = pass->getPassID() == &llvm::FinalizeISelID;
    bool formsLoops = formsHardwareLoops(*pass);
    if (pass->getPassID() == &llvm::DetectDeadLanesID && target.has("sme"))
      PassManager::add(createRevealOpaquePass());
    PassManager::add(pass);
    if (endsSelection && (target.has("sme2") || target.has("sve2p1")))
      PassManager::add(
          createMultiVectorAddressingPass(target.streamingVectorBits));
    if (formsLoops && getOptions(source).remarks)
      PassManager::add(createHardwareLoopCheckPass(source));
  }

private:
  ModuleOp source;
  const Target &target;
};

/// One module's way through LLVM.
class Backend {
public:
  Backend(ModuleOp source, const Target &target);
  LogicalResult run(OutputKind kind, std::vector<Entry> *entries);

  /// The function at which the code generator stopped, if it has begun.
  StringRef findUnfinishedFunction() const;

  SmallString<0> bytes;

private:
  void prepare();
  void optimize();
  void generateCode(raw_pwrite_stream &stream, OutputKind kind);

  ModuleOp source;
  Target target;
  llvm::LLVMContext context;
  DiagnosticForwarder *diagnostics;
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::TargetLibraryInfoImpl library;
  std::unique_ptr<llvm::Module> module;
  Footprint footprint;
};
} // namespace

Backend::Backend(ModuleOp source, const Target &target)
    : source(source), target(target), library(target.getTriple()) {
  auto forwarder = std::make_unique<DiagnosticForwarder>(source);
  diagnostics = forwarder.get();
  context.setDiagnosticHandler(std::move(forwarder));

  initializeLLVMTargets();
  llvm::TargetOptions options;
  if (target.isMProfile()) {
    options.FunctionSections = options.DataSections = true;
    // Firmware may have no more of a C library than `memcpy` and `memset`; the
    // default would call them by their `__aeabi` names.
    options.EABIVersion = llvm::EABI::GNU;
    library.setUnavailable(llvm::LibFunc_memmove);
    // Its `memcpy` may move a byte at a time, so loops must not become calls.
    library.setUnavailable(llvm::LibFunc_memcpy);
    library.setUnavailable(llvm::LibFunc_memset);
  }
  std::string error;
  machine.reset(
      llvm::TargetRegistry::lookupTarget(target.getTriple(), error)
          ->createTargetMachine(
              target.getTriple(), target.cpu, target.getLLVMFeatures(), options,
              target.isMProfile() ? llvm::Reloc::Static : llvm::Reloc::PIC_,
              std::nullopt, llvm::CodeGenOptLevel::Aggressive));
}

void Backend::prepare() {
  module->setTargetTriple(machine->getTargetTriple());
  module->setDataLayout(machine->createDataLayout());
  // A program's own `exp` or `memcpy` is not the C library's.
  for (llvm::Function &function : *module) {
    llvm::LibFunc known;
    if (function.isDeclaration() ||
        !llvm::TargetLibraryInfo(library).getLibFunc(function.getName(), known))
      continue;
    if (function.hasLocalLinkage())
      function.setName(function.getName() + ".local");
    else
      library.setUnavailable(known);
  }
}

void Backend::optimize() {
  rotateCrowdedLoops(*module, *machine);
  llvm::PassInstrumentationCallbacks callbacks;
  pinMaskedLoads(callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  skipCrowdedLoops(callbacks, functions);
  llvm::CGSCCAnalysisManager callGraph;
  llvm::ModuleAnalysisManager modules;
  llvm::PassBuilder builder(machine.get(), llvm::PipelineTuningOptions(),
                            std::nullopt, &callbacks);
  functions.registerPass([&] { return llvm::TargetLibraryAnalysis(library); });
  builder.registerModuleAnalyses(modules);
  builder.registerCGSCCAnalyses(callGraph);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, callGraph, modules);
  builder.buildPerModuleDefaultPipeline(llvm::OptimizationLevel::O2)
      .run(*module, modules);
}

void Backend::generateCode(raw_pwrite_stream &stream, OutputKind kind) {
  CodeGenPasses passes(source, target);
  passes.add(new llvm::TargetLibraryInfoWrapperPass(library));
  passes.add(createHideLineTablesPass());
  machine->addPassesToEmitFile(passes, stream, nullptr,
                               kind == OutputKind::Assembly
                                   ? llvm::CodeGenFileType::AssemblyFile
                                   : llvm::CodeGenFileType::ObjectFile);
  passes.run(*module);
}

LogicalResult Backend::run(OutputKind kind, std::vector<Entry> *entries) {
  llvm::raw_svector_ostream stream(bytes);
  if (kind == OutputKind::MLIR) {
    source.print(stream);
    if (!entries)
      return success();
  }
  module = translateModuleToLLVMIR(source, context, "armature",
                                   /*disableVerification=*/true);
  if (!module)
    return failure();
  prepare();
  std::string complaint;
  llvm::raw_string_ostream complaints(complaint);
  if (llvm::verifyModule(*module, &complaints)) {
    reportError(source, complaint);
    return failure();
  }
  if (target.has("mve.fp") && getOptions(source).strictFp)
    avoidMVEFloats(*module, machine->getTargetFeatureString());
  if (target.isMProfile())
    keepBFloatsScalar(*module);
  if (target.getVectorISA() == VectorISA::Neon)
    bypassFullMasks(*module);
  optimize();
  loopOverLongVectors(*module);
  if (target.has("mve")) {
    applyMVEFixups(*module, target.has("mve.fp"));
    scheduleMVELoops(*module);
  }
  if (target.isMProfile())
    expandFloatIntrinsics(*module);
  if (target.has("mve"))
    splitWideSelects(*module, target.has("mve.fp"));
  applySVEFixups(*module);
  applySMEFixups(*module);
  sinkAddresses(*module);
  markVariantConventions(*module);
  applyMaskedAccessFixups(*module, target.has("mve"));
  if (kind == OutputKind::LLVMIR) {
    module->print(stream, nullptr);
    if (!entries)
      return success();
  }

  // Only the code generator knows the frames, even if its output is not wanted.
  diagnostics->footprint = &footprint;
  llvm::raw_null_ostream unwanted;
  bool wanted = kind == OutputKind::Object || kind == OutputKind::Assembly;
  generateCode(wanted ? static_cast<raw_pwrite_stream &>(stream) : unwanted,
               kind);
  if (entries) {
    *entries = describeEntries(source);
    for (Entry &entry : *entries)
      footprint.describe(entry, *module);
  }
  return failure(diagnostics->HasErrors);
}

StringRef Backend::findUnfinishedFunction() const {
  if (diagnostics->footprint)
    for (const llvm::Function &function : *module)
      if (!function.isDeclaration() && !footprint.hasFrame(function))
        return function.getName();
  return "";
}

FailureOr<std::string> armature::emitOutput(ModuleOp module, OutputKind kind,
                                            std::vector<Entry> *entries) {
  FailureOr<Target> target = getTarget(module);
  if (failed(target))
    return failure();
  auto backend = std::make_unique<Backend>(module, *target);
  LogicalResult result = failure();
  if (llvm::Error error =
          catchFatalErrors([&] { result = backend->run(kind, entries); })) {
    reportError(module, llvm::toString(std::move(error)),
                backend->findUnfinishedFunction());
    llvm::BuryPointer(std::move(backend));
    return failure();
  }
  if (failed(result))
    return failure();
  return std::string(backend->bytes);
}
