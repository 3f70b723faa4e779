// The C API for pipelines and code generation.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature-c/Compile.h"

#include "armature/Input/Source.h"
#include "armature/Object/Compile.h"
#include "armature/Object/Header.h"
#include "armature/Pipeline/Registration.h"
#include "armature/Pipeline/Stages.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/InitAllPasses.h"
#include "mlir/Support/FileUtilities.h"

using namespace armature;

static TargetRequest getRequest(const ArmatureOptions &options) {
  return {unwrap(options.cpu).str(), unwrap(options.features).str(),
          unwrap(options.triple).str(), options.sveVectorBits,
          options.streamingVectorBits};
}

static Options getOptions(const ArmatureOptions &options) {
  return {options.strictFp,
          options.remarks,
          options.stackLimit,
          options.fastFp,
          unwrap(options.state).str(),
          unwrap(options.sizes).str(),
          options.optimizeMemory};
}

static LogicalResult setPrefix(MlirModule module,
                               const ArmatureOptions &options) {
  StringRef prefix = unwrap(options.prefix);
  return prefix.empty() ? success() : setEntryPrefix(unwrap(module), prefix);
}

void armatureRegisterAllPasses() {
  registerAllPasses();
  registerPasses();
}

void armatureRecoverFromFatalErrors() { recoverFromFatalErrors(); }

MlirModule armatureParseSource(MlirContext context, MlirStringRef contents,
                               MlirStringRef name) {
  return wrap(
      parseSource(unwrap(contents), unwrap(name), unwrap(context)).release());
}

MlirModule armatureParseFile(MlirContext context, MlirStringRef path) {
  std::string error;
  if (auto file = openInputFile(unwrap(path), &error))
    return armatureParseSource(context, wrap(file->getBuffer()), path);
  emitError(UnknownLoc::get(unwrap(context)), error);
  return {nullptr};
}

MlirLogicalResult armatureSetTarget(MlirModule module,
                                    const ArmatureOptions *options) {
  if (failed(setPrefix(module, *options)))
    return mlirLogicalResultFailure();
  return wrap(
      setTarget(unwrap(module), getRequest(*options), getOptions(*options)));
}

void armatureAddPipeline(MlirOpPassManager passManager) {
  buildPipeline(*unwrap(passManager));
}

MlirLogicalResult armatureAddStage(MlirOpPassManager passManager,
                                   MlirStringRef name) {
  for (const Stage &stage : getStages()) {
    if (stage.name == unwrap(name)) {
      stage.build(*unwrap(passManager));
      return mlirLogicalResultSuccess();
    }
  }
  return mlirLogicalResultFailure();
}

MlirLogicalResult armatureLower(MlirModule module,
                                const ArmatureOptions *options) {
  if (failed(setPrefix(module, *options)))
    return mlirLogicalResultFailure();
  return wrap(lowerToLLVMDialect(unwrap(module), getRequest(*options),
                                 getOptions(*options)));
}

MlirLogicalResult armatureEmit(MlirModule module, ArmatureOutputKind kind,
                               MlirStringCallback callback, void *userData) {
  // A header states stack sizes, which only code generation knows.
  bool isHeader = kind == ArmatureOutputHeader;
  std::vector<Entry> entries;
  FailureOr<std::string> output =
      emitOutput(unwrap(module),
                 kind == ArmatureOutputAssembly ? OutputKind::Assembly
                 : kind == ArmatureOutputLLVMIR ? OutputKind::LLVMIR
                                                : OutputKind::Object,
                 isHeader ? &entries : nullptr);
  if (failed(output))
    return mlirLogicalResultFailure();
  if (isHeader)
    *output = writeHeader(entries);
  callback(wrap(StringRef(*output)), userData);
  return mlirLogicalResultSuccess();
}
