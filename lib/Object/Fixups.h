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
class TargetMachine;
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

/// Builds each tail predicate from its bits, so that no loop becomes `letp`.
void forbidTailPredication(llvm::Module &module);

// These are explained where they are defined.
void alignInterleaving(llvm::Module &module);
void convertThroughFloat(llvm::Module &module);
void expandMaskedAccesses(llvm::Module &module, llvm::TargetMachine &machine);
void fixMVEFloats(llvm::Module &module);
void hideGatherBases(llvm::Module &module);
void hideGatherCounters(llvm::Module &module);
void hideLowBitOfVScale(llvm::Module &module);
void hideRotations(llvm::Module &module);
void hideShortFractionProducts(llvm::Module &module);
void hideSummedMasks(llvm::Module &module);
void hideZeroTies(llvm::Module &module);
void markVariantConventions(llvm::Module &module);
void moveNarrowFloatsAsBits(llvm::Module &module);
void scheduleMVELoops(llvm::Module &module);
void selectPassthrus(llvm::Module &module);
void splitMaskCasts(llvm::Module &module);
void switchModeFirst(llvm::Module &module);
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

/// An integer that fills a register, through empty inline assembly that hides
/// its value.
inline llvm::CallInst *createOpaque(llvm::IRBuilderBase &builder,
                                    llvm::Value *word) {
  auto *type = llvm::FunctionType::get(word->getType(), word->getType(),
                                       /*isVarArg=*/false);
  return builder.CreateCall(
      llvm::InlineAsm::get(type, "", "=r,0", /*hasSideEffects=*/false), word);
}

/// A zero of an integer or vector `type`, whose value is hidden.
inline llvm::Value *createOpaqueZero(llvm::IRBuilderBase &builder,
                                     llvm::Type *type) {
  llvm::Type *word =
      builder.getIntPtrTy(builder.GetInsertBlock()->getDataLayout());
  llvm::CallInst *hidden =
      createOpaque(builder, llvm::Constant::getNullValue(word));
  hidden->setDoesNotAccessMemory();
  llvm::Value *zero = builder.CreateZExtOrTrunc(hidden, type->getScalarType());
  auto *vector = llvm::dyn_cast<llvm::VectorType>(type);
  return vector ? builder.CreateVectorSplat(vector->getElementCount(), zero)
                : zero;
}

inline bool mayBeStreaming(const llvm::Function &function) {
  return function.hasFnAttribute("aarch64_pstate_sm_enabled") ||
         function.hasFnAttribute("aarch64_pstate_sm_body") ||
         function.hasFnAttribute("aarch64_pstate_sm_compatible");
}

/// `value`, a float or a vector of them, as integers.
inline llvm::Value *toBits(llvm::IRBuilderBase &builder, llvm::Value *value) {
  llvm::Type *type = value->getType();
  return builder.CreateBitCast(value, type->getWithNewType(builder.getIntNTy(
                                          type->getScalarSizeInBits())));
}

} // namespace armature

#endif // ARMATURE_LIB_OBJECT_FIXUPS_H
