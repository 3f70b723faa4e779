// Adds Armature's dialects and passes to a stock mlir-opt.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Compile.h"
#include "armature/Pipeline/Registration.h"
#include "mlir/Tools/Plugins/DialectPlugin.h"
#include "mlir/Tools/Plugins/PassPlugin.h"

static void registerPasses() {
  armature::registerPasses();
  armature::recoverFromFatalErrors();
}

// Loading the dialects brings the passes too, so that one flag is enough.
extern "C" mlir::DialectPluginLibraryInfo mlirGetDialectPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Armature", LLVM_VERSION_STRING,
          [](mlir::DialectRegistry *registry) {
            armature::registerDialects(*registry);
            registerPasses();
          }};
}

extern "C" mlir::PassPluginLibraryInfo mlirGetPassPluginInfo() {
  return {MLIR_PLUGIN_API_VERSION, "Armature", LLVM_VERSION_STRING,
          registerPasses};
}
