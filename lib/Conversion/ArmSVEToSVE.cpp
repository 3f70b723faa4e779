// Converts upstream's arm_sve ops to sve and arith ops that the CPU has.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SVE/IR/SVE.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ArmSVE/IR/ArmSVEDialect.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_CONVERTARMSVETOSVEPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;
using sve::ShuffleKind;
using sve::Signedness;
using Results = SmallVector<Value>;

/// Returns whether the CPU can run `op` where it stands, and erases it if not.
static bool keepIfAvailable(Operation *op) {
  if (sme::canRunHere(op))
    return true;
  op->erase();
  return false;
}

static Value getSplat(ImplicitLocOpBuilder &b, Type type, int64_t value) {
  auto vector = cast<VectorType>(type);
  return arith::ConstantOp::create(
      b, DenseElementsAttr::get(
             vector, b.getIntegerAttr(vector.getElementType(), value)));
}

static Value shuffle(ImplicitLocOpBuilder &b, ShuffleKind kind, Value lhs,
                     Value rhs) {
  return sve::ShuffleOp::create(b, kind, lhs, rhs, false, 0);
}

/// A granule of either factor is four 32-bit groups, two to a row, so the 2x2
/// product is two dot products. BFMMLA is defined by the same two steps.
static Value multiplyMatrices(ImplicitLocOpBuilder &b, Signedness signedness,
                              Value acc, Value lhs, Value rhs) {
  auto direct = sve::MmlaOp::create(b, signedness, acc, lhs, rhs);
  if (keepIfAvailable(direct))
    return direct;
  VectorType words = sve::getRegisterType(b.getI32Type());
  VectorType pairs = sve::getRegisterType(b.getI64Type());
  auto view = [&](Type type, Value v) -> Value {
    return b.createOrFold<vector::BitCastOp>(type, v);
  };
  Value left = view(words, lhs), right = view(words, rhs);
  for (auto [repeat, pick] :
       {std::pair(ShuffleKind::Transpose1, ShuffleKind::Unzip1),
        std::pair(ShuffleKind::Transpose2, ShuffleKind::Unzip2)}) {
    Value rows = shuffle(b, repeat, left, left);
    Value picked = view(pairs, shuffle(b, pick, right, right));
    Value columns = shuffle(b, ShuffleKind::Zip1, picked, picked);
    acc = sve::DotOp::create(b, signedness, acc, view(lhs.getType(), rows),
                             view(rhs.getType(), columns));
  }
  return acc;
}

static Results zipPairs(ImplicitLocOpBuilder &b, ValueRange sources) {
  if (sources.size() == 2)
    return {shuffle(b, ShuffleKind::Zip1, sources[0], sources[1]),
            shuffle(b, ShuffleKind::Zip2, sources[0], sources[1])};
  Results even = zipPairs(b, {sources[0], sources[2]});
  Results odd = zipPairs(b, {sources[1], sources[3]});
  Results all = zipPairs(b, {even[0], odd[0]});
  all.append(zipPairs(b, {even[1], odd[1]}));
  return all;
}

static Results zip(ImplicitLocOpBuilder &b, ValueRange sources) {
  // The shortest vectors have too few elements for a four-way zip of 64 bits.
  if (cast<VectorType>(sources[0].getType()).getNumElements() >=
      static_cast<int64_t>(sources.size())) {
    auto direct =
        sve::ShuffleMultiOp::create(b, sve::GroupShuffleKind::Zip, sources);
    if (keepIfAvailable(direct))
      return Results(direct.getVectors());
  }
  return zipPairs(b, sources);
}

static Value toIndex(ImplicitLocOpBuilder &b, Value number) {
  if (number.getType().isIndex())
    return number;
  return arith::IndexCastOp::create(b, b.getIndexType(), number);
}

/// Converts a row between `vector<[16]xi1>` and `type`. `sve` has no predicate
/// with one lane per granule, so that goes by way of two.
static Value castPredicate(ImplicitLocOpBuilder &b, Value source,
                           VectorType type) {
  auto twoLanes = VectorType::get(2, b.getI1Type(), true);
  if (cast<VectorType>(source.getType()).getNumElements() == 1)
    source = vector::InterleaveOp::create(b, source,
                                          getSplat(b, source.getType(), 0));
  if (type.getNumElements() > 1)
    return sve::CastPredicateOp::create(b, type, source);
  return vector::DeinterleaveOp::create(
             b, sve::CastPredicateOp::create(b, twoLanes, source))
      .getRes1();
}

static Value castPredicates(ImplicitLocOpBuilder &b, Value source,
                            VectorType type) {
  if (type.getRank() == 1)
    return castPredicate(b, source, type);
  VectorType inner = VectorType::Builder(type).dropDim(0);
  Value result = ub::PoisonOp::create(b, type);
  for (int64_t i : llvm::seq(type.getDimSize(0))) {
    Value part =
        castPredicates(b, vector::ExtractOp::create(b, source, i), inner);
    result = vector::InsertOp::create(b, part, result, i);
  }
  return result;
}

static Value selectPredicate(ImplicitLocOpBuilder &b, Value source,
                             Value selector, Value lane) {
  lane = toIndex(b, lane);
  if (sve::isPredicateRegister(source.getType()) &&
      sve::isPredicateRegister(selector.getType())) {
    auto direct = sve::SelectPredicateOp::create(b, source, selector, lane);
    if (keepIfAvailable(direct))
      return direct;
  }
  Value lanes = sve::VScaleOp::create(b, cast<VectorType>(selector.getType()));
  Value isSet = vector::ExtractOp::create(
      b, selector, OpFoldResult(arith::RemUIOp::create(b, lane, lanes)));
  return arith::SelectOp::create(b, isSet, source,
                                 getSplat(b, source.getType(), 0));
}

/// Inactive lanes keep the left operand.
template <typename Op>
static Results applyMasked(ImplicitLocOpBuilder &b, Value mask, Value lhs,
                           Value rhs) {
  Value result;
  if constexpr (llvm::is_one_of<Op, arith::DivSIOp, arith::DivUIOp>::value) {
    // SVE divides by zero to zero, where `arith` is undefined.
    Value zero = getSplat(b, rhs.getType(), 0);
    Value one = getSplat(b, rhs.getType(), 1);
    Value isZero =
        arith::CmpIOp::create(b, arith::CmpIPredicate::eq, rhs, zero);
    result = Op::create(b, lhs, arith::SelectOp::create(b, isZero, one, rhs));
    result = arith::SelectOp::create(b, isZero, zero, result);
  } else {
    result = Op::create(b, lhs, rhs);
  }
  return {arith::SelectOp::create(b, mask, result, lhs)};
}

static Value packStruct(ImplicitLocOpBuilder &b, Type type, ValueRange fields) {
  Value packed = LLVM::PoisonOp::create(b, type);
  for (auto [i, field] : llvm::enumerate(fields))
    packed = LLVM::InsertValueOp::create(b, packed, field, i);
  return packed;
}

/// The values that replace `op`'s, or none if it is not an `arm_sve` op.
static Results convert(ImplicitLocOpBuilder &b, Operation *op) {
  using namespace arm_sve;
  OperandRange in = op->getOperands();
  auto dot = [&](Signedness signedness) {
    return [&, signedness](Operation *) -> Results {
      return {sve::DotOp::create(b, signedness, in[0], in[1], in[2])};
    };
  };
  auto mmla = [&](Signedness signedness) {
    return [&, signedness](Operation *) -> Results {
      return {multiplyMatrices(b, signedness, in[0], in[1], in[2])};
    };
  };
  auto masked = [&](auto apply) {
    return [&, apply](Operation *) { return apply(b, in[0], in[1], in[2]); };
  };
  return TypeSwitch<Operation *, Results>(op)
      .Case<SdotOp, SdotIntrOp>(dot(Signedness::Signed))
      .Case<UdotOp, UdotIntrOp>(dot(Signedness::Unsigned))
      .Case<SmmlaOp, SmmlaIntrOp, BfmmlaOp>(mmla(Signedness::Signed))
      .Case<UmmlaOp, UmmlaIntrOp>(mmla(Signedness::Unsigned))
      .Case<UsmmlaOp, UsmmlaIntrOp>(mmla(Signedness::UnsignedBySigned))
      .Case<ScalableMaskedAddIOp, ScalableMaskedAddIIntrOp>(
          masked(applyMasked<arith::AddIOp>))
      .Case<ScalableMaskedAddFOp, ScalableMaskedAddFIntrOp>(
          masked(applyMasked<arith::AddFOp>))
      .Case<ScalableMaskedSubIOp, ScalableMaskedSubIIntrOp>(
          masked(applyMasked<arith::SubIOp>))
      .Case<ScalableMaskedSubFOp, ScalableMaskedSubFIntrOp>(
          masked(applyMasked<arith::SubFOp>))
      .Case<ScalableMaskedMulIOp, ScalableMaskedMulIIntrOp>(
          masked(applyMasked<arith::MulIOp>))
      .Case<ScalableMaskedMulFOp, ScalableMaskedMulFIntrOp>(
          masked(applyMasked<arith::MulFOp>))
      .Case<ScalableMaskedSDivIOp, ScalableMaskedSDivIIntrOp>(
          masked(applyMasked<arith::DivSIOp>))
      .Case<ScalableMaskedUDivIOp, ScalableMaskedUDivIIntrOp>(
          masked(applyMasked<arith::DivUIOp>))
      .Case<ScalableMaskedDivFOp, ScalableMaskedDivFIntrOp>(
          masked(applyMasked<arith::DivFOp>))
      .Case<ConvertFromSvboolOp, ConvertFromSvboolIntrOp, ConvertToSvboolOp,
            ConvertToSvboolIntrOp>([&](Operation *op) -> Results {
        return {castPredicates(b, in[0],
                               cast<VectorType>(op->getResult(0).getType()))};
      })
      .Case<ZipX2Op, ZipX4Op>([&](Operation *) { return zip(b, in); })
      .Case<ZipX2IntrOp, ZipX4IntrOp>([&](Operation *op) -> Results {
        return {packStruct(b, op->getResult(0).getType(), zip(b, in))};
      })
      .Case<PselOp, PselIntrOp>([&](Operation *) -> Results {
        return {selectPredicate(b, in[0], in[1], in[2])};
      })
      .Case<DupQLaneOp, DupQLaneIntrOp>([&](auto op) -> Results {
        Value granule = arith::ConstantIndexOp::create(b, op.getLane());
        return {sve::BroadcastQuadOp::create(b, in[0], granule)};
      })
      .Case([&](WhileLTIntrOp op) -> Results {
        Value first = toIndex(b, in[0]);
        return {sve::WhileOp::create(b, op.getType(), sve::Condition::Lt, first,
                                     toIndex(b, in[1]))};
      })
      .Default(Results());
}

/// The `intr` ops take any scalable types, though their intrinsics do not.
static LogicalResult checkRegisters(Operation *op) {
  using namespace arm_sve;
  if (isa<ZipX2IntrOp, ZipX4IntrOp, SdotIntrOp, UdotIntrOp, SmmlaIntrOp,
          UmmlaIntrOp, UsmmlaIntrOp>(op) &&
      !llvm::all_of(op->getOperandTypes(), sve::isDataRegister))
    return op->emitOpError("needs vectors with 128 bits per granule");
  return success();
}

namespace {
struct ConvertArmSVEToSVE
    : armature::impl::ConvertArmSVEToSVEPassBase<ConvertArmSVEToSVE> {
  void runOnOperation() override {
    getOperation()->walk([&](Operation *op) {
      if (!isa_and_nonnull<arm_sve::ArmSVEDialect>(op->getDialect()))
        return;
      if (failed(checkRegisters(op)))
        return signalPassFailure();
      ImplicitLocOpBuilder b(op->getLoc(), op);
      if (Results results = convert(b, op); !results.empty()) {
        op->replaceAllUsesWith(results);
        op->erase();
      }
    });
  }
};
} // namespace
