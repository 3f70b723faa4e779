// Changes to LLVM IR that keep LLVM 22 from its faults. Unless one says
// otherwise, it runs after the optimiser, which would undo it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_OBJECT_FIXUPS_H
#define ARMATURE_LIB_OBJECT_FIXUPS_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"

namespace llvm {
class PassInstrumentationCallbacks;
} // namespace llvm

namespace armature {

/// Keeps LLVM's vectorisers out of functions that handle floats for which the
/// CPU has no instruction, since the 32-bit code generator cannot split such
/// vectors. Runs before the optimiser.
void keepNarrowFloatsScalar(llvm::Module &module);

/// Keeps float arithmetic off MVE, which flushes denormals, in each function
/// that has no float op of the dialect. Runs before the optimiser.
void avoidMVEFloats(llvm::Module &module);

/// NEON has no masks, so LLVM takes each lane behind a branch of its own. This
/// adds a plain access for when all lanes are active, as in all trips of a
/// vectorised loop but the last. Runs before the optimiser.
void bypassFullMasks(llvm::Module &module);

/// Keeps InstCombine from moving a masked load past a store: in our own
/// optimiser, and in any that runs later.
void pinMaskedLoads(llvm::PassInstrumentationCallbacks &callbacks);
void keepMaskedLoadsPinned(llvm::Module &module);

/// Spells out the f16 and f64 intrinsics whose 32-bit expansion uses integers
/// of the same width, which LLVM then cannot select.
void expandFloatIntrinsics(llvm::Module &module);

/// Respells the ops for which the 32-bit code generator would call a routine
/// that GCC's runtime or newlib lacks.
void avoidMissingRoutines(llvm::Module &module);

/// Takes selects of 64-bit lanes apart where MVE has no float vectors. Runs
/// after `expandFloatIntrinsics`, which makes some.
void splitWideSelects(llvm::Module &module);

/// Keeps a later optimiser from making vector code, which no workaround would
/// see, and calls of a C library, which a program may lack or replace.
void forbidNewVectorsAndCalls(llvm::Module &module);

/// Takes hardware loops from a module in which they could become `letp`.
void forbidTailPredication(llvm::Module &module);

// These are explained where they are defined.
void accessHalvesAsShorts(llvm::Module &module);
void fixMVEFloats(llvm::Module &module);
void hideGatherCounters(llvm::Module &module);
void hideLowBitOfVScale(llvm::Module &module);
void hideRotations(llvm::Module &module);
void markVariantConventions(llvm::Module &module);
void scheduleMVELoops(llvm::Module &module);
void selectPassthrus(llvm::Module &module);
void sumBytesInWords(llvm::Module &module);
void unfoldPredicates(llvm::Module &module);

/// Each definition lists every feature that it has, before any workaround runs.
constexpr llvm::StringLiteral featuresAttrName = "target-features";

inline bool hasFeature(const llvm::Function &function, llvm::StringRef name) {
  bool isOn = false;
  for (llvm::StringRef change : llvm::split(
           function.getFnAttribute(featuresAttrName).getValueAsString(), ','))
    if (change.substr(1) == name)
      isOn = change.starts_with("+");
  return isOn;
}

inline void removeFeature(llvm::Function &function, llvm::StringRef name) {
  llvm::StringRef old =
      function.getFnAttribute(featuresAttrName).getValueAsString();
  function.addFnAttr(featuresAttrName, (old + ",-" + name).str());
}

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
