// Steers LLVM around its faults in scalable code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_SVEFIXUPS_H
#define ARMATURE_LIB_OBJECT_SVEFIXUPS_H

namespace llvm {
class Module;
} // namespace llvm

namespace armature {

/// Runs after LLVM's optimiser, and before its code generator.
void applySVEFixups(llvm::Module &module);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_SVEFIXUPS_H
