// Totals a program's own reductions of f16 and bf16 vectors in f32. In their
// own type such sums stop growing after a few hundred or thousand terms.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"

namespace armature {
#define GEN_PASS_DEF_WIDENVECTORSUMSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// The terms of each sum that `op` makes at the least vector length, or 0 if it
/// makes none.
static int64_t countTerms(Operation *op) {
  auto count = [](auto sum, int64_t products) -> int64_t {
    auto results = dyn_cast<VectorType>(sum->getResult(0).getType());
    if (sum.getKind() != vector::CombiningKind::ADD)
      return 0;
    return products / (results ? results.getNumElements() : 1);
  };
  return TypeSwitch<Operation *, int64_t>(op)
      .Case<vector::ReductionOp, vector::MultiDimReductionOp>([&](auto sum) {
        return count(sum, sum.getSourceVectorType().getNumElements());
      })
      .Case([&](vector::ContractionOp sum) {
        SmallVector<int64_t> sizes;
        sum.getIterationBounds(sizes);
        return count(sum, llvm::product_of(sizes));
      })
      .Default([](Operation *) { return 0; });
}

static void widen(Operation *op) {
  // A mask's region holds nothing but the op.
  Operation *outer =
      isa<vector::MaskOp>(op->getParentOp()) ? op->getParentOp() : op;
  ImplicitLocOpBuilder b(op->getLoc(), outer);
  for (OpOperand &operand : op->getOpOperands())
    operand.set(resizeFloat(b, operand.get(), b.getF32Type()));

  Value result = outer->getResult(0);
  Type narrow = getElementTypeOrSelf(result), wide = b.getF32Type();
  if (auto vector = dyn_cast<VectorType>(result.getType()))
    wide = vector.clone(wide);
  op->getResult(0).setType(wide);
  result.setType(wide);
  b.setInsertionPointAfter(outer);
  Value rounded = resizeFloat(b, result, narrow);
  result.replaceAllUsesExcept(rounded, rounded.getDefiningOp());
}

namespace {
struct WidenVectorSums
    : armature::impl::WidenVectorSumsPassBase<WidenVectorSums> {
  void runOnOperation() override {
    if (getOptions(getOperation()).strictFp)
      return;
    // bf16 has three bits fewer.
    constexpr int64_t mostBF16Terms = mostF16Terms / 8;
    getOperation()->walk([](Operation *op) {
      int64_t terms = countTerms(op);
      Type sum = terms ? getElementTypeOrSelf(op->getResult(0)) : Type();
      if (sum && ((sum.isF16() && terms > mostF16Terms) ||
                  (sum.isBF16() && terms >= mostBF16Terms)))
        widen(op);
    });
  }
};
} // namespace
