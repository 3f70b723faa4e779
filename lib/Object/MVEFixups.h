// Last changes to LLVM IR before MVE's code generator sees it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_MVEFIXUPS_H
#define ARMATURE_LIB_OBJECT_MVEFIXUPS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace armature {

/// Keeps float arithmetic off MVE, which flushes denormals, in each function
/// that has no float op of the dialect. `features` are the CPU's.
void avoidMVEFloats(llvm::Module &module, llvm::StringRef features);

/// These two run after the optimiser, which would undo the changes.
void applyMVEFixups(llvm::Module &module, bool cpuHasFloats);
void scheduleMVELoops(llvm::Module &module);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_MVEFIXUPS_H
