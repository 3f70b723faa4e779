// Last changes to LLVM IR before MVE's code generator sees it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_MVEFIXUPS_H
#define ARMATURE_LIB_OBJECT_MVEFIXUPS_H

namespace llvm {
class Module;
} // namespace llvm

namespace armature {

/// Runs after the optimiser, which would undo the changes. `hasFloats` says
/// that the CPU has floating-point MVE.
void applyMVEFixups(llvm::Module &module, bool hasFloats);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_MVEFIXUPS_H
