// Works around LLVM's code generation for masked loads, gathers and scatters.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_MASKEDACCESSFIXUPS_H
#define ARMATURE_LIB_OBJECT_MASKEDACCESSFIXUPS_H

namespace llvm {
class Module;
class PassInstrumentationCallbacks;
} // namespace llvm

namespace armature {

/// Keeps InstCombine from moving a masked load past a store.
void pinMaskedLoads(llvm::PassInstrumentationCallbacks &callbacks);

/// Must follow the optimiser, which would undo it.
void applyMaskedAccessFixups(llvm::Module &module, bool hasMVE);

/// NEON has no masks, so LLVM takes each lane behind a branch of its own. This
/// adds a plain access for when all lanes are active, as in all trips of a
/// vectorised loop but the last.
void bypassFullMasks(llvm::Module &module);

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_MASKEDACCESSFIXUPS_H
