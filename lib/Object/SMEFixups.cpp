// Works around LLVM 22's selection of instructions in streaming code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Scalar/ScalarizeMaskedMemIntrin.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// Whether `op` rotates its first operand, or is the left half of a rotation.
static bool mayRotate(Instruction &op) {
  Value *source;
  if (match(&op, m_FShl(m_Value(source), m_Deferred(source), m_Constant())) ||
      match(&op, m_FShr(m_Value(source), m_Deferred(source), m_Constant())))
    return true;
  const APInt *left;
  return match(&op, m_Shl(m_Value(source), m_APInt(left))) &&
         !isa<Constant>(source) && any_of(source->users(), [&](User *user) {
           const APInt *right;
           return match(user, m_Shr(m_Specific(source), m_APInt(right))) &&
                  *left + *right == left->getBitWidth();
         });
}

static void hideSource(Instruction &op) {
  IRBuilder<> builder(&op);
  Value *zeros =
      armature::createOpaqueZero(builder, op.getOperand(0)->getType());
  op.setOperand(0, builder.CreateXor(op.getOperand(0), zeros));
}

/// The selector rotates with XAR and a zero, and makes the zero with a NEON
/// instruction that streaming mode lacks. The optimiser finds rotations in any
/// pair of shifts, so this comes after it.
void armature::hideRotations(Module &module) {
  for (Function &function : make_filter_range(module, mayBeStreaming))
    for (Instruction &op : instructions(function))
      if (op.getType()->isVectorTy() && mayRotate(op))
        hideSource(op);
}

/// Where it loses track of an integer's range, the selector converts it to bf16
/// through f64 and NEON's FCVTXN. Integers too long for f32 to hold exactly
/// have been dealt with before this.
void armature::convertThroughFloat(Module &module) {
  for (Function &function : make_filter_range(module, mayBeStreaming))
    for (Instruction &op : make_early_inc_range(instructions(function))) {
      if (!isa<SIToFPInst, UIToFPInst>(op) || !op.getType()->isBFloatTy())
        continue;
      hideSource(op);
      IRBuilder<> b(&op);
      Value *wide = b.CreateCast(cast<CastInst>(op).getOpcode(),
                                 op.getOperand(0), b.getFloatTy());
      op.replaceAllUsesWith(b.CreateFPTrunc(wide, op.getType()));
      op.eraseFromParent();
    }
}

/// Without NEON, the selector gathers the bits of a mask in lanes of one byte,
/// and so is wrong past the eighth. This takes eight lanes at a time.
static void splitMaskCast(BitCastInst *cast) {
  constexpr unsigned byte = 8;
  auto *mask = dyn_cast<FixedVectorType>(cast->getSrcTy());
  if (!mask || !mask->getElementType()->isIntegerTy(1) ||
      mask->getNumElements() <= byte)
    return;
  IRBuilder<> b(cast);
  unsigned lanes = mask->getNumElements();
  Value *bits = b.getIntN(lanes, 0);
  for (unsigned first = 0; first < lanes; first += byte) {
    unsigned count = std::min(byte, lanes - first);
    Value *part = b.CreateBitCast(
        b.CreateShuffleVector(cast->getOperand(0),
                              createSequentialMask(first, count, 0)),
        b.getIntNTy(count));
    // An optimiser would join the parts again.
    part = armature::createOpaque(b, b.CreateZExt(part, b.getInt64Ty()));
    bits = b.CreateOr(
        bits, b.CreateShl(b.CreateZExtOrTrunc(part, bits->getType()), first));
  }
  cast->replaceAllUsesWith(b.CreateBitCast(bits, cast->getType()));
  cast->eraseFromParent();
}

/// Takes the masked accesses that streaming mode lacks lane by lane. The code
/// generator would too, but too late for `splitMaskCasts` to mend their masks.
void armature::expandMaskedAccesses(Module &module, TargetMachine &machine) {
  FunctionAnalysisManager analyses;
  analyses.registerPass([] { return PassInstrumentationAnalysis(); });
  analyses.registerPass([] { return DominatorTreeAnalysis(); });
  analyses.registerPass([&] { return machine.getTargetIRAnalysis(); });
  for (Function &function : module)
    if (!function.isDeclaration() && mayBeStreaming(function))
      ScalarizeMaskedMemIntrinPass().run(function, analyses);
}

void armature::splitMaskCasts(Module &module) {
  for (Function &function : module)
    if (mayBeStreaming(function))
      for (Instruction &op : make_early_inc_range(instructions(function)))
        if (auto *cast = dyn_cast<BitCastInst>(&op))
          splitMaskCast(cast);
}

/// A locally streaming function switches mode in its entry block. Nothing ties
/// a constant vector to that switch, so the scheduler may make one before it.
/// This leaves the block nothing else to do. A plain branch would be merged
/// away.
void armature::switchModeFirst(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration() ||
        !function.hasFnAttribute("aarch64_pstate_sm_body"))
      continue;
    BasicBlock &entry = function.getEntryBlock();
    // An alloca elsewhere would count as dynamic.
    BasicBlock::iterator first = entry.getFirstNonPHIOrDbgOrAlloca();
    for (Instruction &op : make_early_inc_range(make_range(first, entry.end())))
      if (auto *alloca = dyn_cast<AllocaInst>(&op);
          alloca && alloca->isStaticAlloca())
        alloca->moveBefore(first);
    IRBuilder<> builder(&*first);
    Value *never = builder.CreateIsNotNull(
        createOpaqueZero(builder, builder.getInt64Ty()));
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(never, first, /*Unreachable=*/true));
    builder.CreateIntrinsic(Intrinsic::trap, {});
  }
}
