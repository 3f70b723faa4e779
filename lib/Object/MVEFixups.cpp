// Works around MVE's instruction selector, which mishandles floats.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/IntrinsicsARM.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"

using namespace llvm;

static bool isFloatVector(Type *type) {
  return type->isVectorTy() && (type->getScalarType()->isFloatTy() ||
                                type->getScalarType()->isHalfTy());
}

static bool isNeverNaN(Value *value) {
  return PatternMatch::match(value, PatternMatch::m_NonNaN());
}

/// Whether the selector may find the same value in all of a register's lanes.
static bool mayBeSplat(Value *value, unsigned depth = 0) {
  auto *op = dyn_cast<Instruction>(value);
  if (!op || isa<PHINode, LoadInst>(op))
    return isa<Constant>(value);
  if (isa<ShuffleVectorInst, InsertElementInst>(op) || depth == 4)
    return true;
  return !op->mayReadFromMemory() &&
         all_of(op->operands(), [&](Value *operand) {
           return !operand->getType()->isVectorTy() ||
                  mayBeSplat(operand, depth + 1);
         });
}

static Value *isNumber(IRBuilder<> &builder, Value *lanes) {
  Type *type = lanes->getType();
  if (type->getPrimitiveSizeInBits() != 128)
    return builder.CreateFCmpOEQ(lanes,
                                 builder.CreateArithmeticFence(lanes, type));
  return builder.CreateIntrinsic(CmpInst::makeCmpResultType(type),
                                 Intrinsic::arm_mve_cmp_eq, {lanes, lanes});
}

/// The selector turns `splat > x` into `vcmp lt x, splat`, which unlike the
/// original holds for NaN. A fence hides a splat on the greater side.
static void fixCompare(FCmpInst *compare) {
  IRBuilder<> builder(compare);
  CmpInst::Predicate predicate = compare->getPredicate();
  bool isOrdered = CmpInst::isOrdered(predicate);
  if (!isOrdered)
    predicate = CmpInst::getInversePredicate(predicate);
  if (predicate == CmpInst::FCMP_ORD && isNeverNaN(compare->getOperand(1))) {
    Value *ordered = isNumber(builder, compare->getOperand(0));
    compare->replaceAllUsesWith(isOrdered ? ordered
                                          : builder.CreateNot(ordered));
    compare->eraseFromParent();
    return;
  }
  // A predicate is a set of the outcomes equal, greater and less.
  for (auto [operand, outcome] :
       zip_equal(compare->operands(),
                 std::array{CmpInst::FCMP_OGT, CmpInst::FCMP_OLT}))
    if ((predicate & outcome) && mayBeSplat(operand))
      operand.set(builder.CreateArithmeticFence(operand, operand->getType()));
}

/// LLVM's own expansion of `maximum` and `minimum` has such a compare. `vmaxnm`
/// already orders the zeros, so only NaN needs care.
static void expandExtreme(IntrinsicInst *call) {
  IRBuilder<> builder(call);
  Value *result = builder.CreateBinaryIntrinsic(
      call->getIntrinsicID() == Intrinsic::maximum ? Intrinsic::maxnum
                                                   : Intrinsic::minnum,
      call->getArgOperand(0), call->getArgOperand(1));
  for (Value *operand : call->args())
    if (!call->hasNoNaNs() && !isNeverNaN(operand))
      result =
          builder.CreateSelect(isNumber(builder, operand), result, operand);
  call->replaceAllUsesWith(result);
  call->eraseFromParent();
}

static bool isFourHalves(Type *type) {
  return type == FixedVectorType::get(Type::getHalfTy(type->getContext()), 4);
}

/// Four halves belong in the low halves of word lanes, where a load of integers
/// puts them. LLVM sees that for plain loads and stores alone, and splits the
/// predicated and gathered ones into lanes.
static void widenInWords(FPExtInst *extend) {
  IRBuilder<> builder(extend);
  auto *shorts = FixedVectorType::get(builder.getInt16Ty(), 4);
  auto *source = dyn_cast<Instruction>(extend->getOperand(0));
  Value *pointer = nullptr, *mask = nullptr, *other = nullptr, *bits = nullptr;
  using namespace PatternMatch;
  if (!source || !extend->getType()->getScalarType()->isFloatTy())
    return;
  if (source->hasOneUse() &&
      match(source,
            m_MaskedLoad(m_Value(pointer), m_Value(mask), m_Value(other)))) {
    IRBuilder<> at(source);
    bits = at.CreateMaskedLoad(
        shorts, pointer, cast<CallInst>(source)->getParamAlign(0).valueOrOne(),
        mask, at.CreateBitCast(other, shorts));
  } else if (!match(source, m_BitCast(m_Value(bits))) ||
             bits->getType() != shorts) {
    return;
  }
  Value *halves = builder.CreateBitCast(
      builder.CreateZExt(bits, FixedVectorType::get(builder.getInt32Ty(), 4)),
      FixedVectorType::get(builder.getHalfTy(), 8));
  extend->replaceAllUsesWith(builder.CreateIntrinsic(
      Intrinsic::arm_mve_vcvt_widen, {}, {halves, builder.getInt32(0)}));
  extend->eraseFromParent();
  if (source->use_empty())
    source->eraseFromParent();
}

static void narrowInWords(IntrinsicInst *store) {
  auto *narrow = dyn_cast<FPTruncInst>(store->getArgOperand(0));
  if (!narrow || !narrow->getSrcTy()->getScalarType()->isFloatTy())
    return;
  IRBuilder<> builder(store);
  Value *floats = narrow->getOperand(0);
  Value *into = builder.CreateBitCast(
      floats, FixedVectorType::get(builder.getHalfTy(), 8));
  Value *words = builder.CreateBitCast(
      builder.CreateIntrinsic(Intrinsic::arm_mve_vcvt_narrow, {},
                              {into, floats, builder.getInt32(0)}),
      FixedVectorType::get(builder.getInt32Ty(), 4));
  builder.CreateMaskedStore(
      builder.CreateTrunc(words, FixedVectorType::get(builder.getInt16Ty(), 4)),
      store->getArgOperand(1), store->getParamAlign(1).valueOrOne(),
      store->getArgOperand(2));
  store->eraseFromParent();
}

static bool needsFloatVectors(Instruction &op) {
  auto *call = dyn_cast<IntrinsicInst>(&op);
  return call && call->getCalledFunction()->isTargetIntrinsic() &&
         !call->mayReadOrWriteMemory() &&
         any_of(call->args(),
                [](Value *value) { return isFloatVector(value->getType()); });
}

void armature::avoidMVEFloats(Module &module) {
  for (Function &function : module)
    if (!function.isDeclaration() &&
        none_of(instructions(function), needsFloatVectors))
      function.addFnAttr(
          featuresAttrName,
          (function.getFnAttribute(featuresAttrName).getValueAsString() +
           ",-mve.fp")
              .str());
}

/// The selector merges a conversion with a multiply by 2^n into one `vcvt`, and
/// encodes a register in place of n if the block uses that number elsewhere. A
/// fence keeps the two apart.
static void separateScaling(Instruction &op) {
  using namespace PatternMatch;
  auto scales = [](Value *value) {
    // The selector sees one register at a time, and ignores undefined lanes.
    auto isPowerOfTwo = [](Constant *lane) {
      const APFloat *number;
      return match(lane, m_APFloat(number)) &&
             number->getExactLog2() != INT_MIN;
    };
    Constant *factor;
    Value *x;
    return (match(value, m_c_FMul(m_Value(), m_ImmConstant(factor))) &&
            any_of(
                seq(cast<FixedVectorType>(factor->getType())->getNumElements()),
                [&](unsigned lane) {
                  return isPowerOfTwo(factor->getAggregateElement(lane));
                })) ||
           match(value, m_FAdd(m_Value(x), m_Deferred(x)));
  };
  bool truncates =
      isa<FPToSIInst, FPToUIInst>(op) ||
      match(&op, m_CombineOr(m_Intrinsic<Intrinsic::fptosi_sat>(),
                             m_Intrinsic<Intrinsic::fptoui_sat>()));
  for (Use &operand : op.operands())
    if (truncates ? scales(operand)
                  : scales(&op) && isa<SIToFPInst, UIToFPInst>(operand))
      operand.set(
          IRBuilder<>(&op).CreateArithmeticFence(operand, operand->getType()));
}

/// The selector converts to a predicate by a compare with zero, which makes a
/// fraction true.
static void truncateInWords(CastInst *convert) {
  IRBuilder<> builder(convert);
  Type *predicate = convert->getType();
  convert->replaceAllUsesWith(builder.CreateTrunc(
      builder.CreateFPToSI(convert->getOperand(0),
                           predicate->getWithNewBitWidth(32)),
      predicate));
  convert->eraseFromParent();
}

/// Without float vectors, their compares are split by lane, and the selector
/// then has no select of 64-bit lanes. So such a select is split too.
static void selectByLane(SelectInst *select) {
  auto *type = dyn_cast<FixedVectorType>(select->getType());
  if (!type || type->getScalarSizeInBits() != 64 ||
      !select->getCondition()->getType()->isVectorTy())
    return;
  IRBuilder<> builder(select);
  Value *result = PoisonValue::get(type);
  for (unsigned i = 0; i < type->getNumElements(); ++i) {
    auto lane = map_to_vector(select->operands(), [&](Value *vector) {
      return builder.CreateExtractElement(vector, i);
    });
    result = builder.CreateInsertElement(
        result, builder.CreateSelect(lane[0], lane[1], lane[2]), i);
  }
  select->replaceAllUsesWith(result);
  select->eraseFromParent();
}

/// Whether LLVM may make a VLD2, VLD4, VST2 or VST4 of `access`, with less than
/// a word's alignment.
static bool mayInterleaveUnaligned(Instruction &access) {
  if (!isa<LoadInst, StoreInst>(access) ||
      getLoadStoreAlignment(&access) >= 4 ||
      getLoadStoreType(&access)->getPrimitiveSizeInBits() < 256)
    return false;
  auto interleaves = [&](Value *value) {
    auto *shuffle = dyn_cast<ShuffleVectorInst>(value);
    return shuffle && any_of(std::array{2u, 4u}, [&](unsigned factor) {
             return isa<StoreInst>(access)
                        ? shuffle->isInterleave(factor)
                        : ShuffleVectorInst::isDeInterleaveMaskOfFactor(
                              shuffle->getShuffleMask(), factor);
           });
  };
  // LLVM also looks through one binary op after a load.
  return isa<StoreInst>(access) ? interleaves(access.getOperand(0))
                                : any_of(access.users(), [&](User *user) {
                                    return interleaves(user) ||
                                           (isa<BinaryOperator>(user) &&
                                            any_of(user->users(), interleaves));
                                  });
}

/// LLVM aligns these instructions to their elements, but QEMU 10.1 makes them
/// fault unless they are aligned to a word. A copy on the stack suits both.
void armature::alignInterleaving(Module &module) {
  constexpr Align word = Align::Constant<4>();
  for (Function &function : module) {
    DenseMap<Type *, Value *> slots;
    for (Instruction *access : to_vector(make_pointer_range(make_filter_range(
             instructions(function), mayInterleaveUnaligned)))) {
      Type *type = getLoadStoreType(access);
      Value *&slot = slots[type];
      if (!slot)
        slot = new AllocaInst(type, /*AddrSpace=*/0, /*ArraySize=*/nullptr,
                              word, "", function.front().begin());
      // Being volatile keeps a later optimiser from removing the copy.
      Instruction *plain = access->clone();
      IRBuilder<> builder(access);
      if (auto *load = dyn_cast<LoadInst>(access)) {
        builder.CreateAlignedStore(builder.Insert(plain), slot, word,
                                   /*isVolatile=*/true);
        load->setOperand(LoadInst::getPointerOperandIndex(), slot);
      } else {
        builder.SetInsertPoint(access->getNextNode());
        plain->setOperand(0, builder.CreateAlignedLoad(type, slot, word,
                                                       /*isVolatile=*/true));
        builder.Insert(plain);
        access->setOperand(StoreInst::getPointerOperandIndex(), slot);
      }
      setLoadStoreAlignment(access, word);
      access->dropUnknownNonDebugMetadata();
    }
  }
}

void armature::splitWideSelects(Module &module) {
  for (Function &function : module)
    if (!hasFeature(function, "mve.fp"))
      for (Instruction &op : make_early_inc_range(instructions(function)))
        if (auto *select = dyn_cast<SelectInst>(&op))
          selectByLane(select);
}

void armature::fixMVEFloats(Module &module) {
  for (Function &function : module) {
    bool hasFloats = hasFeature(function, "mve.fp");
    for (Instruction &op : make_early_inc_range(instructions(function))) {
      auto *call = dyn_cast<IntrinsicInst>(&op);
      Intrinsic::ID id =
          call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
      bool readsFloats = hasFloats && op.getNumOperands() > 0 &&
                         isFloatVector(op.getOperand(0)->getType());
      bool readsHalves =
          readsFloats && isFourHalves(op.getOperand(0)->getType());
      if (readsFloats && (id == Intrinsic::maximum || id == Intrinsic::minimum))
        expandExtreme(call);
      else if (readsFloats && isa<FCmpInst>(op) && !op.hasNoNaNs())
        fixCompare(cast<FCmpInst>(&op));
      else if (readsHalves && isa<FPExtInst>(op))
        widenInWords(cast<FPExtInst>(&op));
      else if (readsHalves && id == Intrinsic::masked_store)
        narrowInWords(call);
      else if (readsFloats && isa<FPToSIInst, FPToUIInst>(op) &&
               op.getType()->isIntOrIntVectorTy(1))
        truncateInWords(cast<CastInst>(&op));
      else if (readsFloats)
        separateScaling(op);
    }
  }
}
