// Expands the maxima and minima that propagate NaN, which MVE lacks.
//
// VMAXNM already orders the two zeros, so only NaN needs a second look. LLVM's
// own expansion tests for zeros too, and takes fifteen instructions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PassDetail.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"
#include "mlir/IR/Matchers.h"

namespace armature::mve {
#define GEN_PASS_DEF_EXPANDEXTREMAPASS
#include "armature/Dialect/MVE/Transforms/Passes.h.inc"

static bool holdsFloats(Type type) {
  if (isa<Float16Type, Float32Type>(type))
    return true;
  auto vector = dyn_cast<VectorType>(type);
  return vector && vector.getRank() == 1 && fillsRegister(vector) &&
         isa<Float16Type, Float32Type>(vector.getElementType());
}

/// `otherwise`, but `source` in the lanes where that is NaN.
static Value keepNaN(ImplicitLocOpBuilder &b, Value source, Value otherwise) {
  APFloat constant(0.0);
  if (matchPattern(source, m_ConstantFloat(&constant)) && !constant.isNaN())
    return otherwise;
  Value isNumber =
      arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, source, source);
  return arith::SelectOp::create(b, isNumber, otherwise, source);
}

static Value expandLaneWise(ImplicitLocOpBuilder &b, Operation *op) {
  Value lhs = op->getOperand(0), rhs = op->getOperand(1);
  Value number = isa<arith::MaximumFOp>(op)
                     ? Value(arith::MaxNumFOp::create(b, lhs, rhs))
                     : arith::MinNumFOp::create(b, lhs, rhs);
  return keepNaN(b, rhs, keepNaN(b, lhs, number));
}

/// Adds the sum of the NaN lanes, which is -0.0 if there are none.
static Value expandReduction(ImplicitLocOpBuilder &b, vector::ReductionOp op) {
  Value lanes = op.getVector();
  Type type = op.getType();
  Value first = vector::ExtractOp::create(b, lanes, 0);
  Value number = op.getKind() == vector::CombiningKind::MAXIMUMF
                     ? Value(MaxNumOp::create(b, type, first, lanes, Value()))
                     : MinNumOp::create(b, type, first, lanes, Value());
  Value nothing = arith::ConstantOp::create(
      b, DenseElementsAttr::get(op.getSourceVectorType(),
                                Attribute(b.getFloatAttr(type, -0.0))));
  return vector::ReductionOp::create(b, vector::CombiningKind::ADD,
                                     keepNaN(b, lanes, nothing), number,
                                     arith::FastMathFlags::reassoc);
}

namespace {
struct ExpandExtrema : impl::ExpandExtremaPassBase<ExpandExtrema> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    if ((target && !target->has("mve.fp")) ||
        getOptions(getOperation()).strictFp)
      return markAllAnalysesPreserved();

    getOperation().walk([](Operation *op) {
      if (!isa<arith::MaximumFOp, arith::MinimumFOp, vector::ReductionOp>(op) ||
          !holdsFloats(op->getOperand(0).getType()) ||
          isa<vector::MaskOp>(op->getParentOp()))
        return;
      ImplicitLocOpBuilder b(op->getLoc(), op);
      auto reduction = dyn_cast<vector::ReductionOp>(op);
      if (reduction &&
          (reduction.getAcc() ||
           (reduction.getKind() != vector::CombiningKind::MAXIMUMF &&
            reduction.getKind() != vector::CombiningKind::MINIMUMF)))
        return;
      op->getResult(0).replaceAllUsesWith(
          reduction ? expandReduction(b, reduction) : expandLaneWise(b, op));
      op->erase();
    });
  }
};
} // namespace
} // namespace armature::mve
