// Runs LLVM's optimiser and code generator in process.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Backend.h"

#include "CrowdedLoops.h"
#include "Fixups.h"
#include "Footprint.h"
#include "Guard.h"
#include "HardwareLoopCheck.h"
#include "Linkable.h"
#include "OverlapPipes.h"
#include "SMEAddressing.h"
#include "Workarounds.h"
#include "armature/Object/Compile.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Target/LLVMIR/Import.h"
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
#include "llvm/Support/Regex.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace armature;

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
  CodeGenPasses(const Target &target, const Workarounds &workarounds,
                HardwareLoopCheck &loopCheck)
      : target(target), workarounds(workarounds), loopCheck(loopCheck) {}

  void add(llvm::Pass *pass) override {
    bool endsSelection = pass->getPassID() == &llvm::FinalizeISelID;
    bool endsScheduling = pass->getPassID() == &llvm::PostRASchedulerID;
    bool formsLoops =
        formsHardwareLoops(*pass) && workarounds.isOn("checkHardwareLoops");
    if (pass->getPassID() == &llvm::DetectDeadLanesID &&
        workarounds.isOn("revealOpaque"))
      PassManager::add(createRevealOpaquePass());
    if (formsLoops)
      PassManager::add(loopCheck.createPassBefore());
    PassManager::add(pass);
    if (endsSelection && workarounds.isOn("foldMultiVectorOffsets"))
      PassManager::add(
          createMultiVectorAddressingPass(target.streamingVectorBits));
    if (endsScheduling && workarounds.isOn("overlapPipes"))
      PassManager::add(createOverlapPipesPass());
    if (formsLoops)
      PassManager::add(loopCheck.createPassAfter());
  }

private:
  const Target &target;
  const Workarounds &workarounds;
  HardwareLoopCheck &loopCheck;
};

/// One module's way through LLVM.
class Backend {
public:
  Backend(ModuleOp source, const Target &target);
  LogicalResult run(OutputKind kind, std::vector<Entry> *entries);
  OwningOpRef<ModuleOp> optimizeForStockTools();

  /// The function at which the code generator stopped, if it has begun.
  StringRef findUnfinishedFunction() const;

  SmallString<0> bytes;

private:
  void prepare();
  void optimize();
  LogicalResult translate(Route route);
  SmallString<0> generateCode(OutputKind kind);

  ModuleOp source;
  Target target;
  llvm::LLVMContext context;
  DiagnosticForwarder *diagnostics;
  std::unique_ptr<llvm::TargetMachine> machine;
  llvm::TargetLibraryInfoImpl library;
  std::unique_ptr<llvm::Module> module;
  Workarounds workarounds;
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
  for (llvm::Function &function : *module) {
    if (function.isDeclaration())
      continue;
    // A function's own features are changes to the CPU's.
    std::string features = machine->getTargetFeatureString().str();
    if (llvm::Attribute own = function.getFnAttribute(featuresAttrName);
        own.isValid())
      features += ("," + own.getValueAsString()).str();
    function.addFnAttr(featuresAttrName, features);
    if (!function.hasFnAttribute("target-cpu"))
      function.addFnAttr("target-cpu", target.cpu);
  }
  // A program's own `exp` or `memcpy` is not the C library's.
  for (llvm::Function &function : *module) {
    llvm::LibFunc known;
    if (function.isDeclaration() ||
        !llvm::TargetLibraryInfo(library).getLibFunc(function.getName(), known))
      continue;
    library.setUnavailable(known);
    function.addFnAttr(llvm::Attribute::NoBuiltin);
  }
}

void Backend::optimize() {
  llvm::PassInstrumentationCallbacks callbacks;
  if (workarounds.isOn("pinMaskedLoads"))
    pinMaskedLoads(callbacks);
  llvm::LoopAnalysisManager loops;
  llvm::FunctionAnalysisManager functions;
  if (workarounds.isOn("skipCrowdedLoops"))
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

LogicalResult Backend::translate(Route route) {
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
  FailureOr<Workarounds> chosen =
      Workarounds::choose(source, target, *machine, route);
  if (failed(chosen))
    return failure();
  workarounds = std::move(*chosen);
  workarounds.apply(*module, Phase::BeforeOptimizer);
  optimize();
  workarounds.apply(*module, Phase::AfterOptimizer);
  return checkRuntimeCalls(source, *module, *machine);
}

/// Rewrites what GNU as 2.40 refuses of M-profile assembly, in ways that LLVM's
/// assembler accepts too. The sign of `vmla` does not change its encoding.
static SmallString<0> rewriteForGNU(StringRef assembly, bool hasMVE) {
  const std::pair<llvm::Regex, StringRef> spellings[] = {
      {llvm::Regex("^(\tvmlas?[te]?)\\.i"), "\\1.s"},
      {llvm::Regex("^(\tv(ldr|str)[a-z]*\t)p0"), "\\1P0"},
      {llvm::Regex("^\t\\.cpu\t.*"), hasMVE ? "\t.arch\tarmv8.1-m.main" : ""}};
  SmallString<0> result;
  for (StringRef line : llvm::split(assembly.rtrim('\n'), '\n')) {
    std::string text = line.str();
    for (const auto &[pattern, replacement] : spellings)
      text = pattern.sub(replacement, text);
    result.append({text, "\n"});
  }
  return result;
}

SmallString<0> Backend::generateCode(OutputKind kind) {
  diagnostics->footprint = &footprint;
  HardwareLoopCheck loopCheck;
  SmallString<0> code;
  while (true) {
    // The code generator changes its input.
    std::unique_ptr<llvm::Module> original;
    if (target.has("mve") && hasTailPredicates(*module))
      original = llvm::CloneModule(*module);
    llvm::raw_svector_ostream stream(code);
    CodeGenPasses passes(target, workarounds, loopCheck);
    passes.add(new llvm::TargetLibraryInfoWrapperPass(library));
    machine->addPassesToEmitFile(passes, stream, nullptr,
                                 kind == OutputKind::Assembly
                                     ? llvm::CodeGenFileType::AssemblyFile
                                     : llvm::CodeGenFileType::ObjectFile);
    passes.run(*module);
    if (!loopCheck.takeFailure() || diagnostics->HasErrors)
      break;
    if (!original)
      llvm::report_fatal_error("a loop cannot be kept from tail predication");
    module = std::move(original);
    footprint = Footprint();
    code.clear();
  }
  loopCheck.emitRemarks(source);
  if (kind == OutputKind::Assembly && target.isMProfile())
    return rewriteForGNU(code, target.has("mve"));
  return code;
}

OwningOpRef<ModuleOp> Backend::optimizeForStockTools() {
  if (failed(translate(Route::Stock)))
    return nullptr;
  // The import would leave parts of the layout out, and warn of each.
  std::string layout = module->getDataLayoutStr();
  module->setDataLayout("");
  // It reports this of a scalable zero, which it then imports in another way.
  ScopedDiagnosticHandler filter(source.getContext(), [](Diagnostic &report) {
    return success(report.str() == "scalable vectors not supported");
  });
  OwningOpRef<ModuleOp> result = translateLLVMIRToModule(
      std::move(module), source.getContext(), /*emitExpensiveWarnings=*/false,
      /*dropDICompositeTypeElements=*/false, /*loadAllDialects=*/false);
  if (!result)
    return nullptr;
  (*result)->removeAttr(DLTIDialect::kDataLayoutAttrName);
  (*result)->setAttr(LLVM::LLVMDialect::getDataLayoutAttrName(),
                     StringAttr::get(source.getContext(), layout));
  return result;
}

LogicalResult Backend::run(OutputKind kind, std::vector<Entry> *entries) {
  llvm::raw_svector_ostream stream(bytes);
  if (kind == OutputKind::MLIR) {
    source.print(stream);
    if (!entries)
      return success();
  }
  // Whoever asks for LLVM IR gives it to other tools.
  if (failed(translate(kind == OutputKind::LLVMIR ? Route::Stock
                                                  : Route::InProcess)))
    return failure();
  if (kind == OutputKind::LLVMIR) {
    module->print(stream, nullptr);
    if (!entries)
      return success();
  }

  // Only the code generator knows the frames, even if its output is not wanted.
  SmallString<0> code = generateCode(kind);
  if (kind == OutputKind::Object || kind == OutputKind::Assembly)
    bytes = std::move(code);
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

/// Runs `work` on a back end for `module`, and reports a fatal error of LLVM's
/// at the function that caused it.
static void withBackend(ModuleOp module, function_ref<void(Backend &)> work) {
  FailureOr<Target> target = getTarget(module);
  if (failed(target) || failed(checkLinkable(module)))
    return;
  auto backend = std::make_unique<Backend>(module, *target);
  if (llvm::Error error = catchFatalErrors([&] { work(*backend); })) {
    reportError(module, llvm::toString(std::move(error)),
                backend->findUnfinishedFunction());
    llvm::BuryPointer(std::move(backend));
  }
}

FailureOr<std::string> armature::emitOutput(ModuleOp module, OutputKind kind,
                                            std::vector<Entry> *entries) {
  FailureOr<std::string> output = failure();
  withBackend(module, [&](Backend &backend) {
    if (succeeded(backend.run(kind, entries)))
      output = std::string(backend.bytes);
  });
  return output;
}

OwningOpRef<ModuleOp> armature::optimizeForStockTools(ModuleOp module) {
  OwningOpRef<ModuleOp> result;
  withBackend(module, [&](Backend &backend) {
    result = backend.optimizeForStockTools();
  });
  return result;
}
