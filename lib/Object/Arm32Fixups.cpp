// Expands the intrinsics that the 32-bit code generator cannot select.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using armature::toBits;

static Value *expandExtremum(IRBuilder<> &b, Value *x, Value *y,
                             bool isMaximum) {
  // Equal numbers differ only if they are zeros of each sign.
  Value *tie = isMaximum ? b.CreateAnd(toBits(b, x), toBits(b, y))
                         : b.CreateOr(toBits(b, x), toBits(b, y));
  Value *result =
      b.CreateSelect(b.CreateFCmpOEQ(x, y), b.CreateBitCast(tie, x->getType()),
                     ConstantFP::getQNaN(x->getType()));
  result = b.CreateSelect(b.CreateFCmpOLT(x, y), isMaximum ? y : x, result);
  return b.CreateSelect(b.CreateFCmpOLT(y, x), isMaximum ? x : y, result);
}

static Value *expand(IntrinsicInst *call) {
  IRBuilder<> b(call);
  Value *x = call->getArgOperand(0);
  Intrinsic::ID id = call->getIntrinsicID();
  switch (id) {
  case Intrinsic::maximum:
  case Intrinsic::minimum:
    return expandExtremum(b, x, call->getArgOperand(1),
                          id == Intrinsic::maximum);
  case Intrinsic::vector_reduce_fmaximum:
  case Intrinsic::vector_reduce_fminimum: {
    Value *result = b.CreateExtractElement(x, uint64_t(0));
    for (unsigned lane = 1;
         lane < cast<FixedVectorType>(x->getType())->getNumElements(); ++lane)
      result = expandExtremum(b, result, b.CreateExtractElement(x, lane),
                              id == Intrinsic::vector_reduce_fmaximum);
    return result;
  }
  case Intrinsic::copysign: {
    Value *magnitude = toBits(b, x), *sign = toBits(b, call->getArgOperand(1));
    APInt mask = APInt::getSignMask(x->getType()->getScalarSizeInBits());
    return b.CreateBitCast(
        b.CreateOr(b.CreateAnd(magnitude, ~mask), b.CreateAnd(sign, mask)),
        x->getType());
  }
  default:
    return nullptr;
  }
}

void armature::expandFloatIntrinsics(Module &module) {
  for (Function &function : module)
    for (Instruction &instruction :
         make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<IntrinsicInst>(&instruction);
      Type *element = instruction.getType()->getScalarType();
      // An f32 may take its sign from an f16, once the selector has seen
      // through the extension. Without an FPU, its extremes are C23 routines.
      if (!call || call->arg_empty() ||
          (!element->isHalfTy() && !element->isDoubleTy() &&
           call->getIntrinsicID() != Intrinsic::copysign &&
           hasFeature(function, "vfp2sp")))
        continue;
      if (Value *expanded = expand(call)) {
        call->replaceAllUsesWith(expanded);
        call->eraseFromParent();
      }
    }
}

/// Every finite f16 lies well within an i32.
static Value *convertThroughWords(CastInst &cast) {
  bool isSigned = isa<FPToSIInst, SIToFPInst>(cast);
  bool toInteger = isa<FPToSIInst, FPToUIInst>(cast);
  Type *integers = toInteger ? cast.getDestTy() : cast.getSrcTy();
  Type *floats = toInteger ? cast.getSrcTy() : cast.getDestTy();
  if (!floats->getScalarType()->isHalfTy() ||
      integers->getScalarSizeInBits() <= 32)
    return nullptr;
  IRBuilder<> b(&cast);
  Type *words = integers->getWithNewBitWidth(32);
  Value *x = cast.getOperand(0);
  if (toInteger)
    return b.CreateIntCast(b.CreateCast(cast.getOpcode(), x, words), integers,
                           isSigned);
  constexpr int64_t overflows = 1 << 17;
  x = b.CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, x,
                              ConstantInt::get(integers, overflows));
  if (isSigned)
    x = b.CreateBinaryIntrinsic(Intrinsic::smax, x,
                                ConstantInt::getSigned(integers, -overflows));
  return b.CreateCast(cast.getOpcode(), b.CreateTrunc(x, words), floats);
}

static Value *avoidRoutine(Instruction &op) {
  if (isa<FPToSIInst, FPToUIInst, SIToFPInst, UIToFPInst>(op))
    return convertThroughWords(cast<CastInst>(op));
  // The two are the same in the default rounding mode.
  auto *call = dyn_cast<IntrinsicInst>(&op);
  if (call && call->getIntrinsicID() == Intrinsic::roundeven &&
      !armature::hasFeature(*op.getFunction(),
                            op.getType()->getScalarType()->isDoubleTy()
                                ? "fp-armv8d16"
                                : "fp-armv8d16sp"))
    return IRBuilder<>(call).CreateUnaryIntrinsic(Intrinsic::nearbyint,
                                                  call->getArgOperand(0));
  return nullptr;
}

void armature::avoidMissingRoutines(Module &module) {
  for (Function &function : module)
    for (Instruction &op : make_early_inc_range(instructions(function)))
      if (Value *replacement = avoidRoutine(op)) {
        op.replaceAllUsesWith(replacement);
        op.eraseFromParent();
      }
}

void armature::keepNarrowFloatsScalar(Module &module) {
  for (Function &function : module) {
    bool hasHalves = hasFeature(function, "fp16");
    if (any_of(instructions(function), [&](Instruction &op) {
          return op.getType()->isBFloatTy() ||
                 (!hasHalves && op.getType()->isHalfTy());
        }))
      function.addFnAttr(Attribute::NoImplicitFloat);
  }
}
