// Changes to LLVM IR that keep LLVM 22 from its faults. Unless one says
// otherwise, it runs after the optimiser, which would undo it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_FIXUPS_H
#define ARMATURE_LIB_OBJECT_FIXUPS_H

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace armature {

/// Keeps LLVM's vectorisers out of functions that handle bf16, since the 32-bit
/// code generator cannot split such vectors. Runs before the optimiser.
void keepBFloatsScalar(llvm::Module &module);

/// Keeps float arithmetic off MVE, which flushes denormals, in each function
/// that has no float op of the dialect. `features` are the CPU's. Runs before
/// the optimiser.
void avoidMVEFloats(llvm::Module &module, llvm::StringRef features);

/// NEON has no masks, so LLVM takes each lane behind a branch of its own. This
/// adds a plain access for when all lanes are active, as in all trips of a
/// vectorised loop but the last. Runs before the optimiser.
void bypassFullMasks(llvm::Module &module);

/// Keeps InstCombine from moving a masked load past a store.
void pinMaskedLoads(llvm::PassInstrumentationCallbacks &callbacks);

/// Spells out the f16 and f64 intrinsics whose 32-bit expansion uses integers
/// of the same width, which LLVM then cannot select.
void expandFloatIntrinsics(llvm::Module &module);

/// Takes selects of 64-bit lanes apart where MVE has no float vectors. Runs
/// after `expandFloatIntrinsics`, which makes some.
void splitWideSelects(llvm::Module &module, bool cpuHasFloats);

void applyMaskedAccessFixups(llvm::Module &module, bool hasMVE);
void applyMVEFixups(llvm::Module &module, bool cpuHasFloats);
void applySMEFixups(llvm::Module &module);
void applySVEFixups(llvm::Module &module);
void markVariantConventions(llvm::Module &module);
void scheduleMVELoops(llvm::Module &module);

/// An integer that fills a register, through empty inline assembly that hides
/// its value.
inline llvm::CallInst *createOpaque(llvm::IRBuilderBase &builder,
                                    llvm::Value *word) {
  auto *type = llvm::FunctionType::get(word->getType(), word->getType(),
                                       /*isVarArg=*/false);
  return builder.CreateCall(
      llvm::InlineAsm::get(type, "", "=r,0", /*hasSideEffects=*/false), word);
}

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_FIXUPS_H
