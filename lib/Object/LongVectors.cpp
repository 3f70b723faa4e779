// Chooses the long vectors that become loops, and the work that shares a loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LongVectors.h"

#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/CodeGen/ExpandVectorPredication.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace armature;

/// Up to here, straight code compiles in a few hundredths of a second.
constexpr unsigned mostStraightLanes = 256;
/// Bounds the search for a conflict between accesses.
constexpr unsigned mostAccessesInLoop = 16;

static FixedVectorType *getLongType(const Value *value) {
  auto *type = dyn_cast<FixedVectorType>(value->getType());
  return type && type->getNumElements() > mostStraightLanes ? type : nullptr;
}

/// The long type that `instruction` gives, or else the first that it takes.
static FixedVectorType *findLongType(const Instruction *instruction) {
  FixedVectorType *type = getLongType(instruction);
  for (const Value *operand : instruction->operands())
    type = type ? type : getLongType(operand);
  return type;
}

/// Whether any loop can make its own piece of `value`.
static bool isLeaf(const Value *value) {
  return isa<ConstantData, ConstantVector>(value) || getSplatValue(value);
}

static bool hasAddressableLanes(Type *type) {
  unsigned bits = type->getScalarSizeInBits();
  return bits >= 8 && isPowerOf2_32(bits);
}

/// Whether `value` retypes a long vector only so that single lanes are read.
static bool isViewOfLanes(const Value *value) {
  const auto *view = dyn_cast<BitCastInst>(value);
  return view && getLongType(view) && getLongType(view->getOperand(0)) &&
         !isLeaf(view->getOperand(0)) &&
         hasAddressableLanes(view->getSrcTy()) && !view->use_empty() &&
         all_of(view->users(), IsaPred<ExtractElementInst>);
}

static bool isLaneWise(Instruction *instruction) {
  if (isViewOfLanes(instruction))
    return true;
  FixedVectorType *type = findLongType(instruction);
  auto fits = [&](Value *value) {
    auto *own = dyn_cast<VectorType>(value->getType());
    return !own || (own->getElementCount() == type->getElementCount() &&
                    (hasAddressableLanes(own) || own->isIntOrIntVectorTy(1)));
  };
  if (!fits(instruction) || !all_of(instruction->operands(), fits))
    return false;
  if (isa<ExtractElementInst>(instruction))
    return hasAddressableLanes(type) && !isLeaf(instruction->getOperand(0));
  if (getAccessedAddress(instruction))
    return hasAddressableLanes(type) && !instruction->isVolatile();
  if (auto *call = dyn_cast<IntrinsicInst>(instruction))
    return isLaneReduction(call) ||
           (isTriviallyVectorizable(call->getIntrinsicID()) &&
            getLongType(call));
  if (isa<CastInst>(instruction))
    return getLongType(instruction) && getLongType(instruction->getOperand(0));
  return isa<UnaryOperator, BinaryOperator, CmpInst, SelectInst, FreezeInst,
             PHINode>(instruction);
}

/// InstCombine tests for any or all of a mask's lanes as one wide integer. This
/// restates that as a reduction.
static void reduceMaskTests(Function &function) {
  using namespace PatternMatch;
  SmallVector<WeakTrackingVH> replaced;
  for (Instruction &test : instructions(function)) {
    CmpPredicate predicate;
    Value *mask = nullptr;
    const APInt *bits = nullptr;
    if (!match(&test,
               m_ICmp(predicate, m_BitCast(m_Value(mask)), m_APInt(bits))) ||
        !ICmpInst::isEquality(predicate) || test.getType()->isVectorTy() ||
        !getLongType(mask) || !mask->getType()->isIntOrIntVectorTy(1) ||
        !(bits->isZero() || bits->isAllOnes()))
      continue;
    IRBuilder<> builder(&test);
    Value *bytes =
        builder.CreateZExt(mask, mask->getType()->getWithNewBitWidth(8));
    Value *extreme = bits->isZero() ? builder.CreateIntMaxReduce(bytes)
                                    : builder.CreateIntMinReduce(bytes);
    test.replaceAllUsesWith(builder.CreateICmp(
        predicate, extreme, builder.getInt8(bits->isAllOnes() ? 1 : 0)));
    replaced.emplace_back(&test);
  }
  RecursivelyDeleteTriviallyDeadInstructions(replaced);
}

/// InstCombine also makes a shuffle of the broadcast of one lane.
static void extractBroadcastLanes(Function &function) {
  for (Instruction &next : make_early_inc_range(instructions(function))) {
    auto *shuffle = dyn_cast<ShuffleVectorInst>(&next);
    if (!shuffle || !getLongType(shuffle) || isLeaf(shuffle))
      continue;
    FixedVectorType *source = getLongType(shuffle->getOperand(0));
    int lane = getSplatIndex(shuffle->getShuffleMask());
    if (!source || lane < 0 || unsigned(lane) >= source->getNumElements())
      continue;
    IRBuilder<> builder(shuffle);
    shuffle->replaceAllUsesWith(builder.CreateVectorSplat(
        shuffle->getType()->getElementCount(),
        builder.CreateExtractElement(shuffle->getOperand(0), lane)));
    shuffle->eraseFromParent();
  }
}

/// Makes a select and a plain reduction of a masked one, as LLVM later would.
static void expandMaskedReductions(Function &function) {
  for (Instruction &next : make_early_inc_range(instructions(function)))
    if (auto *reduction = dyn_cast<VPReductionIntrinsic>(&next);
        reduction && findLongType(reduction))
      expandVectorPredicationIntrinsic(
          *reduction, TargetTransformInfo(function.getDataLayout()));
}

/// The instructions that are joined by long vectors to lane-wise ones alone.
static SetVector<Instruction *> findLaneWiseWork(Function &function) {
  EquivalenceClasses<Value *> webs;
  SmallVector<Instruction *> candidates;
  for (Instruction &instruction : instructions(function)) {
    if (!findLongType(&instruction) ||
        (getLongType(&instruction) && isLeaf(&instruction)))
      continue;
    candidates.push_back(&instruction);
    webs.insert(&instruction);
    for (Value *operand : instruction.operands())
      if (getLongType(operand) && !isLeaf(operand))
        webs.unionSets(&instruction, operand);
  }
  DenseSet<Value *> refused;
  for (Instruction *instruction : candidates)
    if (!isLaneWise(instruction) ||
        any_of(instruction->operands(), [](Value *operand) {
          return getLongType(operand) && !isLeaf(operand) &&
                 !isa<Instruction>(operand);
        }))
      refused.insert(webs.getLeaderValue(instruction));
  SetVector<Instruction *> work;
  for (Instruction *instruction : candidates)
    if (!refused.contains(webs.getLeaderValue(instruction)))
      work.insert(instruction);
  return work;
}

namespace {
/// Instructions of one block that share a loop.
using Run = SmallSetVector<Instruction *, 8>;

class LoopPlanner {
public:
  explicit LoopPlanner(Function &function) : function(function) {}
  void rewrite();

private:
  void demote(PHINode *phi);
  void demote(ExtractElementInst *extract);
  bool mayConflict(Instruction *first, Instruction *second) const;
  SmallVector<Run> formRuns(const SetVector<Instruction *> &work) const;
  Value *createHome(ArrayType *type);

  Function &function;
  /// The memory that `demote` made, which nothing else points to.
  SmallPtrSet<const Value *, 4> slots;
  /// The slots of the vectors whose single lanes are read.
  DenseMap<Value *, Value *> copies;
};
} // namespace

Value *LoopPlanner::createHome(ArrayType *type) {
  IRBuilder<> builder(&function.front(), function.front().begin());
  AllocaInst *home = builder.CreateAlloca(type);
  home->setAlignment(Align(16));
  return home;
}

void LoopPlanner::demote(PHINode *phi) {
  ArrayType *type = getHomeType(phi);
  if (phi->getType()->isIntOrIntVectorTy(1)) {
    IRBuilder<> builder(phi);
    PHINode *bytes = builder.CreatePHI(phi->getType()->getWithNewBitWidth(8),
                                       phi->getNumIncomingValues());
    for (auto [mask, block] : zip(phi->incoming_values(), phi->blocks())) {
      builder.SetInsertPoint(block->getTerminator());
      bytes->addIncoming(builder.CreateZExt(mask, bytes->getType()), block);
    }
    builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
    phi->replaceAllUsesWith(builder.CreateIsNotNull(bytes));
    phi->eraseFromParent();
    phi = bytes;
  }
  // LLVM would align the slot to the whole vector's size.
  if (AllocaInst *slot = DemotePHIToStack(phi)) {
    slot->setAllocatedType(type);
    slot->setAlignment(Align(16));
    slots.insert(slot);
  }
}

void LoopPlanner::demote(ExtractElementInst *extract) {
  auto *read = cast<Instruction>(extract->getVectorOperand());
  auto *vector =
      isViewOfLanes(read) ? cast<Instruction>(read->getOperand(0)) : read;
  Value *&slot = copies[vector];
  if (!slot) {
    slot = createHome(getHomeType(vector));
    slots.insert(slot);
    IRBuilder<>(vector->getNextNode())
        .CreateAlignedStore(vector, slot, Align(16));
  }
  // A lane that does not exist is poison, and must not be a stray access.
  IRBuilder<> builder(extract);
  Value *lane = builder.CreateBinaryIntrinsic(
      Intrinsic::umin,
      builder.CreateZExtOrTrunc(extract->getIndexOperand(),
                                builder.getInt32Ty()),
      builder.getInt32(getLongType(read)->getNumElements() - 1));
  extract->replaceAllUsesWith(builder.CreateLoad(
      extract->getType(), builder.CreateGEP(extract->getType(), slot, lane)));
  extract->eraseFromParent();
  if (read != vector && read->use_empty())
    read->eraseFromParent();
}

/// Whether the two accesses could differ if they took turns, piece by piece.
bool LoopPlanner::mayConflict(Instruction *first, Instruction *second) const {
  if (!first->mayWriteToMemory() && !second->mayWriteToMemory())
    return false;
  const Value *one = getAccessedAddress(first);
  const Value *other = getAccessedAddress(second);
  if (one == other)
    return findLongType(first) != findLongType(second);
  if (slots.contains(one) || slots.contains(other))
    return false;
  one = getUnderlyingObject(one);
  other = getUnderlyingObject(other);
  return one == other || !isIdentifiedObject(one) || !isIdentifiedObject(other);
}

SmallVector<Run>
LoopPlanner::formRuns(const SetVector<Instruction *> &work) const {
  SmallVector<Run> runs(1);
  SmallVector<Instruction *> accesses;
  for (Instruction &next : instructions(function)) {
    const Run &run = runs.back();
    bool isWork = work.contains(&next);
    // A run's work moves down to its last member, past all else in between.
    bool ends = any_of(next.operands(), [&](Value *operand) {
      auto *source = dyn_cast<Instruction>(operand);
      return source && run.contains(source) && isLaneReduction(source);
    });
    if (!isWork)
      ends |= next.isTerminator() || next.mayHaveSideEffects() ||
              next.mayReadFromMemory();
    else if (!run.empty())
      ends |= findLongType(&next)->getNumElements() !=
              findLongType(run.front())->getNumElements();
    bool isAccess = isWork && getAccessedAddress(&next);
    if (isAccess)
      ends |= accesses.size() == mostAccessesInLoop ||
              any_of(accesses, [&](Instruction *earlier) {
                return mayConflict(earlier, &next);
              });
    if (ends && !run.empty()) {
      runs.emplace_back();
      accesses.clear();
    }
    if (isWork)
      runs.back().insert(&next);
    if (isAccess)
      accesses.push_back(&next);
  }
  // The last terminator has ended the last run.
  runs.pop_back();
  return runs;
}

void LoopPlanner::rewrite() {
  expandMaskedReductions(function);
  reduceMaskTests(function);
  extractBroadcastLanes(function);
  SetVector<Instruction *> work = findLaneWiseWork(function);
  if (work.empty())
    return;
  // Phis go first, so that each lane is read from an ordinary instruction.
  SmallVector<ExtractElementInst *> extracts;
  for (Instruction *instruction : work) {
    if (auto *phi = dyn_cast<PHINode>(instruction))
      demote(phi);
    else if (auto *extract = dyn_cast<ExtractElementInst>(instruction))
      extracts.push_back(extract);
  }
  for (ExtractElementInst *extract : extracts)
    demote(extract);
  work = findLaneWiseWork(function);
  SmallVector<Run> runs = formRuns(work);

  // A value that stays in its block gives up its home after its last use.
  DenseMap<Value *, unsigned> usesLeft;
  for (Instruction *instruction : work)
    if (!instruction->isUsedOutsideOfBlock(instruction->getParent()))
      usesLeft[instruction] = instruction->getNumUses();
  VectorHomes homes;
  auto leavesRun = [](Instruction *member, const Run &run) {
    return getLongType(member) && any_of(member->users(), [&](User *user) {
             return !run.contains(cast<Instruction>(user));
           });
  };
  DenseMap<Type *, SmallVector<Value *>> vacant;
  for (const Run &run : runs) {
    for (Instruction *member : run) {
      if (!leavesRun(member, run))
        continue;
      ArrayType *type = getHomeType(member);
      homes[member] = usesLeft.contains(member) && !vacant[type].empty()
                          ? vacant[type].pop_back_val()
                          : createHome(type);
    }
    for (Instruction *member : run)
      for (Value *operand : member->operands())
        if (homes.contains(operand) && usesLeft.contains(operand) &&
            --usesLeft[operand] == 0)
          vacant[getHomeType(operand)].push_back(homes[operand]);
  }

  for (const Run &run : runs)
    emitLaneLoop(run.getArrayRef(), findLongType(run.front())->getNumElements(),
                 homes);
  // Instruction selection drops the splats that this leaves unused.
  for (Instruction *instruction : work)
    instruction->dropAllReferences();
  for (Instruction *instruction : work)
    instruction->eraseFromParent();
}

void armature::loopOverLongVectors(Module &module) {
  for (Function &function : module)
    LoopPlanner(function).rewrite();
}
