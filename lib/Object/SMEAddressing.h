// Helps LLVM to address multi-vector accesses and slices of ZA cheaply.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_SMEADDRESSING_H
#define ARMATURE_LIB_OBJECT_SMEADDRESSING_H

namespace llvm {
class Module;
class Pass;
} // namespace llvm

namespace armature {

/// Computes each access's address right beside it, as LLVM does for plain loads
/// and stores, so that the selector and the next pass can fold the offset.
void sinkAddresses(llvm::Module &module);

/// A pass to follow instruction selection. LLVM 22 selects a multi-vector store
/// with no offset, and such a load with no immediate one, so that each access
/// would cost an addition or a register. `streamingBits` is 0 unless it is
/// fixed.
llvm::Pass *createMultiVectorAddressingPass(unsigned streamingBits);

/// A pass to precede register allocation. It turns the empty inline assembly of
/// opaque values into copies, which can be coalesced, and which leave a
/// constant to be made again instead of being spilled.
llvm::Pass *createRevealOpaquePass();

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_SMEADDRESSING_H
