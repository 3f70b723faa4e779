// Keeps stock `opt` and `llc` from what only our own passes could make right.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "HardwareLoopCheck.h"
#include "llvm/IR/Module.h"

void armature::forbidNewVectorsAndCalls(llvm::Module &module) {
  for (llvm::Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr(llvm::Attribute::NoImplicitFloat);
    function.addFnAttr("no-builtins");
  }
}

void armature::forbidTailPredication(llvm::Module &module) {
  // Any function may have another inlined into it.
  if (hasTailPredicates(module))
    for (llvm::Function &function : module)
      if (!function.isDeclaration())
        removeFeature(function, "lob");
}
