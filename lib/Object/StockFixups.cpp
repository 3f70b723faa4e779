// Keeps stock `opt` and `llc` from what only our own passes could make right.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsARM.h"
#include "llvm/IR/Module.h"

using namespace llvm;

void armature::forbidNewVectorsAndCalls(Module &module) {
  for (Function &function : module) {
    if (function.isDeclaration())
      continue;
    function.addFnAttr(Attribute::NoImplicitFloat);
    function.addFnAttr("no-builtins");
  }
}

/// How many lanes of `call` are active, if it is or may become a `vctp`.
static Value *buildActiveCount(IRBuilder<> &builder, IntrinsicInst &call) {
  auto *type = dyn_cast<FixedVectorType>(call.getType());
  if (!type || !is_contained({2u, 4u, 8u, 16u}, type->getNumElements()))
    return nullptr;
  switch (call.getIntrinsicID()) {
  case Intrinsic::arm_mve_vctp8:
  case Intrinsic::arm_mve_vctp16:
  case Intrinsic::arm_mve_vctp32:
  case Intrinsic::arm_mve_vctp64:
    return call.getArgOperand(0);
  case Intrinsic::get_active_lane_mask:
    return builder.CreateBinaryIntrinsic(
        Intrinsic::usub_sat, call.getArgOperand(1), call.getArgOperand(0));
  default:
    return nullptr;
  }
}

/// A predicate has 16 bits, one for each byte of a register.
static void buildFromBits(IntrinsicInst &call) {
  IRBuilder<> builder(&call);
  Value *count = buildActiveCount(builder, call);
  if (!count)
    return;
  unsigned lanes = cast<FixedVectorType>(call.getType())->getNumElements();
  if (count->getType()->getIntegerBitWidth() < 32)
    count = builder.CreateZExt(count, builder.getInt32Ty());
  count = builder.CreateBinaryIntrinsic(
      Intrinsic::umin, count, ConstantInt::get(count->getType(), lanes));
  Value *bytes =
      builder.CreateMul(builder.CreateTrunc(count, builder.getInt32Ty()),
                        builder.getInt32(16 / lanes));
  Value *one = builder.getInt32(1);
  call.replaceAllUsesWith(builder.CreateIntrinsic(
      call.getType(), Intrinsic::arm_mve_pred_i2v,
      builder.CreateSub(builder.CreateShl(one, bytes), one)));
  call.eraseFromParent();
}

void armature::forbidTailPredication(Module &module) {
  for (Function &function : module)
    for (Instruction &op : make_early_inc_range(instructions(function)))
      if (auto *call = dyn_cast<IntrinsicInst>(&op))
        buildFromBits(*call);
}
