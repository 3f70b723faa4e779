// `armature compile`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "armature/Object/Compile.h"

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

LogicalResult tool::compile() {
  return withInputModule([](ModuleOp module) -> LogicalResult {
    if (failed(lowerToLLVMDialect(module, getTargetRequest(),
                                  getCompileOptions())))
      return failure();
    FailureOr<std::string> output = emitOutput(module, outputKind);
    if (failed(output))
      return failure();
    if (llvm::Error error =
            llvm::writeToOutput(outputPath, [&](raw_ostream &stream) {
              stream << *output;
              return llvm::Error::success();
            }))
      return emitError(UnknownLoc::get(module.getContext()),
                       llvm::toString(std::move(error)));
    return success();
  });
}
