// Works around LLVM's code generation for masked loads, gathers and scatters.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PassInstrumentation.h"
#include "llvm/Transforms/InstCombine/InstCombine.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;

/// When the selector makes an extending load of integers that do not fill a
/// register, it forgets to extend the pass-through in the same way.
static void selectPassthru(IntrinsicInst *load) {
  auto *type = cast<VectorType>(load->getType());
  Value *passthru = load->getArgOperand(2),
        *zero = Constant::getNullValue(type);
  if (!type->isIntOrIntVectorTy() || isa<UndefValue>(passthru) ||
      passthru == zero ||
      type->getPrimitiveSizeInBits().getKnownMinValue() % 128 == 0)
    return;
  load->setArgOperand(2, zero);
  auto *merged = SelectInst::Create(load->getArgOperand(1), zero, passthru, "",
                                    std::next(load->getIterator()));
  load->replaceAllUsesWith(merged);
  merged->setTrueValue(load);
}

static SmallVector<IntrinsicInst *> findCalls(Function &function,
                                              ArrayRef<Intrinsic::ID> ids) {
  SmallVector<IntrinsicInst *> calls;
  for (Instruction &op : instructions(function))
    if (auto *call = dyn_cast<IntrinsicInst>(&op);
        call && is_contained(ids, call->getIntrinsicID()))
      calls.push_back(call);
  return calls;
}

static Instruction *addSecondUse(Instruction *load) {
  return CallInst::Create(
      Intrinsic::getOrInsertDeclaration(load->getModule(), Intrinsic::fake_use),
      {load}, "", std::next(load->getIterator()));
}

/// InstCombine merges a select into the masked load that feeds only it, and
/// puts the new load where the select was (llvm-project issue 215453). So while
/// that pass runs, each masked load has a second use.
void armature::pinMaskedLoads(PassInstrumentationCallbacks &callbacks) {
  auto pins = std::make_shared<SmallVector<WeakVH>>();
  callbacks.registerBeforeNonSkippedPassCallback([pins](StringRef pass,
                                                        Any unit) {
    if (pass != InstCombinePass::name())
      return;
    auto *function = const_cast<Function *>(any_cast<const Function *>(unit));
    for (IntrinsicInst *load : findCalls(*function, Intrinsic::masked_load))
      pins->push_back(addSecondUse(load));
  });
  callbacks.registerAfterPassCallback(
      [pins](StringRef, Any, const PreservedAnalyses &) {
        for (Value *pin : std::exchange(*pins, {}))
          if (pin)
            cast<Instruction>(pin)->eraseFromParent();
      });
}

void armature::keepMaskedLoadsPinned(Module &module) {
  for (Function &function : module)
    for_each(findCalls(function, Intrinsic::masked_load), addSecondUse);
}

static void bypassFullMask(IntrinsicInst *call) {
  bool loads = call->getIntrinsicID() == Intrinsic::masked_load;
  unsigned address = loads ? 0 : 1;
  Value *data = loads ? call : call->getArgOperand(0),
        *pointer = call->getArgOperand(address),
        *mask = call->getArgOperand(address + 1);
  // A plain access would pack elements that are no whole number of bytes.
  unsigned bits = data->getType()->getScalarSizeInBits();
  if (!isa<FixedVectorType>(data->getType()) || bits < 8 ||
      !isPowerOf2_32(bits) || isa<Constant>(mask))
    return;
  IRBuilder<> builder(call);
  Instruction *whole = nullptr, *partial = nullptr;
  SplitBlockAndInsertIfThenElse(
      builder.CreateAndReduce(mask), call->getIterator(), &whole, &partial,
      MDBuilder(call->getContext()).createLikelyBranchWeights());
  BasicBlock *after = call->getParent();
  call->moveBefore(partial->getIterator());
  builder.SetInsertPoint(whole);
  Align alignment = call->getParamAlign(address).valueOrOne();
  if (!loads) {
    builder.CreateAlignedStore(data, pointer, alignment);
    return;
  }
  PHINode *merged = PHINode::Create(data->getType(), 2, "", after->begin());
  call->replaceAllUsesWith(merged);
  merged->addIncoming(
      builder.CreateAlignedLoad(data->getType(), pointer, alignment),
      whole->getParent());
  merged->addIncoming(call, partial->getParent());
}

void armature::bypassFullMasks(Module &module) {
  for (Function &function : module)
    for_each(
        findCalls(function, {Intrinsic::masked_load, Intrinsic::masked_store}),
        bypassFullMask);
}

/// Whether sums, products and shifts lead from a phi to `offsets`.
static bool followsCounter(Value *offsets, SmallPtrSetImpl<Value *> &seen) {
  auto *op = dyn_cast<BinaryOperator>(offsets);
  return isa<PHINode>(offsets) ||
         (op && seen.insert(op).second &&
          is_contained({Instruction::Add, Instruction::Or, Instruction::Mul,
                        Instruction::Shl},
                       op->getOpcode()) &&
          any_of(op->operands(), [&](Value *operand) {
            return followsCounter(operand, seen);
          }));
}

/// MVE's lowering of gathers and scatters turns a loop's counter into their
/// offsets or addresses. It forgets the increment's other users, such as the
/// exit test, and that the access may be conditional, or its base may change.
/// It does not look through an exclusive or, here with a hidden zero.
static void hideCounter(GetElementPtrInst *sum) {
  SmallPtrSet<Value *, 8> seen;
  if (!sum->hasIndices() || !followsCounter(sum->getOperand(1), seen))
    return;
  // Inline assembly inside a loop would prevent a hardware loop.
  IRBuilder<> builder(&sum->getFunction()->front().front());
  Value *offsets = sum->getOperand(1);
  Value *zero = armature::createOpaqueZero(builder, offsets->getType());
  sum->setOperand(1, IRBuilder<>(sum).CreateXor(offsets, zero));
}

constexpr Intrinsic::ID indexedAccesses[] = {Intrinsic::masked_gather,
                                             Intrinsic::masked_scatter};

/// Hides the counters in the last `depth` sums that make each address.
static void hideCounters(Module &module, unsigned depth) {
  for (Function &function : module) {
    for (IntrinsicInst *call : findCalls(function, indexedAccesses)) {
      bool gathers = call->getIntrinsicID() == Intrinsic::masked_gather;
      Value *address = call->getArgOperand(gathers ? 0 : 1);
      for (unsigned i = 0; i < depth && isa<GetElementPtrInst>(address); ++i) {
        auto *sum = cast<GetElementPtrInst>(address);
        hideCounter(sum);
        address = sum->getPointerOperand();
      }
    }
  }
}

void armature::hideGatherCounters(Module &module) { hideCounters(module, 1); }

/// A later optimiser may reorder the sums, so that any of them comes last.
void armature::hideGatherBases(Module &module) {
  hideCounters(module, UINT_MAX);
}

void armature::selectPassthrus(Module &module) {
  for (Function &function : module)
    for_each(
        findCalls(function, {Intrinsic::masked_load, Intrinsic::masked_gather}),
        selectPassthru);
}
