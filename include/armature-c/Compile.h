// Armature's pipeline and code generation, for C. Each function that fails
// reports why through the context's diagnostic handlers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_C_COMPILE_H
#define ARMATURE_C_COMPILE_H

#include "mlir-c/IR.h"
#include "mlir-c/Pass.h"

#ifdef __cplusplus
extern "C" {
#endif

// NOLINTBEGIN(modernize-use-using)

/// The flags of `armature compile`. Zero means the default for all but `cpu`.
typedef struct {
  MlirStringRef cpu;
  MlirStringRef features;
  MlirStringRef triple;
  unsigned sveVectorBits;
  unsigned streamingVectorBits;
  bool strictFp;
  bool remarks;
  uint64_t stackLimit;
  MlirStringRef prefix;
  bool fastFp;
  MlirStringRef state;
  MlirStringRef sizes;
  /// `--optimize=memory`.
  bool optimizeMemory;
} ArmatureOptions;

typedef enum {
  ArmatureOutputObject,
  ArmatureOutputAssembly,
  ArmatureOutputLLVMIR,
  ArmatureOutputHeader,
} ArmatureOutputKind;

// NOLINTEND(modernize-use-using)

/// Makes Armature's passes and stages, and upstream's passes, known to
/// mlirParsePassPipeline.
MLIR_CAPI_EXPORTED void armatureRegisterAllPasses(void);

/// Replaces the process's handler of LLVM's fatal errors. One that arises in
/// armatureEmit then fails that call, and does not end the process.
MLIR_CAPI_EXPORTED void armatureRecoverFromFatalErrors(void);

/// Parses and verifies text or bytecode, as `armature compile` does, and so
/// refuses some input on which mlirModuleCreateParse would crash. Locations
/// refer to the file `name`. Returns a null module on failure.
MLIR_CAPI_EXPORTED MlirModule armatureParseSource(MlirContext context,
                                                  MlirStringRef contents,
                                                  MlirStringRef name);

/// The same for the file at `path`.
MLIR_CAPI_EXPORTED MlirModule armatureParseFile(MlirContext context,
                                                MlirStringRef path);

/// Stores the target and the options on a module, where the stages read them.
MLIR_CAPI_EXPORTED MlirLogicalResult
armatureSetTarget(MlirModule module, const ArmatureOptions *options);

/// Adds every stage to a pass manager on a module.
MLIR_CAPI_EXPORTED void armatureAddPipeline(MlirOpPassManager passManager);

/// Adds one stage, such as "plan". Fails silently if there is no such stage.
MLIR_CAPI_EXPORTED MlirLogicalResult
armatureAddStage(MlirOpPassManager passManager, MlirStringRef name);

/// Sets the target and runs every stage, in place.
MLIR_CAPI_EXPORTED MlirLogicalResult
armatureLower(MlirModule module, const ArmatureOptions *options);

/// Emits a module that has been through every stage. On success, `callback`
/// gets the whole output at once.
MLIR_CAPI_EXPORTED MlirLogicalResult armatureEmit(MlirModule module,
                                                  ArmatureOutputKind kind,
                                                  MlirStringCallback callback,
                                                  void *userData);

#ifdef __cplusplus
}
#endif

#endif // ARMATURE_C_COMPILE_H
