// Moves vectors of 16-bit floats as integers, where LLVM could not select them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using armature::toBits;

/// The selector cannot handle a fixed vector of bf16 in every op that only
/// moves it, on M-profile or in streaming mode. And MVE's lowering of gathers
/// and scatters narrows the offsets to the type of the data, and crashes if
/// that is a float of 16 bits.
static bool needsBits(Instruction &op) {
  auto *call = dyn_cast<IntrinsicInst>(&op);
  Intrinsic::ID id = call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
  bool isIndexed =
      id == Intrinsic::masked_gather || id == Intrinsic::masked_scatter;
  bool isMasked = id == Intrinsic::masked_load || id == Intrinsic::masked_store;
  // On M-profile a scalar would pass through f32, and come back by a routine
  // that GCC's runtime lacks.
  bool movesScalars = !op.getModule()->getTargetTriple().isAArch64();
  auto isNarrow = [&](Value *value) {
    Type *element = value->getType()->getScalarType();
    return (movesScalars || isa<FixedVectorType>(value->getType())) &&
           (element->isBFloatTy() || (isIndexed && element->isHalfTy()));
  };
  bool moves = isIndexed || isMasked ||
               isa<LoadInst, StoreInst, ShuffleVectorInst, InsertElementInst,
                   ExtractElementInst, SelectInst, PHINode, FreezeInst>(op);
  // Outside streaming mode, AArch64 fails only on SVE's masked accesses.
  return moves && (isNarrow(&op) || any_of(op.operands(), isNarrow)) &&
         (isMasked || movesScalars ||
          armature::mayBeStreaming(*op.getFunction()));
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
    // The phi's own setters would object to the type, which changes below.
    Value *bits = toBits(b, operand);
    for (Use &incoming : phi->incoming_values())
      if (phi->getIncomingBlock(incoming) == source)
        incoming.set(bits);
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
