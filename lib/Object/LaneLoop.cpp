// Emits one loop over the pieces of long vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LongVectors.h"

#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LoopUtils.h"

using namespace llvm;
using namespace armature;

/// One register of bytes, or four of f32.
constexpr unsigned pieceLanes = 16;

static Intrinsic::ID getIntrinsic(const Instruction *instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(instruction);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

static Use *getAddressUse(Instruction *instruction) {
  Intrinsic::ID id = getIntrinsic(instruction);
  if (isa<LoadInst>(instruction) || id == Intrinsic::masked_load)
    return &instruction->getOperandUse(0);
  if (isa<StoreInst>(instruction) || id == Intrinsic::masked_store)
    return &instruction->getOperandUse(1);
  return nullptr;
}

Value *armature::getAccessedAddress(Instruction *instruction) {
  Use *use = getAddressUse(instruction);
  return use ? use->get() : nullptr;
}

bool armature::isLaneReduction(const Instruction *instruction) {
  Intrinsic::ID id = getIntrinsic(instruction);
  return id && Intrinsic::getBaseName(id).starts_with("llvm.vector.reduce.");
}

ArrayType *armature::getHomeType(Value *vector) {
  auto *type = cast<FixedVectorType>(vector->getType());
  return ArrayType::get(type->isIntOrIntVectorTy(1)
                            ? Type::getInt8Ty(type->getContext())
                            : type->getElementType(),
                        type->getNumElements());
}

namespace {
/// The work of a run on the lanes from `first` on.
class Piece {
public:
  Piece(IRBuilderBase &builder, VectorHomes &homes, Value *first,
        unsigned lanes)
      : builder(builder), homes(homes), first(first), lanes(lanes) {}

  /// This piece of `whole`, which is itself if it is a scalar.
  Value *get(Value *whole);
  void emit(Instruction *whole);

private:
  Type *narrow(Type *type) const {
    return type->isVectorTy()
               ? FixedVectorType::get(type->getScalarType(), lanes)
               : type;
  }
  Value *getHome(Value *whole);
  Instruction *copy(Instruction *whole, ArrayRef<Value *> operands,
                    Align align);

  IRBuilderBase &builder;
  VectorHomes &homes;
  Value *first;
  unsigned lanes;
  DenseMap<Value *, Value *> pieces;
};
} // namespace

static Align getLaneAlign(Type *type) {
  return Align(std::min(type->getScalarSizeInBits() / 8, 16U));
}

Value *Piece::getHome(Value *whole) {
  Value *&home = homes[whole];
  if (home)
    return home;
  ArrayType *type = getHomeType(whole);
  SmallVector<Constant *> elements;
  for (unsigned lane = 0; lane < type->getNumElements(); ++lane)
    elements.push_back(cast<Constant>(
        builder.CreateZExt(cast<Constant>(whole)->getAggregateElement(lane),
                           type->getElementType())));
  auto *table = new GlobalVariable(
      *builder.GetInsertBlock()->getModule(), type, /*isConstant=*/true,
      GlobalValue::PrivateLinkage, ConstantArray::get(type, elements), "lanes");
  table->setAlignment(Align(16));
  return home = table;
}

Value *Piece::get(Value *whole) {
  if (!whole->getType()->isVectorTy())
    return whole;
  Value *&piece = pieces[whole];
  if (piece)
    return piece;
  if (Value *scalar = getSplatValue(whole))
    return piece = builder.CreateVectorSplat(lanes, scalar);
  Type *stored = getHomeType(whole)->getElementType();
  piece = builder.CreateAlignedLoad(
      FixedVectorType::get(stored, lanes),
      builder.CreateGEP(stored, getHome(whole), first), getLaneAlign(stored));
  if (whole->getType()->isIntOrIntVectorTy(1))
    piece = builder.CreateIsNotNull(piece);
  return piece;
}

Instruction *Piece::copy(Instruction *whole, ArrayRef<Value *> operands,
                         Align align) {
  Type *type = narrow(whole->getType());
  Intrinsic::ID id = getIntrinsic(whole);
  if (isa<LoadInst>(whole))
    return builder.CreateAlignedLoad(type, operands[0], align);
  if (isa<StoreInst>(whole))
    return builder.CreateAlignedStore(operands[0], operands[1], align);
  if (id == Intrinsic::masked_load)
    return builder.CreateMaskedLoad(type, operands[0], align, operands[1],
                                    operands[2]);
  if (id == Intrinsic::masked_store)
    return builder.CreateMaskedStore(operands[0], operands[1], align,
                                     operands[2]);
  if (id)
    return builder.CreateIntrinsic(type, id, operands);
  Instruction *piece = whole->clone();
  piece->mutateType(type);
  for (auto [index, operand] : enumerate(operands))
    piece->setOperand(index, operand);
  return builder.Insert(piece);
}

void Piece::emit(Instruction *whole) {
  auto *call = dyn_cast<CallInst>(whole);
  SmallVector<Value *> operands;
  for (Value *operand : call ? call->args() : whole->operands())
    operands.push_back(get(operand));
  Align align;
  if (Use *address = getAddressUse(whole)) {
    unsigned index = address->getOperandNo();
    // A store's value comes before its address.
    Type *element =
        (index ? whole->getOperand(0) : whole)->getType()->getScalarType();
    operands[index] = builder.CreateGEP(element, address->get(), first);
    align = std::min(call ? call->getParamAlign(index).valueOrOne()
                          : getLoadStoreAlignment(whole),
                     getLaneAlign(element));
  }
  Instruction *piece = copy(whole, operands, align);
  piece->copyIRFlags(whole);
  pieces[whole] = piece;
  if (Value *home = homes.lookup(whole)) {
    Type *stored = getHomeType(whole)->getElementType();
    builder.CreateAlignedStore(
        builder.CreateZExt(piece, FixedVectorType::get(stored, lanes)),
        builder.CreateGEP(stored, home, first), getLaneAlign(stored));
  }
}

/// Combines two values, lane by lane, as `reduction` does.
static Value *combine(IRBuilderBase &builder, CallInst *reduction, Value *left,
                      Value *right) {
  Intrinsic::ID id = reduction->getIntrinsicID();
  unsigned opcode = getArithmeticReductionInstruction(id);
  if (Instruction::isBinaryOp(opcode))
    return builder.CreateBinOp(Instruction::BinaryOps(opcode), left, right);
  if (id == Intrinsic::vector_reduce_fmaximum)
    return builder.CreateMaximum(left, right);
  if (id == Intrinsic::vector_reduce_fminimum)
    return builder.CreateMinimum(left, right);
  return builder.CreateBinaryIntrinsic(getMinMaxReductionIntrinsicOp(id), left,
                                       right);
}

/// Reduces `vector` into `sofar`, which may be null if `reduction` has no
/// start.
static Value *reduce(IRBuilderBase &builder, CallInst *reduction, Value *sofar,
                     Value *vector) {
  Intrinsic::ID id = reduction->getIntrinsicID();
  if (reduction->arg_size() == 2)
    return builder.CreateIntrinsic(reduction->getType(), id, {sofar, vector});
  Value *scalar = builder.CreateIntrinsic(reduction->getType(), id, vector);
  return sofar ? combine(builder, reduction, sofar, scalar) : scalar;
}

void armature::emitLaneLoop(ArrayRef<Instruction *> run, unsigned lanes,
                            VectorHomes &homes) {
  Instruction *last = run.back();
  BasicBlock *before = last->getParent();
  IRBuilder<> after(last);
  Type *index = last->getDataLayout().getIndexType(after.getPtrTy());
  // MVE's selector cannot scalarise a masked access of one lane.
  unsigned spare = lanes % pieceLanes;
  if (spare == 1)
    spare += pieceLanes;
  auto [bodyEnd, trip] = SplitBlockAndInsertSimpleForLoop(
      ConstantInt::get(index, (lanes - spare) / pieceLanes),
      last->getIterator());
  after.SetInsertPoint(last);
  IRBuilder<> inside(bodyEnd);
  inside.SetCurrentDebugLocation(last->getDebugLoc());
  BasicBlock *body = bodyEnd->getParent();
  Piece piece(inside, homes,
              inside.CreateMul(trip, ConstantInt::get(index, pieceLanes)),
              pieceLanes);
  Piece rest(after, homes, ConstantInt::get(index, lanes - spare), spare);

  for (Instruction *whole : run) {
    FastMathFlags flags;
    if (isa<FPMathOperator>(whole))
      flags = whole->getFastMathFlags();
    inside.setFastMathFlags(flags);
    after.setFastMathFlags(flags);
    if (!isLaneReduction(whole)) {
      piece.emit(whole);
      if (spare)
        rest.emit(whole);
      continue;
    }
    auto *reduction = cast<CallInst>(whole);
    Value *vector = reduction->getArgOperand(reduction->arg_size() - 1);
    Value *start =
        reduction->arg_size() == 2 ? reduction->getArgOperand(0) : nullptr;
    // A sum in order carries a scalar, and any other reduction a whole piece.
    bool isOrdered = start && !flags.allowReassoc();
    Value *initial =
        isOrdered ? start
                  : inside.CreateVectorSplat(
                        pieceLanes,
                        getReductionIdentity(reduction->getIntrinsicID(),
                                             reduction->getType(), flags));
    PHINode *carried =
        PHINode::Create(initial->getType(), 2, "", body->begin());
    Value *result = (isOrdered ? reduce : combine)(inside, reduction, carried,
                                                   piece.get(vector));
    carried->addIncoming(initial, before);
    carried->addIncoming(result, body);
    if (!isOrdered)
      result = reduce(after, reduction, start, result);
    if (spare)
      result = reduce(after, reduction, result, rest.get(vector));
    reduction->replaceAllUsesWith(result);
  }
}
