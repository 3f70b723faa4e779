// The extension module armature._native.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Handles.h"

NB_MODULE(_native, module) {
  using namespace armature::python;
  bindContext(module);
  bindTypes(module);
  bindAttributes(module);
  bindOperations(module);
  bindPasses(module);
  bindData(module);
  bindProgram(module);
}
