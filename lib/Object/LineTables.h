// Keeps a line table from changing the code that it describes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_OBJECT_LINETABLES_H
#define ARMATURE_OBJECT_LINETABLES_H

namespace llvm {
class Pass;
} // namespace llvm

namespace armature {

/// With any debug information, LLVM describes each frame for unwinding. In a
/// function that switches mode, that takes instructions and a support routine.
/// This pass, run first, spares a module that has only line tables from that.
llvm::Pass *createHideLineTablesPass();

} // namespace armature

#endif // ARMATURE_OBJECT_LINETABLES_H
