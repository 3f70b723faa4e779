// Rewrites the one-dimensional scalable ops that LLVM cannot select, or
// selects poorly.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature::sve {
#define GEN_PASS_DEF_LEGALIZEROWSPASS
#include "armature/Dialect/SVE/Transforms/Passes.h.inc"
} // namespace armature::sve

using namespace armature;
using namespace armature::sve;

static bool isRow(Type type) {
  VectorType vector = asScalable(type);
  return vector && vector == getRowType(vector);
}

static bool lacksInstruction(Operation *op) {
  using namespace math;
  if (isa_and_nonnull<MathDialect>(op->getDialect()))
    return !isa<AbsFOp, AbsIOp, CeilOp, ClampFOp, CopySignOp,
                CountLeadingZerosOp, CountTrailingZerosOp, CtPopOp, FloorOp,
                FmaOp, IsFiniteOp, IsInfOp, IsNaNOp, IsNormalOp, RoundEvenOp,
                RoundOp, RsqrtOp, SqrtOp, TruncOp>(op);
  if (auto reduction = dyn_cast<vector::ReductionOp>(op)) {
    Type type = reduction.getType();
    if (reduction.getKind() == vector::CombiningKind::MUL)
      return isa<FloatType>(type) || type.isInteger(1);
    return reduction.getKind() == vector::CombiningKind::ADD && type.isBF16();
  }
  return isa<arith::RemFOp>(op);
}

static VectorType getWholePredicate(Builder &b) {
  return cast<VectorType>(getMaskType(getRegisterType(b.getI8Type())));
}

/// Upstream compares a vector of lane numbers, which takes several registers
/// and may truncate the bound.
static Value selectWhile(RowBuilder &b, vector::CreateMaskOp op) {
  Value first = b.index(0), end = op.getOperand(0);
  auto remaining = end.getDefiningOp<arith::SubIOp>();
  if (remaining && remaining.hasNoSignedWrap() &&
      isPredicateRegister(op.getType())) {
    first = remaining.getRhs();
    end = remaining.getLhs();
  }
  if (isPredicateRegister(op.getType()))
    return WhileOp::create(b, op.getType(), Condition::Lt, first, end);

  VectorType part = getWholePredicate(b);
  Value mask = b.zero(op.getType());
  for (int64_t start = 0; start < getBaseLanes(op.getType());
       start += getBaseLanes(part)) {
    Value lane = b.createOrFold<VScaleOp>(start);
    mask = vector::ScalableInsertOp::create(
        b, WhileOp::create(b, part, Condition::Lt, lane, end), mask, start);
  }
  return mask;
}

/// Only a whole predicate register can be loaded or stored.
static bool isNarrowPredicate(Type type) {
  return isPredicateRegister(type) &&
         cast<VectorType>(type).getNumElements() < granuleBits / 8;
}

/// The bytes that hold a narrow predicate's bits, packed as LLVM lays them out,
/// among those of a whole one.
static Value selectBytes(RowBuilder &b, VectorType narrow) {
  Value count = b.binary<arith::DivUIOp>(
      b.binary<arith::AddIOp>(b.getSize(narrow, 0), b.index(7)), b.index(8));
  return WhileOp::create(b, VectorType::get(2, b.getI1Type(), true),
                         Condition::Lt, b.index(0), count);
}

static Value loadPredicate(RowBuilder &b, LLVM::LoadOp op) {
  auto type = cast<VectorType>(op.getType());
  Value mask = selectBytes(b, type);
  Type bytes = cast<VectorType>(mask.getType()).clone(b.getI8Type());
  Value packed = LLVM::MaskedLoadOp::create(b, bytes, op.getAddr(), mask,
                                            b.zero(bytes), /*alignment=*/1);
  return vector::ScalableExtractOp::create(
      b, type, LLVM::BitcastOp::create(b, getWholePredicate(b), packed), 0);
}

static void storePredicate(RowBuilder &b, LLVM::StoreOp op) {
  Value mask = selectBytes(b, cast<VectorType>(op.getValue().getType()));
  Type bytes = cast<VectorType>(mask.getType()).clone(b.getI8Type());
  Value whole = vector::ScalableInsertOp::create(
      b, op.getValue(), b.zero(getWholePredicate(b)), 0);
  LLVM::MaskedStoreOp::create(b, LLVM::BitcastOp::create(b, bytes, whole),
                              op.getAddr(), mask, /*alignment=*/1);
}

static Replacement legalize(RowBuilder &b, Operation *op) {
  b.startAt(op);
  if (auto load = dyn_cast<LLVM::LoadOp>(op);
      load && isNarrowPredicate(load.getType()))
    return replaceWith(loadPredicate(b, load));
  if (auto store = dyn_cast<LLVM::StoreOp>(op);
      store && isNarrowPredicate(store.getValue().getType())) {
    storePredicate(b, store);
    return SmallVector<Value>();
  }
  if (auto mask = dyn_cast<vector::CreateMaskOp>(op))
    return isRow(mask.getType()) ? replaceWith(selectWhile(b, mask))
                                 : std::nullopt;
  if (!lacksInstruction(op) || !isRow(op->getOperand(0).getType()) ||
      isa<vector::MaskOp>(op->getParentOp()))
    return std::nullopt;
  b.byLane = true;
  return isa<vector::ReductionOp>(op) ? unrollReduction(b, op, nullptr)
                                      : unrollLanewise(b, op);
}

namespace {
struct LegalizeRows : sve::impl::LegalizeRowsPassBase<LegalizeRows> {
  void runOnOperation() override {
    RowBuilder b(&getContext());
    getOperation()->walk([&](Operation *op) {
      if (Replacement results = legalize(b, op)) {
        op->replaceAllUsesWith(*results);
        op->erase();
      }
    });
  }
};
} // namespace
