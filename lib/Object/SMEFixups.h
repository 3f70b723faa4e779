// Steers LLVM around a miscompile of streaming code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_SMEFIXUPS_H
#define ARMATURE_LIB_OBJECT_SMEFIXUPS_H

namespace llvm {
class Module;
} // namespace llvm

namespace armature {

/// Runs after LLVM's optimiser, and before its code generator.
void applySMEFixups(llvm::Module &module);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_SMEFIXUPS_H
