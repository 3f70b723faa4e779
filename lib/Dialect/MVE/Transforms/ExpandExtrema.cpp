// Expands the reductions to a maximum or minimum that propagate NaN, which MVE
// lacks.
//
// VMAXNM already orders the two zeros, so only NaN needs a second look. LLVM's
// own expansion tests for zeros too, and takes fifteen instructions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PassDetail.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"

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
  Value isNumber =
      arith::CmpFOp::create(b, arith::CmpFPredicate::OEQ, lanes, lanes);
  return vector::ReductionOp::create(
      b, vector::CombiningKind::ADD,
      arith::SelectOp::create(b, isNumber, nothing, lanes), number,
      arith::FastMathFlags::reassoc);
}

namespace {
struct ExpandExtrema : impl::ExpandExtremaPassBase<ExpandExtrema> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    if ((target && !target->has("mve.fp")) ||
        getOptions(getOperation()).strictFp)
      return markAllAnalysesPreserved();

    getOperation().walk([](vector::ReductionOp op) {
      if (!holdsFloats(op.getSourceVectorType()) || op.getAcc() ||
          isa<vector::MaskOp>(op->getParentOp()) ||
          (op.getKind() != vector::CombiningKind::MAXIMUMF &&
           op.getKind() != vector::CombiningKind::MINIMUMF))
        return;
      ImplicitLocOpBuilder b(op.getLoc(), op);
      op.getResult().replaceAllUsesWith(expandReduction(b, op));
      op.erase();
    });
  }
};
} // namespace
} // namespace armature::mve
