// `armature compile`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Files.h"
#include "Progress.h"
#include "armature/Input/Signature.h"
#include "armature/Object/Compile.h"
#include "armature/Object/Header.h"
#include "llvm/Support/FileSystem.h"

using namespace armature;
using namespace armature::tool;
namespace cl = llvm::cl;

static cl::opt<std::string> outputPath("o", cl::Required,
                                       cl::value_desc("file"),
                                       cl::desc("The output, or - to print it"),
                                       cl::sub(getCompileCommand()),
                                       cl::cat(getCategory()));
static cl::opt<OutputKind> outputKind(
    "emit", cl::desc("What to write"), cl::init(OutputKind::Object),
    cl::values(clEnumValN(OutputKind::Object, "obj", "An object file"),
               clEnumValN(OutputKind::Assembly, "asm", "Assembly"),
               clEnumValN(OutputKind::LLVMIR, "llvm", "Optimised LLVM IR"),
               clEnumValN(OutputKind::MLIR, "mlir", "The LLVM dialect")),
    cl::sub(getCompileCommand()), cl::cat(getCategory()));

static cl::opt<std::string> headerPath("header", cl::value_desc("file"),
                                       cl::desc("Also write a C header"),
                                       cl::sub(getCompileCommand()),
                                       cl::cat(getCategory()));
static cl::opt<std::string>
    prefix("prefix", cl::init(defaultEntryPrefix.str()), cl::value_desc("name"),
           cl::desc("What the names of tensor functions begin with in C"),
           cl::sub(getCompileCommand()), cl::cat(getCategory()));

static cl::opt<std::string>
    sizes("sizes", cl::value_desc("M=1,8"),
          cl::desc("Fix named sizes, and all other dynamic ones"),
          cl::sub(getCompileCommand()), cl::cat(getCategory()));

LogicalResult tool::compile() {
  return withInputModule([](ModuleOp module) -> LogicalResult {
    Location nowhere = UnknownLoc::get(module.getContext());
    if (prefix.getNumOccurrences() && failed(setEntryPrefix(module, prefix)))
      return failure();
    for (StringRef path : {StringRef(outputPath), StringRef(headerPath)})
      if (path != "-" && llvm::sys::fs::is_regular_file(path) &&
          llvm::sys::fs::equivalent(path, getInputPath()))
        return emitError(nowhere, "the output '")
               << path << "' would overwrite the input";
    std::optional<Progress> progress(std::in_place, module.getContext(),
                                     "compiling");
    Options options = getCompileOptions();
    options.sizes = sizes;
    if (failed(lowerToLLVMDialect(module, getTargetRequest(), options)))
      return failure();
    std::vector<Entry> entries;
    FailureOr<std::string> output =
        emitOutput(module, outputKind, headerPath.empty() ? nullptr : &entries);
    progress.reset();
    if (failed(output))
      return failure();
    std::string header = writeHeader(entries);
    SmallVector<File> files = {{outputPath, *output}};
    if (!headerPath.empty())
      files.emplace_back(headerPath, header);
    if (llvm::Error error = writeTogether(files))
      return emitError(nowhere,
                       "cannot write " + llvm::toString(std::move(error)));
    return success();
  });
}
