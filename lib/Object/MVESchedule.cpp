// Prepares MVE loops for a core that overlaps instructions of different pipes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsARM.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;

/// `mve.schedule_barrier` arrives as `llvm.sideeffect`, which the selector
/// drops. An annotation becomes a label: no scheduler moves code across it, and
/// unlike inline assembly it leaves hardware loops alone.
static void pinOrder(IntrinsicInst *barrier) {
  LLVMContext &context = barrier->getContext();
  IRBuilder<>(barrier).CreateIntrinsic(
      Intrinsic::codeview_annotation, {},
      {MetadataAsValue::get(context, MDNode::get(context, {}))});
  barrier->eraseFromParent();
}

static bool isBarrier(Instruction &op) {
  return match(&op, m_Intrinsic<Intrinsic::sideeffect>());
}

/// The optimiser merges the broadcasts of a scalar where paths join, and so
/// moves it from a scalar register to one of the few vector registers.
static void keepScalar(PHINode &vector) {
  if (!all_of(vector.incoming_values(), [](Value *value) {
        return isa<ShuffleVectorInst>(value) && getSplatValue(value);
      }))
    return;
  IRBuilder<> builder(&vector);
  auto *type = cast<VectorType>(vector.getType());
  PHINode *scalar =
      builder.CreatePHI(type->getElementType(), vector.getNumIncomingValues());
  SmallVector<WeakTrackingVH> splats;
  for (Value *value : vector.incoming_values())
    splats.emplace_back(value);
  for (auto [value, block] : zip_equal(splats, vector.blocks()))
    scalar->addIncoming(getSplatValue(value), block);
  builder.SetInsertPoint(vector.getParent()->getFirstInsertionPt());
  vector.replaceAllUsesWith(
      builder.CreateVectorSplat(type->getElementCount(), scalar));
  vector.eraseFromParent();
  RecursivelyDeleteTriviallyDeadInstructionsPermissive(splats);
}

/// A kernel fences integers only to keep the optimiser from regrouping them.
static void dropFence(Instruction &cast) {
  Value *integers;
  if (match(&cast, m_BitCast(m_Intrinsic<Intrinsic::arithmetic_fence>(
                       m_BitCast(m_Value(integers))))) &&
      integers->getType() == cast.getType() &&
      cast.getType()->isIntOrIntVectorTy()) {
    cast.replaceAllUsesWith(integers);
    RecursivelyDeleteTriviallyDeadInstructions(&cast);
  }
}

static bool isIntegerRegister(Type *type) {
  return type->isVectorTy() && type->isIntOrIntVectorTy() &&
         type->getPrimitiveSizeInBits() == 128 &&
         type->getScalarSizeInBits() <= 32;
}

/// Whether `op` may run on the pipe that multiplies, compares and does floats.
static bool mayUseMultiplier(Instruction &op) {
  if (auto *call = dyn_cast<IntrinsicInst>(&op))
    return call->getCalledFunction()->isTargetIntrinsic()
               ? !op.mayReadOrWriteMemory() &&
                     !is_contained({Intrinsic::arm_mve_vshl_vector,
                                    Intrinsic::arm_mve_vrshr_imm,
                                    Intrinsic::arm_mve_vctp8,
                                    Intrinsic::arm_mve_vctp16,
                                    Intrinsic::arm_mve_vctp32},
                                   call->getIntrinsicID())
               : isa<FPMathOperator>(op);
  return op.getType()->isVectorTy() &&
         (op.getOpcode() == Instruction::Mul ||
          isa<CmpInst, FPMathOperator, SIToFPInst, UIToFPInst, FPToSIInst,
              FPToUIInst>(op));
}

/// An add of two vectors, other than one that LLVM merges with a multiply, or
/// into a halving add.
static bool isPlainAdd(Instruction &op) {
  return op.getOpcode() == Instruction::Add &&
         isIntegerRegister(op.getType()) &&
         !match(&op, m_c_Add(m_And(m_Value(), m_Value()),
                             m_Shr(m_Xor(m_Value(), m_Value()), m_One()))) &&
         none_of(op.operands(), [](Value *term) {
           return isSplatValue(term) ||
                  match(term, m_Mul(m_Value(), m_Value()));
         });
}

/// Requantisation and its like keep the integer pipe busy while the multiplier
/// idles. An add moves over as a VMLA by a 1 that LLVM cannot see.
static void balancePipes(BasicBlock &loop, BasicBlock &before) {
  int excess = 0;
  for (Instruction &op : loop) {
    if (mayUseMultiplier(op))
      --excess;
    else if (isIntegerRegister(op.getType()) && !op.mayReadOrWriteMemory() &&
             isa<BinaryOperator, IntrinsicInst>(op) &&
             !match(&op, m_c_Add(m_Mul(m_Value(), m_Value()), m_Value())))
      ++excess;
  }

  Value *one = nullptr;
  for (Instruction &op : make_filter_range(loop, isPlainAdd)) {
    // VMLA overwrites one term, which must have no other use.
    Use *sum = find_if(op.operands(), [&](Value *term) {
      auto *source = dyn_cast<Instruction>(term);
      return source && source->getParent() == &loop && source->hasOneUse();
    });
    if (excess < 3 || sum == op.op_end())
      continue;
    IRBuilder<> builder(before.getTerminator());
    if (!one)
      one = armature::createOpaque(builder, builder.getInt32(1));
    auto *type = cast<VectorType>(op.getType());
    Value *factor = builder.CreateTrunc(one, type->getElementType());
    builder.SetInsertPoint(&op);
    Use &term = op.getOperandUse(1 - sum->getOperandNo());
    term.set(builder.CreateMul(
        term, builder.CreateVectorSplat(type->getElementCount(), factor)));
    excess -= 2;
  }
}

void armature::scheduleMVELoops(Module &module) {
  for (Function &function : module) {
    for (BasicBlock &block : function) {
      for (Instruction &op : make_early_inc_range(block))
        dropFence(op);
      if (any_of(block, isBarrier)) {
        for (PHINode &phi : make_early_inc_range(block.phis()))
          keepScalar(phi);
        for (Instruction &op : make_early_inc_range(block))
          if (isBarrier(op))
            pinOrder(cast<IntrinsicInst>(&op));
      } else if (block.hasNPredecessors(2) &&
                 is_contained(successors(&block), &block)) {
        for (BasicBlock *before : predecessors(&block))
          if (before != &block)
            balancePipes(block, *before);
      }
    }
  }
}
