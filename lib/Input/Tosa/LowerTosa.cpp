// Lowers the TOSA ops whose upstream lowering departs from the specification.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_LOWERTOSAPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static void lower(Operation *op) {
  if (llvm::any_of(op->getOperandTypes(), llvm::IsaPred<UnrankedTensorType>))
    return;
  TypeSwitch<Operation *>(op)
      .Case<tosa::ArgMaxOp, tosa::AvgPool2dOp, tosa::MaxPool2dOp,
            tosa::ReduceMaxOp, tosa::ReduceMinOp, tosa::RescaleOp,
            tosa::ResizeOp>([](auto op) {
        TosaBuilder b(op.getOperation());
        Value result = lowerTosa(b, op);
        // Sizes that disagree are left for upstream to report.
        if (result &&
            tensor::CastOp::areCastCompatible(result.getType(), op.getType()))
          b.replace(op, result);
      });
}

namespace {
struct LowerTosa : armature::impl::LowerTosaPassBase<LowerTosa> {
  void runOnOperation() override { getOperation()->walk(lower); }
};
} // namespace
