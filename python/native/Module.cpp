// The extension module armature._native.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"
#include "armature/Object/Compile.h"

NB_MODULE(_native, module) {
  using namespace armature::python;
  armature::recoverFromFatalErrors();
  bindContext(module);
  bindTypes(module);
  bindAttributes(module);
  bindOperations(module);
  bindPasses(module);
  bindData(module);
  bindProgram(module);
}
