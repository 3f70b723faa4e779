// Folds offsets into multi-vector loads and stores.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_MULTIVECTORADDRESSING_H
#define ARMATURE_LIB_OBJECT_MULTIVECTORADDRESSING_H

namespace llvm {
class Pass;
} // namespace llvm

namespace armature {

/// A pass over AArch64 machine code in SSA form. LLVM 22 selects a multi-vector
/// store with no offset, and such a load with no immediate one, so that each
/// access would cost an addition or a register.
llvm::Pass *createMultiVectorAddressingPass();

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_MULTIVECTORADDRESSING_H
