// A host compiler that takes Armature in pieces.
//   host FILE patterns NAME   applies one conversion's patterns alone
//   host FILE threads CPU...  compiles for each CPU alone, then all at once
//   host FILE fatal CPU       compiles twice, under a fatal-error handler of
//   its own
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c++17 -Iinclude -Ibuild/include -isystem /usr/lib/llvm-22/include

#include "armature/Conversion/ToLLVM.h"
#include "armature/Object/Compile.h"
#include "armature/Pipeline/Registration.h"
#include "armature/Pipeline/Stages.h"
#include "mlir/Conversion/LLVMCommon/ConversionTarget.h"
#include "mlir/Conversion/LLVMCommon/TypeConverter.h"
#include "mlir/Parser/Parser.h"
#include "mlir/Pass/PassManager.h"

#include <future>

using namespace armature;

static LogicalResult convert(ModuleOp module, StringRef name) {
  MLIRContext *context = module.getContext();
  context->getOrLoadDialect("llvm");
  LLVMTypeConverter converter(context);
  RewritePatternSet patterns(context);
  if (name == "intrinsics")
    populateIntrinsicsToLLVMPatterns(converter, patterns);
  else if (name == "mve")
    populateMVEToLLVMPatterns(converter, patterns);
  else if (name == "pointers")
    populatePointersToLLVMPatterns(converter, patterns);
  else if (name == "sme")
    populateSMEToLLVMPatterns(converter, patterns);
  else if (name == "sve")
    populateSVEToLLVMPatterns(converter, patterns);
  if (failed(applyPartialConversion(module, LLVMConversionTarget(*context),
                                    std::move(patterns))))
    return failure();
  module->print(llvm::outs());
  return module.verify();
}

/// Runs each stage in a pass manager of its own. Returns nothing on failure.
static std::string compile(ModuleOp source, const char *cpu) {
  OwningOpRef<ModuleOp> module = source.clone();
  TargetRequest target;
  target.cpu = cpu;
  if (failed(setTarget(*module, target, Options())))
    return "";
  for (const Stage &stage : getStages()) {
    PassManager passes(source.getContext());
    stage.build(passes);
    if (failed(passes.run(*module)))
      return "";
  }
  return emitOutput(*module, OutputKind::Object).value_or("");
}

static LogicalResult withModule(const char *path,
                                function_ref<LogicalResult(ModuleOp)> action) {
  DialectRegistry registry;
  registerEverything(registry);
  MLIRContext context(registry);
  auto module = parseSourceFile<ModuleOp>(path, &context);
  return module ? action(*module) : failure();
}

static LogicalResult compareThreads(const char *path, ArrayRef<char *> cpus) {
  auto getObject = [path](const char *cpu) {
    std::string object;
    (void)withModule(path, [&](ModuleOp module) {
      object = compile(module, cpu);
      return success();
    });
    return object;
  };
  // The threads go first, so that they also race to set up LLVM.
  std::vector<std::future<std::string>> threads;
  for (const char *cpu : cpus)
    threads.push_back(std::async(std::launch::async, getObject, cpu));
  for (std::future<std::string> &thread : threads)
    thread.wait();
  for (auto [cpu, thread] : llvm::zip_equal(cpus, threads)) {
    std::string alone = getObject(cpu);
    if (alone.empty() || alone != thread.get())
      return failure();
  }
  return success();
}

static LogicalResult surviveFatalErrors(ModuleOp module, const char *cpu) {
  llvm::ScopedFatalErrorHandler own([](void *, const char *reason, bool) {
    llvm::errs() << "the host's handler\n";
    abandonCompilation(reason);
  });
  return success(compile(module, cpu).empty() && compile(module, cpu).empty());
}

int main(int argc, char **argv) {
  if (argc < 4)
    return 2;
  if (StringRef(argv[2]) == "threads")
    return failed(compareThreads(argv[1], {argv + 3, argv + argc}));
  if (StringRef(argv[2]) == "fatal")
    return failed(withModule(argv[1], [&](ModuleOp module) {
      return surviveFatalErrors(module, argv[3]);
    }));
  return failed(withModule(
      argv[1], [&](ModuleOp module) { return convert(module, argv[3]); }));
}
