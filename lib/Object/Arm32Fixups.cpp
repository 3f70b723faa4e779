// Expands the intrinsics that the 32-bit code generator cannot select.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static Value *toBits(IRBuilder<> &b, Value *value) {
  Type *type = value->getType();
  return b.CreateBitCast(
      value, type->getWithNewType(b.getIntNTy(type->getScalarSizeInBits())));
}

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

/// The selector cannot split a vector of bf16 in every op that only moves it.
/// And MVE's lowering of gathers and scatters narrows the offsets to the type
/// of the data, and crashes if that is a float of 16 bits.
static bool needsBits(Instruction &op) {
  auto *call = dyn_cast<IntrinsicInst>(&op);
  Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  bool isIndexed =
      id == Intrinsic::masked_gather || id == Intrinsic::masked_scatter;
  auto isNarrow = [&](Value *value) {
    Type *element = value->getType()->getScalarType();
    return value->getType()->isVectorTy() &&
           (element->isBFloatTy() || (isIndexed && element->isHalfTy()));
  };
  return (isIndexed || id == Intrinsic::masked_load ||
          id == Intrinsic::masked_store ||
          isa<LoadInst, StoreInst, ShuffleVectorInst, InsertElementInst,
              ExtractElementInst, SelectInst, PHINode, FreezeInst>(op)) &&
         (isNarrow(&op) || any_of(op.operands(), isNarrow));
}

static void moveBits(Instruction *op) {
  auto *phi = dyn_cast<PHINode>(op);
  IRBuilder<> b(op);
  for (Use &operand : op->operands()) {
    if (!operand->getType()->isFPOrFPVectorTy())
      continue;
    if (!phi) {
      operand.set(toBits(b, operand));
      continue;
    }
    BasicBlock *source = phi->getIncomingBlock(operand);
    b.SetInsertPoint(source->getTerminator());
    phi->setIncomingValueForBlock(source, toBits(b, operand));
  }

  if (isa<FPMathOperator>(op))
    op->copyFastMathFlags(FastMathFlags());
  Type *floats = op->getType();
  if (floats->isFPOrFPVectorTy()) {
    Value *poison = PoisonValue::get(floats);
    auto *back = new BitCastInst(toBits(b, poison), floats, "",
                                 *op->getInsertionPointAfterDef());
    op->replaceAllUsesWith(back);
    op->mutateType(back->getSrcTy());
    back->setOperand(0, op);
  }
  if (auto *call = dyn_cast<IntrinsicInst>(op)) {
    auto types = map_to_vector(call->args(),
                               [](Value *value) { return value->getType(); });
    SmallVector<Type *> overloads;
    Intrinsic::getIntrinsicSignature(
        call->getIntrinsicID(),
        FunctionType::get(call->getType(), types, /*isVarArg=*/false),
        overloads);
    call->setCalledFunction(Intrinsic::getOrInsertDeclaration(
        call->getModule(), call->getIntrinsicID(), overloads));
  }
}

void armature::moveNarrowFloatsAsBits(Module &module) {
  for (Function &function : module) {
    auto ops = to_vector(make_pointer_range(
        make_filter_range(instructions(function), needsBits)));
    for_each(ops, moveBits);
    // This removes the pairs of casts between them.
    if (!ops.empty())
      for (BasicBlock &block : function)
        SimplifyInstructionsInBlock(&block);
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
