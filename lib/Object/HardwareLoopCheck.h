// Finds the tail-predicated loops that LLVM gave no `letp`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_HARDWARELOOPCHECK_H
#define ARMATURE_LIB_OBJECT_HARDWARELOOPCHECK_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinOps.h"
#include "llvm/Pass.h"

namespace armature {

/// Whether `pass` is the one of LLVM's that forms `letp`.
bool formsHardwareLoops(const llvm::Pass &pass);

/// Runs after that pass, and puts a remark on each function of `source` with a
/// loop that it declined.
llvm::Pass *createHardwareLoopCheckPass(ModuleOp source);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_HARDWARELOOPCHECK_H
