// Takes out of optimised code what LLVM 22's instruction selector gets wrong
// about scalable vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "Evolution.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

static bool hasLowBitOfVScale(const SCEV *expression) {
  return SCEVExprContains(expression, [](const SCEV *part) {
    return isa<SCEVTruncateExpr, SCEVVScale>(part) &&
           part->getType()->isIntegerTy(1) &&
           SCEVExprContains(part, IsaPred<SCEVVScale>);
  });
}

static void hideOperands(Instruction &op) {
  IRBuilder<> builder(&op);
  Type *word = builder.getInt64Ty();
  for (Use &operand : op.operands()) {
    Type *type = operand->getType();
    if (isa<Constant>(operand) || type->getIntegerBitWidth() > 64)
      continue;
    CallInst *hidden =
        armature::createOpaque(builder, builder.CreateZExt(operand, word));
    hidden->setDoesNotAccessMemory();
    operand.set(builder.CreateTrunc(hidden, type));
  }
}

/// The selector takes vscale truncated to one bit for a power of two, and so
/// for 1, which is wrong at every length but the shortest. Loop strength
/// reduction makes such a truncation out of any mask or remainder that leaves
/// one bit of vscale.
static void hideLowBits(Function &function) {
  armature::Evolution evolution(function);
  for (Instruction &op : instructions(function)) {
    if (!op.getType()->isIntegerTy() || !isa<BinaryOperator, TruncInst>(op) ||
        !hasLowBitOfVScale(evolution.scalars.getSCEV(&op)))
      continue;
    hideOperands(op);
    evolution.scalars.forgetValue(&op);
  }
}

/// The optimiser folds an interleave of two constant predicates to a bitcast
/// from two-bit integers, which the selector cannot compile. Undoes that, in
/// ops before `start`.
static Value *unfoldPredicate(Value *value, Instruction &start) {
  auto *folded = dyn_cast<ConstantExpr>(value);
  if (!folded || !value->getType()->isScalableTy() ||
      !value->getType()->isIntOrIntVectorTy(1))
    return value;
  Constant *first = folded->getOperand(0);
  if (folded->getOpcode() == Instruction::Xor)
    return BinaryOperator::CreateXor(
        unfoldPredicate(first, start),
        unfoldPredicate(folded->getOperand(1), start), "", start.getIterator());

  const APInt *pair = nullptr;
  if (!folded->isCast() || !first->getType()->isIntOrIntVectorTy(2) ||
      !PatternMatch::match(first, PatternMatch::m_APInt(pair)))
    return value;
  Type *half = first->getType()->getWithNewBitWidth(1);
  return IRBuilder<>(&start).CreateVectorInterleave(
      {ConstantInt::getBool(half, (*pair)[0]),
       ConstantInt::getBool(half, (*pair)[1])});
}

static void unfoldPredicatesIn(Function &function) {
  // A phi that lists a block twice must have the same value for both.
  DenseMap<Value *, Value *> unfolded;
  for (Instruction &op : instructions(function)) {
    for (Use &operand : op.operands()) {
      if (!isa<ConstantExpr>(operand))
        continue;
      Value *&replacement = unfolded[operand];
      if (!replacement)
        replacement = unfoldPredicate(operand, function.front().front());
      operand.set(replacement);
    }
  }
}

void armature::unfoldPredicates(Module &module) {
  for_each(module, unfoldPredicatesIn);
}

void armature::hideLowBitOfVScale(Module &module) {
  for (Function &function : module)
    if (any_of(instructions(function), [](Instruction &op) {
          return PatternMatch::match(&op, PatternMatch::m_VScale());
        }))
      hideLowBits(function);
}

/// Hides each mask that is sign-extended into `terms`, directly or through the
/// few ops that the selector looks through.
static void hideMasksIn(Value *terms, unsigned depth) {
  auto *op = dyn_cast<Instruction>(terms);
  if (isa_and_present<SelectInst, BinaryOperator>(op) && depth > 0)
    for (Value *operand : op->operands())
      hideMasksIn(operand, depth - 1);
  if (!isa_and_present<SExtInst>(op) ||
      !op->getOperand(0)->getType()->isIntOrIntVectorTy(1))
    return;
  // As bytes, the lanes still select a dot product.
  Type *bytes = op->getType()->getWithNewBitWidth(8);
  IRBuilder<> builder(&op->getFunction()->front().front());
  Value *zero = armature::createOpaqueZero(builder, bytes);
  builder.SetInsertPoint(op);
  Value *hidden =
      builder.CreateXor(builder.CreateSExt(op->getOperand(0), bytes), zero);
  op->replaceAllUsesWith(builder.CreateSExtOrTrunc(hidden, op->getType()));
  op->eraseFromParent();
}

/// The selector makes a partial sum a dot product with ones, of the type that
/// the terms are extended from. A one of `i1` extends to -1, which negates the
/// sum.
void armature::hideSummedMasks(Module &module) {
  constexpr unsigned depth = 3;
  SmallVector<IntrinsicInst *> sums;
  for (Function &function : module)
    for (Instruction &op : instructions(function))
      if (auto *call = dyn_cast<IntrinsicInst>(&op);
          call &&
          call->getIntrinsicID() == Intrinsic::vector_partial_reduce_add)
        sums.push_back(call);
  for (IntrinsicInst *sum : sums)
    hideMasksIn(sum->getArgOperand(1), depth);
}

/// `terms` in 32-bit lanes, in a form that still selects a dot product.
static Value *narrowToWords(IRBuilder<> &builder, Value *terms) {
  using namespace PatternMatch;
  Type *words = terms->getType()->getWithNewBitWidth(32);
  Value *x, *y;
  if (match(terms, m_ZExtOrSExt(m_Value(x))))
    return builder.CreateIntCast(x, words, isa<SExtInst>(terms));
  if (match(terms, m_Mul(m_Value(x), m_Value(y))))
    return builder.CreateMul(narrowToWords(builder, x),
                             narrowToWords(builder, y));
  return builder.CreateTrunc(terms, words);
}

/// A partial sum of bytes into a fixed vector of i64 becomes an SVE dot product
/// into words. The selector widens the halves of that scalable vector, and not
/// of the fixed one in it, and so drops half the terms above 128 bits
/// (llvm-project issue 204939). This takes the two steps apart.
static void sumInWords(Instruction &op) {
  using namespace PatternMatch;
  Value *total, *terms;
  auto *type = dyn_cast<FixedVectorType>(op.getType());
  if (!type || !type->isIntOrIntVectorTy(64) ||
      !match(&op, m_Intrinsic<Intrinsic::vector_partial_reduce_add>(
                      m_Value(total), m_Value(terms))))
    return;
  unsigned lanes = type->getNumElements();
  unsigned termsPerWord =
      cast<FixedVectorType>(terms->getType())->getNumElements() / lanes / 2;
  if (termsPerWord < 4 || ComputeMaxSignificantBits(terms, op.getDataLayout()) +
                                  Log2_32_Ceil(termsPerWord) >
                              32)
    return;
  IRBuilder<> builder(&op);
  auto *words = FixedVectorType::get(builder.getInt32Ty(), 2 * lanes);
  Value *sums = builder.CreateSExt(
      builder.CreateIntrinsic(
          words, Intrinsic::vector_partial_reduce_add,
          {Constant::getNullValue(words), narrowToWords(builder, terms)}),
      words->getWithNewBitWidth(64));
  for (uint64_t first : {0u, lanes})
    total = builder.CreateAdd(total,
                              builder.CreateExtractVector(type, sums, first));
  op.replaceAllUsesWith(total);
  RecursivelyDeleteTriviallyDeadInstructions(&op);
}

void armature::sumBytesInWords(Module &module) {
  for (Function &function : module)
    for (Instruction &op : make_early_inc_range(instructions(function)))
      sumInWords(op);
}
