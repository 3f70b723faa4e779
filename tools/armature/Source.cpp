// The input file and the flags that say what to compile it for.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "ParserCrashes.h"
#include "armature/Pipeline/Registration.h"

#include "armature/Input/AttributeNames.h"
#include "armature/Input/Source.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"

using namespace armature;
using namespace armature::tool;
namespace cl = llvm::cl;

namespace {
/// A flag of both `compile` and `run`.
template <typename T>
struct SharedFlag : cl::opt<T> {
  template <typename... Modifiers>
  explicit SharedFlag(const Modifiers &...modifiers)
      : cl::opt<T>(modifiers..., cl::sub(getCompileCommand()),
                   cl::sub(getRunCommand()), cl::cat(getCategory())) {}
};

SharedFlag<std::string> inputPath(cl::Positional, cl::Required,
                                  cl::desc("<input file>"));
SharedFlag<std::string> cpu("mcpu", cl::Required, cl::value_desc("name"),
                            cl::desc("The CPU; see 'armature targets'"));
SharedFlag<std::string> features("mattr", cl::value_desc("+a,-b"),
                                 cl::desc("Changes to the CPU's features"));
SharedFlag<std::string> triple("mtriple", cl::desc("The target triple"));
SharedFlag<unsigned> sveBits("sve-vector-bits",
                             cl::desc("Assume this SVE vector length"));
SharedFlag<unsigned> streamingBits("streaming-vector-bits",
                                   cl::desc("Assume this streaming length"));
SharedFlag<bool> strictFp("strict-fp",
                          cl::desc("Keep floating-point order and roundings"));
SharedFlag<bool>
    fastFp("fast-fp",
           cl::desc("Assume finite values, and allow other roundings"));
SharedFlag<bool> remarks("remarks", cl::desc("Say how each op was compiled"));
SharedFlag<uint64_t> stackLimit("stack-limit", cl::value_desc("bytes"),
                                cl::desc("The most stack for temporaries"));
SharedFlag<std::string>
    state("state", cl::value_desc("argument:result,..."),
          cl::desc("Write these results over those arguments"));
enum class Goal { Speed, Memory };
SharedFlag<Goal>
    goal("optimize", cl::desc("What to plan for"),
         cl::values(clEnumValN(Goal::Speed, "speed", "The least time"),
                    clEnumValN(Goal::Memory, "memory", "The least RAM")));
SharedFlag<std::string>
    skipped("skip-workarounds", cl::value_desc("a,b"),
            cl::desc("Leave out these workarounds for LLVM's faults"));
} // namespace

StringRef tool::getInputPath() { return inputPath; }

TargetRequest tool::getTargetRequest() {
  return {cpu, features, triple, sveBits, streamingBits};
}

Options tool::getCompileOptions() {
  return {strictFp, remarks,      stackLimit,          fastFp,
          state,    /*sizes=*/"", goal == Goal::Memory};
}

LogicalResult
tool::withInputModule(function_ref<LogicalResult(ModuleOp)> action) {
  DialectRegistry registry;
  registerEverything(registry);
  MLIRContext context(registry, MLIRContext::Threading::DISABLED);
  context.printOpOnDiagnostic(false);
  llvm::SourceMgr sources;
  SourceMgrDiagnosticHandler handler(sources, &context);
  // An error in the command line has no place in the file.
  ScopedDiagnosticHandler placeless(&context, [](Diagnostic &found) {
    if (!isa<UnknownLoc>(found.getLocation()) ||
        found.getSeverity() != DiagnosticSeverity::Error ||
        !found.getNotes().empty())
      return failure();
    llvm::errs() << "error: " << found << "\n";
    return success();
  });

  std::string error;
  std::unique_ptr<llvm::MemoryBuffer> file = openInputFile(inputPath, &error);
  if (!file)
    return emitError(UnknownLoc::get(&context), error);
  OwningOpRef<ModuleOp> module;
  parseOrExit(*file, registry, [&] {
    module =
        parseSource(file->getBuffer(), file->getBufferIdentifier(), &context);
  });
  // Diagnostics quote the file, reading it again if it can be.
  if (!llvm::sys::fs::is_regular_file(inputPath) || inputPath == "-")
    sources.AddNewSourceBuffer(std::move(file), llvm::SMLoc());
  file.reset();
  if (!module || failed(flattenModules(*module)))
    return failure();
  if (!skipped.empty())
    (*module)->setAttr(skippedWorkaroundsAttrName,
                       StringAttr::get(&context, skipped));
  return action(*module);
}
