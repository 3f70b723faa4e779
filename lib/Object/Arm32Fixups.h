// Last changes to LLVM IR before the 32-bit code generator sees it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_ARM32FIXUPS_H
#define ARMATURE_LIB_OBJECT_ARM32FIXUPS_H

namespace llvm {
class Module;
} // namespace llvm

namespace armature {

/// Spells out the f16 and f64 intrinsics whose expansion in LLVM uses integers
/// of the same width, which it then cannot select. Runs after the optimiser,
/// which would form them again.
void expandFloatIntrinsics(llvm::Module &module);

/// Keeps LLVM's vectorisers out of functions that handle bf16, since the code
/// generator cannot split such vectors. Runs before the optimiser.
void keepBFloatsScalar(llvm::Module &module);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_ARM32FIXUPS_H
